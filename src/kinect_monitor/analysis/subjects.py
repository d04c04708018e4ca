"""Whose time it was: tracks joined into people by the names that gait gave them."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from kinect_monitor.report.summary import Exposure, Moment, Subject, TimedAlert
from skeleton_core.arrays import Array


@dataclass
class Visit:
    """The rows of one track under one name, or under none."""

    number: int
    track: int
    body_id: int
    person: str | None
    first: float
    exposure: Exposure = field(default_factory=Exposure)
    moments: dict[str, Moment] = field(default_factory=dict)


def group_by_subject(visits: list[Visit], samples: Array, alerts: list[TimedAlert]) -> list[Subject]:
    """A name also covers its track's unnamed rows, since gait needs a few steps to find it."""
    by_length = sorted(visits, key=lambda visit: visit.exposure.seconds)
    names = {visit.track: visit.person for visit in by_length if visit.person}
    groups: dict[str | int, list[Visit]] = defaultdict(list)
    for visit in visits:
        groups[visit.person or names.get(visit.track) or visit.body_id].append(visit)
    samples_of, alerts_of = _samples_by_visit(visits, samples), _alerts_by_visit(visits, alerts)
    subjects = [
        Subject(
            person=key if isinstance(key, str) else None,
            body_ids=list(dict.fromkeys(visit.body_id for visit in group)),
            exposure=sum((visit.exposure for visit in group), Exposure()),
            samples=samples[np.sort(np.concatenate([samples_of[visit.number] for visit in group]))],
            moments=[moment for visit in group for moment in visit.moments.values()],
            alerts=[alert for visit in group for alert in alerts_of[visit.number]],
        )
        for key, group in groups.items()
    ]
    return sorted(subjects, key=lambda subject: -subject.exposure.seconds)


def _samples_by_visit(visits: list[Visit], samples: Array) -> list[Array]:
    order = np.argsort(samples["visit"])
    return np.split(order, np.searchsorted(samples["visit"][order], np.arange(1, len(visits))))


def _alerts_by_visit(visits: list[Visit], alerts: list[TimedAlert]) -> dict[int, list[TimedAlert]]:
    """An alert belongs to the visit that last began with its body id."""
    of_body: dict[int | None, list[Visit]] = defaultdict(list)
    for visit in visits:
        of_body[visit.body_id].append(visit)
    found: dict[int, list[TimedAlert]] = defaultdict(list)
    for timed in alerts:
        candidates = of_body[timed.alert.body_id]
        if begun := bisect_right(candidates, timed.raised, key=lambda visit: visit.first):
            found[candidates[begun - 1].number].append(timed)
    return found
