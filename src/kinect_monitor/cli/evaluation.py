"""`kinect-monitor evaluate`: how well a method does on people or recordings that it has not seen."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from kinect_monitor.cli.options import with_inputs
from posture_reliability.max_margin.methods import DEFAULT_METHOD, METHOD_NAMES
from skeleton_core.terminal import progress

if TYPE_CHECKING:
    from kinect_monitor.inputs import Inputs
    from skeleton_core.evaluation import Example, Scores, Split, Trial
    from skeleton_core.tables.manifest import ManifestRow

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
PLOT_SUFFIXES = (".png", ".svg", ".pdf")

method_option = click.option(
    "--method",
    type=click.Choice(METHOD_NAMES),
    default=DEFAULT_METHOD,
    help="Our best (default), or one of the setups of Ho et al.",
)


@click.group()
def evaluate() -> None:
    """Measure accuracy on people or recordings that training has not seen."""


def evaluation_options(*protocols: str) -> Callable[[Command], Command]:
    """Add MANIFEST, --protocol, --test, --json and --plot, passed under those names and `as_json`."""

    def decorate(command: Command) -> Command:
        for option in (
            click.option(
                "--plot",
                type=FILE,
                callback=_picture,
                help="Draw the confusion matrix in this PNG, SVG or PDF file.",
            ),
            click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of a table."),
            click.option("--test", type=FILE, help="Train on all of MANIFEST, and test on this manifest."),
            click.option("--protocol", type=click.Choice(protocols), help="How to split MANIFEST."),
            click.argument("manifest", type=FILE),
        ):
            command = option(command)
        return command

    return decorate


def _picture(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in PLOT_SUFFIXES:
        raise click.BadParameter(f"{path} must end in one of {', '.join(PLOT_SUFFIXES)}.")
    return path


def planned_splits(
    manifest: Path, protocol: str | None, test: Path | None, *, need_labels: bool
) -> tuple[list[ManifestRow], list[Split[ManifestRow]]]:
    """Every row and its folds, after all the checks that the manifests alone allow."""
    from skeleton_core.evaluation import Split, assign_folds, require_two_labels, split_by
    from skeleton_core.tables.manifest import read_manifest

    if (protocol is None) == (test is None):
        raise click.UsageError("Give either --protocol or --test.")
    rows = read_manifest(manifest, need_labels)
    if need_labels:
        require_two_labels((row.label for row in rows), manifest)
    if test:
        tested = read_manifest(test, need_labels, like=rows)
        return rows + tested, [Split(rows, tested)]
    subjects, recordings = [row.subject for row in rows], [row.recording for row in rows]
    folds = split_by(assign_folds(subjects, recordings, str(protocol), manifest), rows)
    if need_labels:
        for fold in folds:
            rest = f"{manifest}, once {protocol} leaves out subject {fold.test[0].subject},"
            require_two_labels((row.label for row in fold.train), rest)
    return rows, folds


def score_folds(
    folds: list[Split[ManifestRow]], examples: Mapping[ManifestRow, Example], trial: Trial[Example]
) -> Scores:
    """Rows that have no example are left out."""
    from skeleton_core.evaluation import Split, score

    filled = [Split(*([examples[row] for row in part if row in examples] for part in fold)) for fold in folds]
    return score(progress([fold for fold in filled if fold.test], "Evaluating"), trial)


def show_scores(scores: Scores, as_json: bool, plot: Path | None) -> None:
    from kinect_monitor.learning.scoreboard import plot_confusion, print_table

    if as_json:
        click.echo(json.dumps(scores.as_dict()))
    else:
        print_table(scores)
    if plot:
        plot_confusion(scores, plot)


def _add_command(kind: str, description: str) -> None:
    @evaluate.command(kind, help=description)
    @evaluation_options("loso", "cross-subject")
    @method_option
    @with_inputs
    def command(inputs: Inputs, method: str, as_json: bool, plot: Path | None, **split: Any) -> None:
        from kinect_monitor.learning.tasks import TASKS

        rows, folds = planned_splits(**split, need_labels=True)
        task = TASKS[kind]
        show_scores(
            score_folds(folds, task.examples(inputs, rows), partial(task.answers, method)), as_json, plot
        )


_add_command("posture", "Measure how many frames of unseen examples get their posture's label.")
_add_command("action", "Measure how many unseen examples get their action's label.")
