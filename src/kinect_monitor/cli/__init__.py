"""The `kinect-monitor` command. Commands import their work only when run, so that --help is instant."""

import signal
from typing import Any

import click

from kinect_monitor.cli.alerts import alerts
from kinect_monitor.cli.analyze import analyze
from kinect_monitor.cli.convert import convert
from kinect_monitor.cli.demo import demo
from kinect_monitor.cli.doctor import doctor
from kinect_monitor.cli.evaluation import evaluate
from kinect_monitor.cli.gait import evaluate_gait, identify, people
from kinect_monitor.cli.record import record
from kinect_monitor.cli.run import run
from kinect_monitor.cli.service import service
from kinect_monitor.cli.training import train
from kinect_monitor.cli.upgrade import upgrade
from skeleton_core.errors import InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are removed, as on Ctrl-C
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}; check the path.") from error


evaluate.add_command(evaluate_gait)


@click.group(
    cls=_Commands,
    commands=[
        alerts,
        analyze,
        convert,
        demo,
        doctor,
        evaluate,
        identify,
        people,
        record,
        run,
        service,
        train,
        upgrade,
    ],
)
@click.version_option(package_name="kinect-monitor")
def main() -> None:
    """Joint reliability, posture, alerts and gait identity from a depth camera."""
