"""The walks and rises in one bout of movement."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gait_recognition.mobility.rises import rises
from gait_recognition.mobility.steps import cadence_of
from gait_recognition.mobility.trail import Sample, Trace, Trail, steady_points
from gait_recognition.mobility.walks import Stretch, steady_stretches
from skeleton_core.geometry import chest, pelvis
from skeleton_core.joints import joint_indices
from skeleton_core.results import Mobility, MobilityKind, SeenAs

LEAST_HIP_HEIGHT = 0.5  # metres over the ankles; lower hips crawl, or sit in a wheelchair
_ANKLES = joint_indices("ankle_left ankle_right")
_HIPS, _KNEES = joint_indices("hip_left hip_right"), joint_indices("knee_left knee_right")


class _Found(NamedTuple):
    start: float
    end: float
    kind: MobilityKind
    seen_as: SeenAs
    speed: float = math.nan
    cadence: float = math.nan


def measure(body_id: int, trail: Trail) -> list[Mobility]:
    """What the trail holds that is new. Its silhouettes serve where its skeletons show no walk."""
    found = list(_from_skeletons(trail.skeletons, trail.reported_until))
    for walk in _from_silhouettes(trail.silhouettes, trail.reported_until):
        if not any(one.kind == walk.kind and one.start < walk.end and walk.start < one.end for one in found):
            found.append(walk)
    trail.reported_until = max([trail.reported_until, *(one.end for one in found)])
    return [_result(body_id, trail, one) for one in sorted(found)]


def _from_skeletons(samples: list[Sample], since: float) -> Iterator[_Found]:
    if not (samples := _after(samples, since)):
        return
    times, joints = steady_points(samples)
    thighs = joints[:, _HIPS] - joints[:, _KNEES]
    parts = np.hstack([pelvis(joints)[:, None], chest(joints)[:, None], thighs, joints[:, _ANKLES]])
    trace = Trace.of(times, parts)
    hips, shoulders, left_thigh, right_thigh, left_ankle, right_ankle = trace.points.swapaxes(0, 1)
    for start, end in rises(hips, shoulders, left_thigh, right_thigh, (left_ankle + right_ankle) / 2):
        yield _Found(times[0] + start, times[0] + end, MobilityKind.RISE, SeenAs.SKELETON)
    on_feet = hips[:, 2] - np.fmin(left_ankle[:, 2], right_ankle[:, 2]) > LEAST_HIP_HEIGHT
    for stretch in steady_stretches(hips):
        cadence = cadence_of(stretch, left_ankle, right_ankle)
        if cadence is not None and on_feet[stretch.samples].mean() > 0.5:
            yield _walk(trace, stretch, SeenAs.SKELETON, cadence)


def _from_silhouettes(samples: list[Sample], since: float) -> Iterator[_Found]:
    if samples := _after(samples, since):
        trace = Trace.of(*steady_points(samples))
        # Along the floor alone: the middle of a silhouette rises as its legs go out of sight.
        for stretch in steady_stretches(trace.points[:, 0] * (1, 1, 0)):
            yield _walk(trace, stretch, SeenAs.SILHOUETTE, math.nan)


def _after(samples: list[Sample], time: float) -> list[Sample]:
    return samples[bisect_left(samples, time, key=lambda sample: sample.time) :]


def _walk(trace: Trace, stretch: Stretch, seen_as: SeenAs, cadence: float) -> _Found:
    start = trace.times[stretch.samples.start]
    return _Found(start, start + stretch.seconds, MobilityKind.WALK, seen_as, stretch.speed, cadence)


def _result(body_id: int, trail: Trail, found: _Found) -> Mobility:
    samples = trail.skeletons if found.seen_as == SeenAs.SKELETON else trail.silhouettes
    first, last = (min(samples, key=lambda sample: abs(sample.time - time)) for time in found[:2])
    seconds = float(found.end - found.start)
    return Mobility(
        kind=found.kind,
        body_id=body_id,
        person=trail.person,
        seen_as=found.seen_as,
        start=first.stamp,
        end=last.stamp,
        duration=seconds,
        distance=found.speed * seconds,
        speed=found.speed,
        cadence=found.cadence,
        stride_length=found.speed * 120 / found.cadence,
    )
