"""The machine-readable outputs: frames.csv, alerts.csv, mobility.csv, actions.csv and summary.json."""

import csv
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from kinect_monitor.pipeline import Results
from kinect_monitor.report.finding import Finding
from kinect_monitor.report.mobility import Usual, usual_by_person
from kinect_monitor.report.summary import Exposure, Summary
from skeleton_core.arrays import Floats
from skeleton_core.joints import JOINT_NAMES
from skeleton_core.results import Alert, Angle
from skeleton_core.tables.text import as_text_cell

SUMMARY_VERSION = 1
ALERT_COLUMNS = ("start", "raised", "end", "body_id", "kind", "severity", "message", "reason", "x", "y")
ACTION_COLUMNS = ("start", "end", "body_id", "label", "score")
MOBILITY_COLUMNS = (
    *("start", "end", "body_id", "person", "kind", "seen_as"),
    *("duration", "distance", "speed", "cadence", "stride_length"),
)
_ANGLE_COLUMNS = (Angle.TRUNK_FLEXION, Angle.NECK_FLEXION, Angle.TRUNK_TWIST)


def append_frames(file: BinaryIO, results: Results) -> None:
    block, joints = results.block, results.reliability.combined
    tracked = np.maximum(np.count_nonzero(block.confidence, axis=1), 1)
    columns = {
        "time": block.stamps[block.frame],
        "body_id": block.body_ids,
        "label": _text_column(results.postures.labels),
        "score": _rounded(results.postures.scores, 4),
        "reliability": _rounded(joints.sum(axis=1) / tracked, 4),
        **{angle.name.lower(): _rounded(results.angles.degrees[:, angle], 2) for angle in _ANGLE_COLUMNS},
        "reba": pl.Series(results.risk.reba).replace(0, None),
        "rula": pl.Series(results.risk.rula).replace(0, None),
        "person": _text_column(results.identities.people),
        **{f"{name}_reliability": row for name, row in zip(JOINT_NAMES, _rounded(joints.T, 4), strict=True)},
    }
    pl.DataFrame(columns, nan_to_null=True).write_csv(file, include_header=not file.tell())


def _rounded(values: Floats, decimals: int) -> Floats:
    rounded: Floats = np.ascontiguousarray(values, float).round(decimals) + 0.0  # -0.0 becomes 0.0
    return rounded


def _text_column(texts: Sequence[str | None]) -> pl.Series:
    cells = {text: text and as_text_cell(str(text)) for text in set(texts)}
    return pl.Series([cells[text] for text in texts], dtype=pl.String)


def alert_fields(alert: Alert) -> dict[str, object]:
    x, y = (round(metres, 3) for metres in alert.position) if alert.position else (None, None)
    return asdict(alert) | {"x": x, "y": y}


def write_events(
    path: Path, columns: Sequence[str], events: Iterable[dict[str, object]], decimals: int = 9
) -> None:
    def cell(value: object) -> object:
        if isinstance(value, float):
            return None if math.isnan(value) else round(value, decimals)
        return as_text_cell(value) if isinstance(value, str) else value

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([cell(event[column]) for column in columns] for event in events)


def summary_json(summary: Summary, findings: list[Finding]) -> dict[str, Any]:
    tracking = summary.tracking
    return {
        "version": SUMMARY_VERSION,
        "input": summary.name,
        "synthetic": summary.synthetic,
        "start": summary.start,
        "duration": _number(summary.duration),
        "frames": summary.frame_count,
        "findings": [asdict(finding) for finding in findings],
        **_exposure_json(summary.total),
        "alerts": _counts(timed.alert.kind for timed in summary.alerts),
        "actions": None if summary.actions is None else dict(summary.actions),
        "people": [
            {
                "person": subject.person,
                "body_ids": subject.body_ids,
                **_exposure_json(subject.exposure),
                "alerts": _counts(timed.alert.kind for timed in subject.alerts),
            }
            for subject in summary.subjects
        ],
        "reliability": _number(tracking.reliability),
        "joint_reliability": _numbers(zip(JOINT_NAMES, tracking.joint_reliability, strict=True)),
        "assumed": _numbers(tracking.assumed.items()),
        "camera": tracking.camera and _numbers(zip(("height", "tilt"), tracking.camera, strict=True)),
        "lacked_floor": tracking.lacked_floor,
        "depth_only_seconds": _number(tracking.depth_only_seconds),
        "mobility": [_usual_json(usual) for usual in usual_by_person(summary.mobility)],
    }


def _usual_json(usual: Usual) -> dict[str, Any]:
    return {name: _number(one) if isinstance(one, float) else one for name, one in asdict(usual).items()}


def _exposure_json(exposure: Exposure) -> dict[str, Any]:
    return {
        "observed_seconds": _number(exposure.seconds),
        "posture_seconds": _numbers(exposure.postures.most_common()),
        "reba_seconds": _numbers(exposure.reba_levels.items()),
        "rula_seconds": _numbers(exposure.rula_levels.items()),
    }


def _counts(kinds: Iterable[str]) -> dict[str, int]:
    return dict(Counter(map(str, kinds)))


def _numbers(items: Iterable[tuple[str, float]]) -> dict[str, float | None]:
    return {name: _number(value) for name, value in items}


def _number(value: float) -> float | None:
    return round(float(value), 3) if math.isfinite(value) else None
