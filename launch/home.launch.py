"""A whole flat: monitor.launch.xml for each namespace that the params file names, with the same arguments."""

from pathlib import Path

from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
)
from launch.launch_description_sources import AnyLaunchDescriptionSource

from kinect_monitor.home.flat import cameras_in, feed_systemd
from launch import LaunchDescription

MONITOR = str(Path(__file__).with_name("monitor.launch.xml"))
FEED_SECONDS = 5


def generate_launch_description():
    return LaunchDescription(
        [
            DeclareLaunchArgument("params_file", description="Settings, with a section for each camera."),
            DeclareLaunchArgument("mqtt", default_value="", description="Home Assistant's broker, as a URL."),
            DeclareLaunchArgument(
                "drivers", default_value="", description="Your launch file for the drivers."
            ),
            DeclareLaunchArgument(
                "composed", default_value="true", description="One process for each camera."
            ),
            OpaqueFunction(function=cameras),
            OpaqueFunction(function=drivers),
            OpaqueFunction(function=keep_feeding),
        ]
    )


def cameras(context):
    def monitor(namespace):
        source = AnyLaunchDescriptionSource(MONITOR)
        return GroupAction([IncludeLaunchDescription(source, launch_arguments=[("namespace", namespace)])])

    return list(map(monitor, cameras_in(Path(context.launch_configurations["params_file"]))))


def drivers(context):
    """Under kinect-monitor-env, which keeps their images whole and on this machine."""
    given = context.launch_configurations
    env = ["python3", "-m", "kinect_monitor.live.env", f"--discovery={given.get('discovery', 'localhost')}"]
    command = [*env, "ros2", "launch", "--noninteractive", given["drivers"]]
    process = ExecuteProcess(cmd=command, name="drivers", respawn=True, respawn_delay=2.0, output="screen")
    return [process] if given["drivers"] else []


def keep_feeding(context):
    """Launch restarts a node that dies or hangs, and systemd restarts launch."""
    feed_systemd()
    context.asyncio_loop.call_later(FEED_SECONDS, keep_feeding, context)
