import os
import signal
import time
from pathlib import Path

import pytest

from satlife.sat.workers.local import Pool

# The compiled code is kept from run to run, and out of the home folder.
os.environ["XDG_CACHE_HOME"] = str(Path(__file__).parents[1] / ".satlife_cache")


@pytest.fixture(scope="session")
def compiled():
    from satlife.sat.native.loader import loader_of

    while loader_of("satlife.search.lookahead").kernel(True) is None:
        time.sleep(0.1)


@pytest.fixture(scope="session")
def pool():
    """One worker for many small searches: starting it takes longer than they do."""
    with Pool(1) as workers:
        yield workers


@pytest.fixture(scope="session")
def three_workers():
    with Pool(3) as workers:
        yield workers


@pytest.fixture
def ctrl_c():
    """A shell's background job ignores SIGINT, and would hand that down to the commands tested."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield signal.SIGINT
    signal.signal(signal.SIGINT, before)
