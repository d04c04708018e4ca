"""`service`: a systemd unit for this installation."""

import shlex
from pathlib import Path

import click

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("params_file", type=_FILE)
@click.option("--mqtt", metavar="URL", help="The broker: mqtt://[USER@]HOST[:PORT], or mqtts://.")
@click.option("--drivers", type=_FILE, help="Your launch file for the cameras' drivers.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    default="kinect-monitor.service",
    show_default=True,
)
def service(params_file: Path, mqtt: str | None, drivers: Path | None, out: Path) -> None:
    """Write a systemd unit that starts the cameras in PARAMS_FILE at boot. It installs nothing."""
    from kinect_monitor.config import Config
    from kinect_monitor.home.broker import Broker
    from kinect_monitor.home.flat import cameras_in
    from kinect_monitor.home.unit import unit_text
    from skeleton_core.files import refuse_overwriting, replacing

    if mqtt:
        Broker.from_url(mqtt)
    cameras = cameras_in(params_file)
    Config.load(params_file, cameras[0])  # which checks the others' sections too
    refuse_overwriting(out, filter(None, [params_file, drivers]))
    with replacing(out) as draft:
        draft.write_text(unit_text(params_file, mqtt, drivers))
    click.echo(
        f"Wrote {out}, for the cameras in {', '.join(cameras)}. To start it now and at every boot:\n"
        f"  sudo install -m 644 {shlex.quote(str(out))} /etc/systemd/system/kinect-monitor.service\n"
        "  sudo systemctl enable --now kinect-monitor\n"
        "  sudo loginctl enable-linger $USER  # or logging out deletes the nodes' shared memory"
    )
