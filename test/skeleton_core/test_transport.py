import re
from pathlib import Path

import pytest

from skeleton_core.errors import InputError
from skeleton_core.resources import CONFIG_FOLDER
from skeleton_core.ros import transport
from skeleton_core.ros.transport import MIB, PROFILE_VARIABLES, advice_on_lost_images, environment

FAST_DDS = "rmw_fastrtps_cpp"
LOCAL, SUBNET = CONFIG_FOLDER / "dds_localhost.xml", CONFIG_FOLDER / "dds_subnet.xml"


@pytest.fixture(autouse=True)
def shared_memory(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def leave_free(mebibytes):
        monkeypatch.setattr(transport, "_free_shared_memory", lambda: mebibytes * MIB)

    leave_free(4000)
    return leave_free


def profile(variables):
    (path,) = {variables[name] for name in PROFILE_VARIABLES if name in variables}
    return Path(path)


def test_our_profile_follows_the_discovery_and_localhost_has_no_peer_elsewhere():
    inherited = {"ROS_STATIC_PEERS": "robot", PROFILE_VARIABLES[1]: str(SUBNET)}
    local, shared = (environment(inherited, FAST_DDS, discovery) for discovery in ("localhost", "subnet"))
    assert (profile(local), local["ROS_AUTOMATIC_DISCOVERY_RANGE"]) == (LOCAL, "LOCALHOST")
    assert (profile(shared), shared["ROS_AUTOMATIC_DISCOVERY_RANGE"]) == (SUBNET, "SUBNET")
    assert ("ROS_STATIC_PEERS" in local, "ROS_STATIC_PEERS" in shared) == (False, True)


@pytest.mark.parametrize(
    ("library", "prefixes"),
    [("libfastrtps.so.2", ["FASTRTPS"]), ("libfastdds.so.3", ["FASTDDS"]), ("", ["FASTDDS", "FASTRTPS"])],
)
def test_each_version_of_fast_dds_gets_its_own_variable(tmp_path, monkeypatch, library, prefixes):
    (maps := tmp_path / "maps").write_text(f"/lib/librmw_fastrtps_cpp.so\n/lib/{library}\n")
    monkeypatch.setattr(transport, "LOADED_LIBRARIES", maps)
    variables = environment(dict.fromkeys(PROFILE_VARIABLES, str(LOCAL)), FAST_DDS, "localhost")
    assert [name.split("_")[0] for name in PROFILE_VARIABLES if name in variables] == prefixes


@pytest.mark.parametrize("variable", PROFILE_VARIABLES)
def test_an_edited_profile_stays_though_it_has_our_name(tmp_path, variable):
    (edited := tmp_path / LOCAL.name).write_text(LOCAL.read_text().replace("67108864", "99000000"))
    assert profile(environment({variable: str(edited)}, FAST_DDS, "localhost")) == edited


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("127.0.0.1", "192.0.2.7"),
        ("<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>", ""),
        (">false</useBuiltin", ">true</useBuiltin"),
        (' is_default_profile="true"', ""),
    ],
)
def test_a_profile_that_reaches_the_network_needs_consent(tmp_path, old, new):
    (edited := tmp_path / "mine.xml").write_text(LOCAL.read_text().replace(old, new))
    inherited = {PROFILE_VARIABLES[0]: str(edited)}
    with pytest.raises(InputError, match="discovery:=subnet"):
        environment(inherited, FAST_DDS, "localhost")
    assert profile(environment(inherited, FAST_DDS, "subnet")) == edited


@pytest.mark.parametrize("middleware", ["rmw_zenoh_cpp", "rmw_cyclonedds_cpp"])
def test_other_middleware_needs_consent_and_is_then_left_alone(middleware):
    inherited = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    with pytest.raises(InputError, match=f"{middleware}.*discovery:=subnet"):
        environment(inherited, middleware, "localhost")
    assert environment(inherited, middleware, "subnet") == inherited


def test_a_driver_and_four_nodes_fit_dockers_shared_memory(shared_memory):
    shared_memory(64)
    assert "--shm-size" in advice_on_lost_images()
    driver = environment({}, FAST_DDS, "localhost")
    small = environment(driver, FAST_DDS, "localhost", sends_images=False)
    large, little = (
        int(re.search(r"<segment_size>(\d+)", profile(one).read_text())[1]) for one in (driver, small)
    )
    assert large > 3 * 1280 * 720 * 5
    assert 2 * large + 3 * little < 50 * MIB
