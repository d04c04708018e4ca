"""`sensor_lost` and `sensor_blind`: a sensor that cannot see says so."""

from posture_reliability.alerts.ledger import Ledger, spoken
from posture_reliability.alerts.settings import AlertSettings
from posture_reliability.alerts.watch import Moment, Watch
from skeleton_core.alert_kinds import AlertKind, Reason

SIGHT_SECONDS = 1.0  # of good frames, which end a blindness
LONGEST_STEP = 1.0  # seconds that one frame can vouch for


class SensorWatch(Watch):
    """Notices when no frames come, or when nobody could be seen in them."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._blind = self._sighted = 0.0  # seconds

    def update(self, moment: Moment, settings: AlertSettings) -> None:
        ledger, step = self.ledger, min(moment.step, LONGEST_STEP)
        if moment.silence:
            if moment.silence >= settings.sensor_lost_seconds and not ledger.of_kind(AlertKind.SENSOR_LOST):
                lasted = spoken(moment.silence)
                text = f"Nothing has come from the camera for {lasted}, so nobody is being watched."
                ledger.raise_alert(AlertKind.SENSOR_LOST, moment.silence, text)
            return
        if cause := moment.silhouettes.blindness:
            self._blind, self._sighted = self._blind + step, 0.0
            if self._blind >= settings.sensor_blind_seconds and not ledger.of_kind(AlertKind.SENSOR_BLIND):
                text = f"The camera cannot see, so nobody is being watched. {cause.explanation}"
                ledger.raise_alert(AlertKind.SENSOR_BLIND, self._blind, text)
        else:
            self._sighted += step
            self._blind *= self._sighted < SIGHT_SECONDS
        if ledger.open or ledger.withheld:
            ledger.clear(ledger.of_kind(AlertKind.SENSOR_LOST), Reason.ENDED)
            if self._sighted >= SIGHT_SECONDS:
                ledger.clear(ledger.of_kind(AlertKind.SENSOR_BLIND), Reason.ENDED)
