"""A driver as the manual starts it, and set-ups that cannot work."""

import sys
from pathlib import Path

import psutil

from skeleton_core.ros.transport import PROFILE_VARIABLES
from skeleton_core.wire.messages import time_of

FRESH_SHELL = ["env", *(f"--unset={name}" for name in (*PROFILE_VARIABLES, "ROS_AUTOMATIC_DISCOVERY_RANGE"))]
KINECT_MONITOR_ENV = [sys.executable, "-m", "kinect_monitor.live.env"]
DRIVER = [sys.executable, Path(__file__).with_name("stand_in_driver.py")]


def test_a_720p_driver_started_as_documented_loses_nothing_and_listens_only_here(probe, tmp_path):
    room = probe.get_namespace()
    (settings := tmp_path / "site.yaml").write_text(
        f"{room}/kinect_bridge: {{ros__parameters: {{preset: realsense@d435}}}}\n"
        "/attic/kinect_bridge: {ros__parameters: {preset: orbbec}}"
    )
    bridge = probe.command("run", "--node", "kinect_bridge", "--config", settings)
    driver = probe.start(*FRESH_SHELL, *KINECT_MONITOR_ENV, *DRIVER, f"{room}/d435", 1280, 720, 10)
    probe.collect("skeletons")
    probe.wait_for(lambda: len(probe.received["skeletons"]) >= 35)
    times = list(map(time_of, probe.received["skeletons"][-25:]))
    assert times[-1] - times[0] < 2.7  # a busy machine may cost two frames
    for program in (bridge, driver):
        sockets = psutil.Process(program.process.pid).net_connections()
        first_port = 7400 + 250 * probe.context.get_domain_id()  # of those on which DDS listens
        assert {one.laddr.ip for one in sockets if 0 <= one.laddr.port - first_port < 250} == {"127.0.0.1"}


def test_the_check_that_launch_makes_names_what_is_wrong(probe, tmp_path):
    from bench.ros_tools import COMMAND

    (open_profile := tmp_path / "mine.xml").write_text("<profiles/>")
    check = (COMMAND, "run", "--check", "--namespace", probe.get_namespace())
    outcomes = {
        "can start": probe.start(*check),
        "missing.npz": probe.start(*check, "--action-model", tmp_path / "missing.npz"),
        "differs from our namespace": probe.start(*check, "--preset", f"orbbec@{probe.get_namespace()}"),
        "discovery:=subnet": probe.start("env", f"{PROFILE_VARIABLES[0]}={open_profile}", *check),
    }
    for said, program in outcomes.items():
        assert program.process.wait(60) == (said != "can start"), program.output
        assert said in program.output
