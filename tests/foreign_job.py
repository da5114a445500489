"""A kind of job that the workers have never heard of."""

from typing import NamedTuple

from satlife.sat.tasks import Outcome


class EchoTask(NamedTuple):
    name: str


class EchoJob(NamedTuple):
    key: str
    bulk: bytes | None
    name: str = "echo"

    def with_bulk(self, bulk):
        return self._replace(bulk=bulk)

    def runner(self, scratch):
        return self

    def run(self, task):
        return Outcome([], [], 0, 1, (self.bulk, task.name))
