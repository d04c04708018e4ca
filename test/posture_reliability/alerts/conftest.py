import pytest

from kinect_bridge.perception import Perception
from kinect_bridge.settings import BridgeSettings
from posture_reliability.alerts.monitor import AlertMonitor
from posture_reliability.reliability.stage import ReliabilityEstimator
from skeleton_core.results import Angles, Postures, Reliability


@pytest.fixture
def watch():
    """Run frames of a scene through a monitor, with the true labels and angles unless others are given."""

    def run(
        scene, monitor=None, *, block=None, frames=(0, None), size=10**6, trust=1.0, labels=None, person=None
    ):
        monitor, block = monitor or AlertMonitor(), Perception(BridgeSettings()).process(block or scene.block)
        combined = ReliabilityEstimator().process(block).combined * trust
        labels = scene.labels.tolist() if labels is None else [labels] * block.row_count
        start, stop = frames[0], frames[1] or block.frame_count
        changes = []
        for first in range(start, stop, size):
            last = min(first + size, stop)
            rows = slice(*block.frame.searchsorted([first, last]))
            piece, sure = block.frames(first, last), combined[rows]
            changes += monitor.process(
                piece,
                Reliability(Reliability.from_confidence(piece).terms, sure),
                Angles(scene.angles[rows], sure[:, [2] * 10]),
                Postures(labels[rows], sure[:, 0]),
                [person] * piece.row_count,
            )
        return changes

    return run


@pytest.fixture
def story():
    """Changes as text, such as '+fall -fall'."""
    return lambda changes: " ".join(("+" if alert.end is None else "-") + alert.kind for alert in changes)
