"""The broker's URL, the unit, and the files for Home Assistant."""

import json
import os
import re
import shutil
import socket
import subprocess

import pytest
import yaml
from click.testing import CliRunner

from kinect_monitor.cli import main
from kinect_monitor.home.broker import Broker, usual_password_file
from kinect_monitor.home.discovery import camera_device
from kinect_monitor.home.flat import feed_systemd
from kinect_monitor.home.topics import Topics
from skeleton_core.errors import InputError

HALL = "/hall/kinect_bridge: {ros__parameters: {preset: realsense}}\n"
FLAT = HALL + "/bedroom/*: {ros__parameters: {}}\n/**: {ros__parameters: {patience: 0.3}}\n"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("url", "remedy"),
    [
        ("mqtt://ada:sesame@localhost", "mqtt-password"),
        ("mqtt://ada:ses/a#me@sesame@localhost", "mqtt-password"),
        ("ada:sesame@localhost", "mqtt-password"),
        ("mqtt://ada@localhost?password=sesame", "mqtt-password"),
        ("mqtt://ada@localhost?password_file=sesame", "password alone"),
        ("mqtt://ada:sesame", "malformed"),
        ("mqtt://localhost?pw=sesame", "malformed"),
        ("mqtt://local..host", "malformed"),
        ("http://localhost", "malformed"),
        ("mqtt://localhost?ca_file=ca.pem", "mqtts://"),
        ("mqtts://localhost?ca_file=ca.pem", "PEM"),
    ],
)
def test_a_bad_url_is_refused_and_not_repeated(url, remedy):
    with pytest.raises(InputError, match=remedy) as refusal:
        Broker.from_url(url)
    assert "sesame" not in str(refusal.value)


def test_the_password_comes_from_a_private_file():
    (path := usual_password_file()).parent.mkdir()
    path.write_text("sesame \n")
    path.chmod(0o644)
    with pytest.raises(InputError, match="chmod 600"):
        Broker.from_url("mqtts://ada@localhost")
    path.chmod(0o600)
    broker = Broker.from_url("mqtts://ada@localhost")
    assert (broker.address, broker.user, broker.password) == ("localhost:8883", "ada", "sesame ")
    assert "sesame" not in repr(broker)


def service(tmp_path, settings, *options):
    (params := tmp_path / "100% $HOME's flat.yaml").write_text(settings)
    return CliRunner().invoke(main, ["service", str(params), *options])


@pytest.mark.parametrize("with_launch", [False, True])
def test_systemd_accepts_the_unit(tmp_path, monkeypatch, with_launch):
    if with_launch:
        (tmp_path / "share/kinect_monitor/launch").mkdir(parents=True)
        (tmp_path / "share/kinect_monitor/launch/home.launch.py").touch()
        (tmp_path / "ros2").touch(0o755)
        monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("SOME_TOKEN", "sesame")
    result = service(tmp_path, FLAT if with_launch else HALL, "--mqtt", "mqtt://ada@localhost")
    assert ("in /bedroom, /hall." if with_launch else "in /hall.") in result.output
    unit = (tmp_path / "kinect-monitor.service").read_text()
    assert "100%% $$HOME's" in unit and "Restart=always" in unit and "sesame" not in unit
    assert ("WatchdogSec" in unit) == ("home.launch.py" in unit) == with_launch
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd")
    verdict = subprocess.run(["systemd-analyze", "verify", "./kinect-monitor.service"], capture_output=True)
    assert verdict.returncode == 0 and b"kinect-monitor" not in verdict.stderr


@pytest.mark.parametrize(
    ("settings", "url", "remedy"),
    [
        (FLAT, "", "source ROS 2"),
        (HALL.replace("preset", "perset"), "", "did you mean"),
        (HALL, "mqtt://ada:sesame@localhost", "mqtt-password"),
    ],
)
def test_no_unit_is_written_that_could_not_work(tmp_path, settings, url, remedy):
    assert remedy in service(tmp_path, settings, "--mqtt", url).output
    assert not list(tmp_path.glob("*.service*"))


def test_systemds_watchdog_is_fed(monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as stand_in:
        stand_in.bind("notify")
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        feed_systemd()
        assert stand_in.recv(64) == b"WATCHDOG=1"


def test_the_blueprint_and_the_examples_use_what_we_publish(pytestconfig):
    blueprint, examples = (
        (pytestconfig.rootpath / "home_assistant" / name).read_text()
        for name in ("alerts_blueprint.yaml", "examples.yaml")
    )
    inputs = yaml.load(blueprint, yaml.BaseLoader)["blueprint"]["input"]
    assert set(re.findall(r"!input (\w+)", blueprint)) == inputs.keys()
    entities = json.loads(camera_device(Topics("/hall")))["components"]
    for entity, attribute in re.findall(r"state_attr\((\w+), '(\w+)'\)", blueprint):
        assert f"'{attribute}'" in entities[entity]["json_attributes_template"]
    ours = {(one["platform"], one["name"].lower().replace(" ", "_")) for one in entities.values()}
    assert set() < set(re.findall(r"(\w*sensor)\.(?:bedroom|hall)_(\w+)", examples)) <= ours
