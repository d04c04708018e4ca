"""The stages that follow reliability and gait, joined once for the node and for offline analysis."""

from collections.abc import Sequence
from pathlib import Path

from posture_reliability.alerts.monitor import AlertMonitor
from posture_reliability.ergonomics.angles import AngleEstimator
from posture_reliability.ergonomics.limbs import measure_limbs
from posture_reliability.ergonomics.risk import RiskScorer
from posture_reliability.postures.classifier import PostureClassifier
from posture_reliability.postures.model import PostureModel
from posture_reliability.settings import PostureSettings
from skeleton_core.block import Block
from skeleton_core.results import Action, Assessment, Reliability


class PostureStages:
    """Angles, postures, risk, alerts and actions."""

    def __init__(self, settings: PostureSettings) -> None:
        model = (
            PostureModel.load(Path(settings.model).expanduser()) if settings.model else PostureModel.shipped()
        )
        self.alerts = AlertMonitor(settings.alerts)
        self._angles = AngleEstimator(settings.angles)
        self._classifier = PostureClassifier(model)
        self._risk = RiskScorer(settings.risk)
        self._spotter = None
        if settings.action_model:
            from posture_reliability.actions.model import ActionModel
            from posture_reliability.actions.spotter import ActionSpotter

            self._spotter = ActionSpotter(ActionModel.load(Path(settings.action_model).expanduser()))

    def apply(self, settings: PostureSettings) -> None:
        """Take new thresholds without losing any state."""
        self._angles.settings, self._risk.settings = settings.angles, settings.risk
        self.alerts.settings = settings.alerts

    def process(self, block: Block, reliability: Reliability, people: Sequence[str | None]) -> Assessment:
        limbs = measure_limbs(block, reliability)
        angles = self._angles.process(block, reliability, limbs)
        postures = self._classifier.process(block, reliability, angles, limbs)
        return Assessment(
            angles=angles,
            postures=postures,
            risk=self._risk.process(block, angles, postures),
            alerts=self.alerts.process(block, reliability, angles, postures, people),
            actions=self._spotter.process(block, reliability) if self._spotter else [],
        )

    def last_actions(self) -> list[Action]:
        """At a recording's end: those that were still waiting for a better match."""
        return self._spotter.finish() if self._spotter else []
