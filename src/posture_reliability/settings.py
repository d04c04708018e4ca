"""The settings of the posture_classifier node."""

from dataclasses import dataclass, field

from posture_reliability.alerts.settings import AlertSettings
from posture_reliability.ergonomics.settings import AngleSettings, RiskSettings
from skeleton_core.settings import setting


@dataclass(frozen=True)
class PostureSettings:
    """The models, and the settings of each stage that follows reliability."""

    model: str = setting("", "A posture model made by `kinect-monitor train`; empty means the shipped one.")
    action_model: str = setting("", "An action model; with one, recognised actions are published.")
    angles: AngleSettings = field(default_factory=AngleSettings)
    risk: RiskSettings = field(default_factory=RiskSettings)
    alerts: AlertSettings = field(default_factory=AlertSettings)
