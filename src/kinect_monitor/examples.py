"""Synthetic files to try the manual's commands on: `python -m kinect_monitor.examples FOLDER`."""

from collections.abc import Iterator
from pathlib import Path

import click

from kinect_monitor.simulator import Actor, Person, simulate
from kinect_monitor.simulator.demo import CAMERA, PEOPLE, demo_scene, walk_round
from skeleton_core.block import Block
from skeleton_core.tables.manifest import ManifestRow, append_to_manifest
from skeleton_core.tables.skeleton_csv import write_skeleton_csv

MANIFESTS = ("walks", "postures", "lifts")


def _examples() -> Iterator[tuple[str, str, str, Block, float | None]]:
    """Each one's manifest, subject, label and frames, and the time from which the label holds."""
    for seed, (name, person) in enumerate([*PEOPLE.items()] * 3):
        yield "walks", name, "", walk_round(person, seed), None
    for seed in range(9):
        subject, person = f"s{seed // 3 + 1}", Person.random(10 + seed // 3)
        facing = 150 + 30 * (seed % 3)
        scripts = {
            ("postures", "at_ease"): Actor(person, facing=facing).stand(4),
            ("postures", "reaching"): Actor(person, facing=facing).stand(1).reach(2),
            ("lifts", "lift_safely"): Actor(person, facing=facing).stand(1).crouch(0.3).stand(1),
            ("lifts", "lift_stooping"): Actor(person, facing=facing).stand(1).bend(0.3, 70).stand(1),
        }
        for (manifest, label), actor in scripts.items():
            start = 2.0 if manifest == "postures" else None
            yield manifest, subject, label, simulate([actor], CAMERA, seed=seed).block, start


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Write recording.csv, and the manifests walks.csv, postures.csv and lifts.csv with their recordings."""
    for name in ("recording.csv", "synthetic", *(f"{manifest}.csv" for manifest in MANIFESTS)):
        if (folder / name).exists():
            raise click.ClickException(f"{folder / name} exists; choose an empty folder.")
    write_skeleton_csv(folder / "recording.csv", [demo_scene().block])
    for number, (manifest, subject, label, block, start) in enumerate(_examples(), 1):
        write_skeleton_csv(path := folder / "synthetic" / f"{manifest}_{number}.csv", [block])
        append_to_manifest(folder / f"{manifest}.csv", ManifestRow(path, subject, label, start))
    click.echo(f"Wrote a synthetic recording.csv and the manifests {', '.join(MANIFESTS)} to {folder}.")


if __name__ == "__main__":
    main()
