"""Labels, names and alerts on the terminal: a line for each change, and a table of the present."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from skeleton_core.results import Angle
from skeleton_core.wire.alerts import NO_BODY
from skeleton_core.wire.messages import Message, time_of
from skeleton_core.wire.results import decode_names


class Commentary:
    """Takes the nodes' messages, and tells what has changed."""

    def __init__(self, console: Console, *, tell_labels: bool = True) -> None:
        self._console, self._tell_labels = console, tell_labels
        self._start: float | None = None
        self._bodies: dict[int, Message] = {}
        self._names: dict[int, str] = {}
        self._alerts: list[Message] = []

    def on_postures(self, message: Message) -> None:
        if self._start is None:
            self._start = time_of(message)
        for body in message.bodies if self._tell_labels else ():
            if body.body_id not in self._bodies or self._bodies[body.body_id].label != body.label:
                self._tell(message, f"{self._who(body.body_id)}: {body.label}")
        self._bodies = {body.body_id: body for body in message.bodies}

    def on_identities(self, message: Message) -> None:
        names = decode_names(message)
        for body_id, name in names.items() - self._names.items():
            self._tell(message, f"body {body_id} is {name}", "cyan")
        self._names = names

    def on_action(self, message: Message) -> None:
        self._tell(message, f"{self._who(message.body_id)} did: {message.label}", "magenta")

    def on_alert(self, message: Message) -> None:
        if message.state == "raised":
            self._tell(message, f"ALERT {message.kind}: {message.message}", "bold red")
        else:
            self._tell(message, f"cleared {message.kind}: {message.reason}", "green")

    def on_active_alerts(self, message: Message) -> None:
        self._alerts = message.alerts

    def table(self) -> Table:
        """Safe to call from another thread, since the collections are replaced and never changed."""
        table = Table("Who", "Posture", "Score", "Trunk", "REBA", "RULA", "Alerts", caption="Ctrl-C stops.")
        bodies, alerts = self._bodies, self._alerts
        for body_id in sorted(bodies.keys() | {alert.body_id for alert in alerts}):
            cells = ["out of view" if body_id != NO_BODY else "", "", "", "", ""]
            if body := bodies.get(body_id):
                trunk = f"{body.angles[Angle.TRUNK_FLEXION]:.0f}°".replace("nan°", "")
                cells = [body.label, f"{body.score:.2f}", trunk, str(body.reba or ""), str(body.rula or "")]
            kinds = ", ".join(alert.kind for alert in alerts if alert.body_id == body_id)
            table.add_row(Text(self._who(body_id)), *map(Text, cells), Text(kinds, "bold red"))
        return table

    def _who(self, body_id: int) -> str:
        return self._names.get(body_id, "camera" if body_id == NO_BODY else f"body {body_id}")

    def _tell(self, message: Message, text: str, style: str = "") -> None:
        seconds = 0 if self._start is None else time_of(message) - self._start
        self._console.print(Text(f"{seconds:7.1f} s  {text}", style), soft_wrap=True)
