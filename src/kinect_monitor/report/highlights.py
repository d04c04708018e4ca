"""Which people and moments a report shows."""

import numpy as np

from kinect_monitor.report.summary import Exposure, Moment, Subject

_APART = 2.0  # seconds; nearer moments of one person are one movement


def pooled(subjects: list[Subject]) -> Subject:
    samples = np.concatenate([subject.samples for subject in subjects])
    return Subject(
        person=None,
        body_ids=[body_id for subject in subjects for body_id in subject.body_ids],
        exposure=sum((subject.exposure for subject in subjects), Exposure()),
        samples=samples[np.argsort(samples["time"], kind="stable")],
        moments=[moment for subject in subjects for moment in subject.moments],
        alerts=[alert for subject in subjects for alert in subject.alerts],
        headcount=len(subjects),
    )


def worst_moments(subjects: list[Subject], count: int) -> list[tuple[Subject, Moment]]:
    """The highest scores that were held. A posture is shown once for a person, and for two at most."""
    candidates = [(subject, moment) for subject in subjects for moment in subject.moments]
    chosen: list[tuple[Subject, Moment]] = []
    for subject, moment in sorted(candidates, key=lambda candidate: -candidate[1].rank):
        alike = [owner is subject for owner, other in chosen if other.label == moment.label]
        near = any(owner is subject and abs(other.time - moment.time) < _APART for owner, other in chosen)
        if len(chosen) < count and len(alike) < 2 and not any(alike) and not near:
            chosen.append((subject, moment))
    return chosen[:1] + [(owner, moment) for owner, moment in chosen[1:] if not moment.harmless]
