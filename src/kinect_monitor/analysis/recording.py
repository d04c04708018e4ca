"""One recording in, one folder of results out."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from kinect_monitor.analysis.outputs import (
    ACTION_COLUMNS,
    ALERT_COLUMNS,
    MOBILITY_COLUMNS,
    alert_fields,
    append_frames,
    summary_json,
    write_events,
)
from kinect_monitor.analysis.tally import Tally
from kinect_monitor.inputs import Inputs
from kinect_monitor.pipeline import Pipeline
from kinect_monitor.report.findings import findings_of
from kinect_monitor.report.pages import write_report
from skeleton_core.errors import InputError
from skeleton_core.files import refuse_overwriting, replacing

OUTPUT_NAMES = ("frames.csv", "alerts.csv", "mobility.csv", "summary.json", "report.html", "actions.csv")


def analyze_recording(
    path: Path | str,
    out_dir: Path | str,
    inputs: Inputs,
    *,
    synthetic: bool = False,
    progress: Callable[[float], None] = lambda seconds: None,
) -> dict[str, Any]:
    """Write a recording's tables and report into `out_dir`, and return the contents of summary.json.

    The files replace earlier ones only once all are complete. `synthetic` marks the data as simulated, and
    `progress` hears how many seconds of the recording are done.
    """
    path, out_dir = Path(path), Path(out_dir)
    for name in OUTPUT_NAMES:
        refuse_overwriting(out_dir / name, [path])
    pipeline, tally = Pipeline(inputs.config), Tally()
    with_actions = bool(inputs.config.posture_classifier.action_model)
    scored = inputs.scored(path)
    if (first := next(scored, None)) is None:  # before any folder is made
        raise InputError(f"{path} holds no frames; give a recording of skeletons or of a depth camera.")
    with ExitStack() as drafts:

        def draft(name: str) -> Path:
            return drafts.enter_context(replacing(out_dir / name))

        with draft("frames.csv").open("wb") as frames:
            for block, reliability in chain([first], scored):
                results = pipeline.process(block, reliability)
                append_frames(frames, results)
                tally.add(results)
                progress(tally.timeline.duration)
        tally.actions += pipeline.last_actions()
        tally.timeline.add_mobility(pipeline.last_mobility())
        summary = tally.summary(path.absolute().name, synthetic, with_actions)
        findings = findings_of(summary)
        contents = summary_json(summary, findings)
        write_events(
            draft("alerts.csv"), ALERT_COLUMNS, (alert_fields(timed.alert) for timed in summary.alerts)
        )
        movements = (asdict(timed.mobility) for timed in summary.mobility)
        write_events(draft("mobility.csv"), MOBILITY_COLUMNS, movements, decimals=3)
        if with_actions:
            write_events(draft("actions.csv"), ACTION_COLUMNS, map(asdict, tally.actions), decimals=3)
        draft("summary.json").write_text(json.dumps(contents, indent=2) + "\n")
        write_report(draft("report.html"), summary, findings, inputs.config)
    if not with_actions:
        _remove_stale_actions(out_dir / "actions.csv")
    return contents


def _remove_stale_actions(path: Path) -> None:
    """An earlier run's actions would pass for this one's. A file of the user's own by that name stays."""
    if path.is_file() and path.read_bytes().startswith(",".join(ACTION_COLUMNS).encode() + b"\n"):
        path.unlink()
