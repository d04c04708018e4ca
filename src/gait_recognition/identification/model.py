"""A fitted gait model, which runs on NumPy alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gait_recognition.cycles.cycle import Cycle
from gait_recognition.identification.chain import Duels, Embedding, Projection
from gait_recognition.identification.features import rich_features
from gait_recognition.identification.paper_features import joint_trajectories
from gait_recognition.identification.verifier import Verifier
from skeleton_core.arrays import Array, Floats

REVISION = 2  # raise it when features or fitting change; galleries then refit from their cycles

Step = Projection | Embedding | Duels
_STEPS: tuple[Callable[..., Step], ...] = (Projection, Embedding, Duels)


class Evidence(NamedTuple):
    """What one cycle says."""

    margins: Floats  # (P,) the classifier's
    point: Floats  # the verifier's


@dataclass(frozen=True)
class GaitModel:
    method: str
    people: list[str]  # sorted
    chain: list[Step]  # empty for one person, as there is nobody to tell them from
    verifier: Verifier

    def observe(self, cycle: Cycle) -> Evidence | None:
        """None if the cycle lacks too many of the joints that were enrolled."""
        features = self.verifier.completed(rich_features(cycle))
        if features is None:
            return None
        inputs = features if self.method == "default" else joint_trajectories(cycle)
        return Evidence(self.margins(inputs[None])[0], self.verifier.whitened(features))

    def margins(self, inputs: Floats) -> Floats:
        """(N, P) how well each row of the method's features fits each person."""
        for step in self.chain:
            inputs = step(inputs)
        return inputs if self.chain else np.ones((len(inputs), 1))

    def winner(self, evidence: Sequence[Evidence]) -> int:
        """The enrolled person who fits best, be it ever so badly."""
        return int(np.sum([cycle.margins for cycle in evidence], axis=0).argmax())

    def log_odds(self, evidence: Sequence[Evidence], person: int) -> float:
        return self.verifier.log_odds(np.array([cycle.point for cycle in evidence]), person)

    def to_arrays(self) -> dict[str, Array]:
        parts: list[Step | Verifier] = [*self.chain, self.verifier]
        return {
            f"{type(part).__name__}/{name}": array for part in parts for name, array in vars(part).items()
        }

    @classmethod
    def from_arrays(cls, method: str, people: list[str], arrays: Mapping[str, Array]) -> "GaitModel":
        parts: dict[str, dict[str, Array]] = {}
        for key, array in arrays.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = array
        chain = [step(**parts[step.__name__]) for step in _STEPS if step.__name__ in parts]
        return cls(method, people, chain, Verifier(**parts["Verifier"]))
