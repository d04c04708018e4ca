"""Starting some or all of the four nodes in one process."""

from collections.abc import Callable, Collection
from importlib.util import find_spec

from kinect_bridge.places import fixed_frame_in_use
from kinect_monitor.config import Config
from kinect_monitor.home.broker import Broker
from skeleton_core.errors import InputError
from skeleton_core.ros.process import RosProcess


def start_nodes(process: RosProcess, config: Config, names: Collection[str]) -> Callable[[], bool]:
    """Returns a test of whether the replay has ended.

    Each node follows those that it listens to, so that the bus can join them directly. A process imports
    only the nodes that it runs.
    """
    shared, bridge = (process.bus, config.streams), None
    if "kinect_bridge" in names:
        from kinect_bridge.node import BridgeNode

        process.add(bridge := BridgeNode(*shared, config.kinect_bridge, process.watchdog))
    if "joint_reliability" in names:
        from posture_reliability.nodes.joint_reliability import ReliabilityNode

        process.add(ReliabilityNode(*shared, config.joint_reliability))
    if "gait_identifier" in names:
        from gait_recognition.node import GaitNode
        from posture_reliability.alerts.journal import Journal

        process.add(GaitNode(*shared, config.gait_identifier, on_forget=Journal().forget))
    if "posture_classifier" in names:
        from posture_reliability.nodes.posture_classifier import PostureNode

        source = bridge.settings if bridge else config.kinect_bridge
        process.add(
            PostureNode(*shared, config.posture_classifier, source.replay, fixed_frame_in_use(source))
        )
    return lambda: bool(bridge and bridge.finished)


def add_hri_publisher(process: RosProcess, config: Config) -> None:
    if not find_spec("hri_msgs"):
        raise InputError("hri_msgs is not installed; install ros-$ROS_DISTRO-hri-msgs, or leave hri off.")
    from kinect_monitor.live.hri import HriNode

    process.add(HriNode(process.bus, config.streams))


def add_mqtt_publisher(process: RosProcess, config: Config, broker: Broker) -> None:
    from kinect_monitor.live.mqtt import MqttNode

    bridges = (node.settings for node in process.nodes if node.get_name() == "kinect_bridge")
    replay = next(bridges, config.kinect_bridge).replay
    process.add(MqttNode(process.bus, config.streams, broker, replay, config.posture_classifier.alerts))
