"""A systemd unit that starts this installation at boot, as this user and in this environment."""

import json
import os
import pwd
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from kinect_monitor.home.flat import cameras_in
from skeleton_core.errors import InputError

LAUNCH_PATIENCE = 180  # seconds; launch does not answer while it checks each camera's settings
# The unit can be read by everybody, so it gets these and nothing else.
VARIABLES = (
    "PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "AMENT_PREFIX_PATH", "ROS_DISTRO", "ROS_DOMAIN_ID",
    "RMW_IMPLEMENTATION", "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE",
    "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
)  # fmt: skip


def unit_text(params_file: Path, mqtt: str | None, drivers: Path | None) -> str:
    cameras, hangs = cameras_in(params_file), []
    if ros2 := _ros2_with_our_package():
        given = {"params_file": params_file, "mqtt": mqtt, "drivers": drivers}
        command = [ros2, "launch", "--noninteractive", "kinect_monitor", "home.launch.py"]
        command += [f"{name}:={value}" for name, value in given.items() if value]
        hangs = [f"WatchdogSec={LAUNCH_PATIENCE}", "WatchdogSignal=SIGKILL"]
    elif len(cameras) == 1 and not drivers:  # `run` has a watchdog of its own
        command = [str(Path(sys.executable).with_name("kinect-monitor")), "run", "--plain"]
        command += [f"--config={params_file}", f"--namespace={cameras[0]}", *[f"--mqtt={mqtt}"] * bool(mqtt)]
    else:
        raise InputError(
            "Several cameras, or --drivers, need ros2 launch; source ROS 2 and the workspace that has "
            "kinect_monitor, and run this again."
        )
    variables = {name: os.environ[name] for name in VARIABLES if os.environ.get(name)}
    variables["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), variables.get("PATH", os.defpath)])
    fastdds = shutil.which("fastdds")
    lines = [
        "[Unit]",
        "Description=kinect_monitor: fall alerts from depth cameras",
        "After=network.target",
        "StartLimitIntervalSec=0",
        "",
        "[Service]",
        f"User={pwd.getpwuid(os.getuid()).pw_name}",
        f"WorkingDirectory={_without_specifiers(str(Path.cwd()))}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in variables.items()),
        # A process that is killed leaves its shared memory behind.
        *([f"ExecStartPre=-{_command_line([fastdds, 'shm', 'clean'])}"] if fastdds else []),
        f"ExecStart={_command_line(command)}",
        "Restart=always",
        "RestartSec=5",
        *hangs,
        "KillMode=mixed",
        "KillSignal=SIGINT",
        "TimeoutStopSec=30",
        "",
        "[Install]",
        "WantedBy=multi-user.target",
    ]
    return "\n".join(lines) + "\n"


def _ros2_with_our_package() -> str | None:
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    built = any(Path(prefix, "share/kinect_monitor/launch/home.launch.py").exists() for prefix in prefixes)
    return shutil.which("ros2") if built else None


def _command_line(words: Sequence[str]) -> str:
    program, *arguments = words  # systemd expands variables only in the arguments
    return " ".join(map(_quoted, [program, *(word.replace("$", "$$") for word in arguments)]))


def _quoted(text: str) -> str:
    """systemd reads JSON's escapes."""
    return _without_specifiers(json.dumps(text, ensure_ascii=False))


def _without_specifiers(text: str) -> str:
    return text.replace("%", "%%")
