"""Who one body is, judged again after each of its cycles."""

import math
from dataclasses import dataclass, field

from gait_recognition.identification.model import GaitModel, ScoredCycle

MEMORY_CYCLES = 16
# A track can change hands unnoticed. So the latest cycles, judged alone, must reach these log odds too.
MIN_RECENT_LOG_ODDS = {3: -16.0, 9: -5.0}


@dataclass
class Belief:
    """The name that one tracklet's latest cycles support, or none while they could be a stranger's."""

    person: str | None = None
    score: float = 0.0  # above one half with a name, and 0 without
    cycles: int = 0
    recent: list[ScoredCycle] = field(default_factory=list)

    def update(self, cycle: ScoredCycle, model: GaitModel) -> None:
        self.recent = [*self.recent, cycle][-MEMORY_CYCLES:]
        best = model.best_match(self.recent)
        log_odds = model.log_odds(self.recent, best)
        if log_odds > 0 and all(
            model.log_odds(self.recent[-count:], best) > least for count, least in MIN_RECENT_LOG_ODDS.items()
        ):
            self.person, self.score = model.people[best], 1 / (1 + math.exp(-log_odds))
        else:
            self.person, self.score = None, 0.0
