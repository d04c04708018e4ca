"""`alerts`: what the nodes on this machine have raised and cleared."""

import json
import re
import time
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from skeleton_core.terminal import printable

if TYPE_CHECKING:
    from posture_reliability.alerts.journal import Entry

_UNITS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def _moment(_context: click.Context, _option: click.Parameter, text: str | None) -> float:
    if text is None:
        return 0.0
    if (ago := re.fullmatch(r"(\d+\.?\d*) *([a-z]+)", text.strip().lower())) and ago[2] in _UNITS:
        return time.time() - float(ago[1]) * _UNITS[ago[2]]
    try:
        return datetime.fromisoformat(text.strip().upper()).timestamp()
    except (ValueError, OverflowError):
        raise click.BadParameter(
            f"'{text}' is no time; give one such as 2027-01-31, '2027-01-31 22:00', 30m, 12h or 7d."
        ) from None


@click.command()
@click.option(
    "--since", metavar="T", callback=_moment, help="A local date and time, or how long ago: 12h, 7d."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
def alerts(since: float, as_json: bool) -> None:
    """Show the journal of alerts, oldest first."""
    from posture_reliability.alerts.journal import Journal

    journal = Journal()
    entries = journal.entries(since)
    if as_json:
        click.echo(json.dumps(list(map(_fields, entries))))
    elif entries:
        click.echo("\n".join(printable(_line(entry)) for entry in entries))
    else:
        click.echo(f"There are no such alerts in {journal.path}.", err=True)


def _fields(entry: "Entry") -> dict[str, Any]:
    when = datetime.fromtimestamp(entry.time).astimezone().isoformat(timespec="milliseconds")
    origin = {"time": when, "camera": entry.camera, "replay": entry.replay or None}
    return origin | {"state": entry.alert.state} | asdict(entry.alert)


def _line(entry: "Entry") -> str:
    alert, when = entry.alert, datetime.fromtimestamp(entry.time)
    change = f"cleared ({alert.reason})" if alert.reason else "raised"
    origin = f"{entry.camera} (replay of {entry.replay})" if entry.replay else entry.camera
    return f"{when:%Y-%m-%d %H:%M:%S}  {origin}  {alert.kind} {change}: {alert.message}"
