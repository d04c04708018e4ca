"""A node that shows on the terminal what the others publish."""

from rclpy.node import Node

from kinect_monitor.live.commentary import Commentary
from skeleton_core.ros.bus import EVENTS, LATCHED, subscribe


class ConsoleNode(Node):  # type: ignore[misc]
    """Passes the suite's results to a commentary."""

    def __init__(self, commentary: Commentary) -> None:
        super().__init__("kinect_monitor_console", start_parameter_services=False)
        subscribe(self, "postures", commentary.on_postures, EVENTS)
        subscribe(self, "identities", commentary.on_identities, EVENTS)
        subscribe(self, "alerts", commentary.on_alert, EVENTS)
        subscribe(self, "actions", commentary.on_action, EVENTS)
        subscribe(self, "alerts/active", commentary.on_active_alerts, LATCHED)
