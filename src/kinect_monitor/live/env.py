"""`kinect-monitor-env`: any ROS program, with the transport that the nodes use."""

import os

import click

from kinect_monitor.cli.options import discovery_option
from kinect_monitor.live import require_ros
from skeleton_core.errors import InputError


@click.command(context_settings={"allow_interspersed_args": False})
@discovery_option
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def main(discovery: str, command: tuple[str, ...]) -> None:
    """Run COMMAND, such as a camera driver, so that its images stay on this machine and none is lost."""
    try:
        require_ros()
        from skeleton_core.ros.process import configure_transport

        configure_transport(discovery)
        os.execvp(command[0], command)
    except InputError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"{command[0]} cannot be started ({error.strerror}); check it.") from error


if __name__ == "__main__":
    main()
