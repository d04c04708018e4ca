"""The scores of an evaluation as a table for the terminal, and as a confusion plot."""

from pathlib import Path

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Column, Table

from skeleton_core.evaluation import Scores
from skeleton_core.files import replacing
from skeleton_core.terminal import printable

MAX_ANNOTATED_LABELS = 30


def print_table(scores: Scores) -> None:
    numbers = (Column(name, justify="right") for name in ("Samples", "Recall", "Precision"))
    table = Table(Column("Label", overflow="fold"), *numbers, "Most often taken for", box=box.SIMPLE_HEAD)
    names = [printable(label) for label in scores.labels]
    for index, row in enumerate(scores.confusion.tolist()):
        mistakes, rival = max((count * (other != index), other) for other, count in enumerate(row))
        shares = (_percent(share[index]) for share in (scores.recall, scores.precision))
        table.add_row(names[index], str(sum(row)), *shares, f"{names[rival]} ({mistakes})" * (mistakes > 0))
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(table)
    console.print(
        f"Accuracy {scores.accuracy:.1%}, balanced {scores.balanced_accuracy:.1%}, "
        f"on {scores.samples:,} samples."
    )


def _percent(share: float) -> str:
    return "-" if np.isnan(share) else f"{share:.1%}"


def plot_confusion(scores: Scores, path: Path) -> None:
    from matplotlib.figure import Figure  # slow to import

    count = len(scores.labels)
    side = min(4 + 0.3 * count, 30)
    figure = Figure((side + 1, side), layout="constrained")
    axes = figure.subplots()
    shares = 100 * scores.confusion / scores.confusion.sum(axis=1, keepdims=True).clip(1)
    figure.colorbar(axes.imshow(shares, "Blues", vmin=0, vmax=100), label="% of the true label", shrink=0.7)
    names = [printable(label) for label in scores.labels]
    axes.set_xticks(range(count), names, rotation=45, ha="right", rotation_mode="anchor", parse_math=False)
    axes.set_yticks(range(count), names, parse_math=False)
    axes.set(xlabel="Predicted", ylabel="True", title=f"{scores.accuracy:.1%} of {scores.samples:,} samples")
    if count <= MAX_ANNOTATED_LABELS:
        for true, predicted in np.argwhere(scores.confusion):
            ink = "white" if shares[true, predicted] > 55 else "black"
            text = str(scores.confusion[true, predicted])
            axes.text(predicted, true, text, ha="center", va="center", color=ink, size=8)
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:], dpi=130)
