"""A fitted gait model, which runs on NumPy alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gait_recognition.cycles.cycle import Cycle
from gait_recognition.identification.chain import Embedding, OneVsOneSVM, Projection
from gait_recognition.identification.features import rich_features
from gait_recognition.identification.paper_features import joint_trajectories
from gait_recognition.identification.verifier import Verifier
from skeleton_core.arrays import Array, Floats

REVISION = 2  # raise it when features or fitting change; galleries then refit from their cycles

Step = Projection | Embedding | OneVsOneSVM
# The names of the steps in a gallery file, in running order. They belong to its format, and cannot change.
_STORED_STEPS: dict[str, Callable[..., Step]] = {
    "Projection": Projection,
    "Embedding": Embedding,
    "Duels": OneVsOneSVM,
}


class ScoredCycle(NamedTuple):
    """One cycle as the classifier and the verifier see it."""

    margins: Floats  # (P,) the classifier's
    point: Floats  # the verifier's


@dataclass(frozen=True)
class GaitModel:
    """A classifier that picks the likeliest enrolled person, and a verifier that may reject its choice."""

    method: str
    people: list[str]  # sorted
    chain: list[Step]  # empty for one person, as there is nobody to tell them from
    verifier: Verifier

    def observe(self, cycle: Cycle) -> ScoredCycle | None:
        """None if the cycle lacks too many of the joints that were enrolled."""
        features = self.verifier.completed(rich_features(cycle))
        if features is None:
            return None
        inputs = features if self.method == "default" else joint_trajectories(cycle)
        return ScoredCycle(self.margins(inputs[None])[0], self.verifier.whitened(features))

    def margins(self, inputs: Floats) -> Floats:
        """(N, P) how well each row of the method's features fits each person."""
        for step in self.chain:
            inputs = step(inputs)
        return inputs if self.chain else np.ones((len(inputs), 1))

    def best_match(self, cycles: Sequence[ScoredCycle]) -> int:
        """The enrolled person who fits best, be it ever so badly."""
        return int(np.sum([cycle.margins for cycle in cycles], axis=0).argmax())

    def log_odds(self, cycles: Sequence[ScoredCycle], person: int) -> float:
        return self.verifier.log_odds(np.array([cycle.point for cycle in cycles]), person)

    def to_arrays(self) -> dict[str, Array]:
        stored_as = {kind: name for name, kind in _STORED_STEPS.items()}
        parts = {stored_as[type(step)]: vars(step) for step in self.chain} | {"Verifier": vars(self.verifier)}
        return {f"{part}/{name}": array for part, arrays in parts.items() for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, method: str, people: list[str], arrays: Mapping[str, Array]) -> "GaitModel":
        parts: dict[str, dict[str, Array]] = {}
        for key, array in arrays.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = array
        chain = [kind(**parts[name]) for name, kind in _STORED_STEPS.items() if name in parts]
        return cls(method, people, chain, Verifier(**parts["Verifier"]))
