import pytest

from satlife.sat.pool import Pool


@pytest.fixture(scope="session")
def pool():
    """One worker for many small searches: starting it takes longer than they do."""
    with Pool(1) as workers:
        yield workers


@pytest.fixture(scope="session")
def three_workers():
    with Pool(3) as workers:
        yield workers
