"""The environment in which a process's images stay on this machine, and arrive whole. It needs no ROS."""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

import platformdirs

from skeleton_core.errors import InputError
from skeleton_core.files import replacing
from skeleton_core.resources import CONFIG_FOLDER

# Version 3 of Fast DDS renamed its library and this variable. Kilted complains if both are set.
_VARIABLES = {"libfastdds": "FASTDDS_DEFAULT_PROFILES_FILE", "libfastrtps": "FASTRTPS_DEFAULT_PROFILES_FILE"}
PROFILE_VARIABLES = tuple(_VARIABLES.values())
LOADED_LIBRARIES = Path("/proc/self/maps")
SHARED_MEMORY = Path("/dev/shm")
MIB = 2**20
FULL_SEGMENT = 64 * MIB  # as in our profiles
SMALLEST_SEGMENT = MIB
# Of the free shared memory, for a process that publishes camera images and for any other.
IMAGE_SHARE, SMALL_SHARE = 1 / 4, 1 / 16
LOOPBACK = {"127.0.0.1", "::1", "lo"}

_SIZE = re.compile(r"<(segment_size|maxMessageSize)>(\d+)")


def environment(
    inherited: Mapping[str, str], middleware: str, discovery: str, *, sends_images: bool = True
) -> dict[str, str]:
    """What `inherited` must become. Refuses a set-up that would share more than `discovery` says."""
    changed, local = dict(inherited), discovery == "localhost"
    if not middleware.startswith(("rmw_fastrtps", "rmw_fastdds")):
        if local:
            raise InputError(
                f"With {middleware}, images and names cannot be kept on this machine; set "
                "RMW_IMPLEMENTATION=rmw_fastrtps_cpp, or leave that to your own set-up with "
                "discovery:=subnet (--discovery subnet)."
            )
        return changed
    profile = _users_profile(inherited)
    if profile and local and not _uses_only_loopback(profile):
        raise InputError(
            f"The Fast DDS profile {profile} lets images and names leave this machine; give it the "
            f"transports of {CONFIG_FOLDER / 'dds_localhost.xml'}, or accept that with discovery:=subnet "
            "(--discovery subnet)."
        )
    profile = profile or _our_profile(discovery, IMAGE_SHARE if sends_images else SMALL_SHARE)
    changed = {name: value for name, value in changed.items() if name not in PROFILE_VARIABLES}
    changed |= dict.fromkeys(_variables_that_are_read(), str(profile))
    changed["ROS_AUTOMATIC_DISCOVERY_RANGE"] = discovery.upper()
    if local:
        changed.pop("ROS_STATIC_PEERS", None)
        changed["SKIP_DEFAULT_XML_FILE"] = (
            "1"  # a profile in the working folder would replace the checked one
        )
    return changed


def advice_on_lost_images() -> str:
    if _free_shared_memory() <= FULL_SEGMENT:
        return (
            f"start the driver with kinect-monitor-env in front, and enlarge {SHARED_MEMORY}, "
            "which is nearly full (in Docker, --shm-size=512m)"
        )
    return "start the driver with kinect-monitor-env in front, which gives it room for large images"


def _variables_that_are_read() -> Sequence[str]:
    """Both, unless the middleware has been loaded and shows its version."""
    loaded = LOADED_LIBRARIES.read_text(errors="replace") if LOADED_LIBRARIES.exists() else ""
    return [name for library, name in _VARIABLES.items() if f"/{library}" in loaded] or PROFILE_VARIABLES


def _users_profile(variables: Mapping[str, str]) -> Path | None:
    """Ours is known by its content, whatever its name, and is chosen afresh."""
    ours = [path.read_text() for path in CONFIG_FOLDER.glob("dds_*.xml")]
    for variable in PROFILE_VARIABLES:
        if name := variables.get(variable):
            if not (path := Path(name)).is_file():
                raise InputError(f"{variable} names {path}, which does not exist; correct or unset it.")
            if path.parent != _fitted_profiles() and path.read_text(errors="replace") not in ours:
                return path
    return None


def _uses_only_loopback(profile: Path) -> bool:
    try:
        root = ElementTree.parse(profile)
    except ElementTree.ParseError as error:
        raise InputError(f"The Fast DDS profile {profile} is not valid XML ({error}); correct it.") from error
    local = {
        transport.findtext("{*}transport_id", "").strip()
        for transport in root.iterfind(".//{*}transport_descriptor")
        if transport.findtext("{*}type", "").strip() == "SHM" or _lists_only_loopback(transport)
    }
    defaults = root.findall(".//{*}participant[@is_default_profile='true']")
    return bool(defaults) and all(
        participant.findtext(".//{*}useBuiltinTransports", "").strip() == "false"
        and all((used.text or "").strip() in local for used in participant.iterfind(".//{*}transport_id"))
        for participant in defaults
    )


def _lists_only_loopback(transport: ElementTree.Element) -> bool:
    entries = transport.findall("{*}interfaceWhiteList/*") + transport.findall(".//{*}allowlist/*")
    return bool(entries) and all(one.get("name", one.text or "").strip() in LOOPBACK for one in entries)


def _our_profile(discovery: str, share: float) -> Path:
    """Where the shipped segment does not fit, as in Docker, this is a copy with a smaller one."""
    shipped = CONFIG_FOLDER / f"dds_{discovery}.xml"
    segment = max(int(share * _free_shared_memory()) // MIB * MIB, SMALLEST_SEGMENT)
    if segment >= FULL_SEGMENT:
        return shipped
    fitted = _fitted_profiles() / f"{discovery}_{segment // MIB}_mib.xml"
    text = _SIZE.sub(lambda size: f"<{size[1]}>{min(int(size[2]), segment)}", shipped.read_text())
    with replacing(fitted) as draft:
        draft.write_text(text)
    return fitted


def _fitted_profiles() -> Path:
    return platformdirs.user_cache_path("kinect-monitor") / "dds"


def _free_shared_memory() -> float:
    return shutil.disk_usage(SHARED_MEMORY).free if SHARED_MEMORY.is_dir() else float("inf")
