"""`upgrade`: a bag of an earlier release to one with today's messages."""

from pathlib import Path

import click


@click.command()
@click.argument("old", metavar="OLD_BAG", type=click.Path(exists=True, path_type=Path))
@click.argument("new", metavar="NEW_BAG", type=click.Path(path_type=Path))
def upgrade(old: Path, new: Path) -> None:
    """Copy a bag of an earlier release, so that its alerts play to today's subscribers.

    Alerts gain an empty reason, no position, and their topic's namespace as the camera. Every other message
    is copied as it is, and OLD_BAG is only read.
    """
    from skeleton_core.wire.upgrade import upgrade_bag

    click.echo(f"{new}: {upgrade_bag(old, new):,} messages were rewritten, and the rest copied.")
