"""Testing a method on walks that enrolment never saw."""

from collections.abc import Iterator
from dataclasses import dataclass

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.training import fit
from gait_recognition.identification.belief import Belief
from gait_recognition.identification.model import GaitModel, ScoredCycle
from skeleton_core.errors import InputError

NOBODY = "(unknown)"


@dataclass(frozen=True)
class Trial:
    """One model, and its scores for each cycle of each test walk. Methods give true and predicted names."""

    model: GaitModel
    walks: list[tuple[str, list[ScoredCycle]]]

    @classmethod
    def run(cls, train: list[Walk], test: list[Walk], method: str) -> "Trial":
        if not any(walk.cycles for walk in train):
            raise InputError(
                "No training recording holds a gait cycle; record walks with the whole body in view."
            )
        model = fit(train, method)
        return cls(
            model, [(walk.person, list(filter(None, map(model.observe, walk.cycles)))) for walk in test]
        )

    def by_cycle(self) -> Iterator[tuple[str, str]]:
        """Closed set, as in the paper: somebody is always named."""
        for person, cycles in self.walks:
            yield from ((person, self._best([cycle])) for cycle in cycles)

    def by_walk(self) -> Iterator[tuple[str, str]]:
        """Closed set. A walk in which no cycle was found counts as an error."""
        return ((person, self._best(cycles) if cycles else NOBODY) for person, cycles in self.walks)

    def verified(self) -> Iterator[tuple[str, str]]:
        """Open set: the name that a running node would show at the end of each walk."""
        for person, cycles in self.walks:
            truth = person if person in self.model.people else NOBODY
            yield truth, [NOBODY, *self.names(cycles)][-1]

    def names(self, cycles: list[ScoredCycle]) -> Iterator[str]:
        """The name after each cycle."""
        belief = Belief()
        for cycle in cycles:
            belief.update(cycle, self.model)
            yield belief.person or NOBODY

    def _best(self, cycles: list[ScoredCycle]) -> str:
        return self.model.people[self.model.best_match(cycles)]
