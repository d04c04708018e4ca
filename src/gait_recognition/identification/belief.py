"""Who one body is, as evidence builds up over its cycles."""

import math
from dataclasses import dataclass, field

from gait_recognition.identification.model import Evidence, GaitModel

MEMORY_CYCLES = 16
# A track can change hands unnoticed. So the latest cycles, judged alone, must reach these log odds too.
DOUBTS = {3: -16.0, 9: -5.0}


@dataclass
class Belief:
    person: str | None = None
    score: float = 0.0  # above one half with a name, and 0 without
    cycles: int = 0
    evidence: list[Evidence] = field(default_factory=list)

    def update(self, evidence: Evidence, model: GaitModel) -> None:
        self.evidence = [*self.evidence, evidence][-MEMORY_CYCLES:]
        winner = model.winner(self.evidence)
        log_odds = model.log_odds(self.evidence, winner)
        if log_odds > 0 and all(
            model.log_odds(self.evidence[-count:], winner) > least for count, least in DOUBTS.items()
        ):
            self.person, self.score = model.people[winner], 1 / (1 + math.exp(-log_odds))
        else:
            self.person, self.score = None, 0.0
