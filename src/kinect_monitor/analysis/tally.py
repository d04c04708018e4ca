"""Gathers a recording's summary block by block, keeping totals and a sample rather than the frames."""

from collections import Counter, defaultdict

import numpy as np

from kinect_monitor.analysis.sampling import SAMPLE, RowSample
from kinect_monitor.analysis.subjects import Visit, group_by_subject
from kinect_monitor.analysis.timeline import Timeline
from kinect_monitor.analysis.tracking_tally import TrackingTally
from kinect_monitor.pipeline import Results
from kinect_monitor.report.summary import Exposure, Moment, Summary
from skeleton_core.arrays import Array, Floats, Ints
from skeleton_core.geometry import dot, leftward, length, pelvis, unit
from skeleton_core.results import Action, Angle
from skeleton_core.tracks import Tracks

_MAX_GAP = 2.0  # seconds; a body unseen for longer was away, and its id may now be someone else's
_HELD = 0.45  # seconds for which a posture must last to be a worst moment
_TRUSTED = 0.5
_REBA_SCORES = np.arange(1, 16)


class Tally:
    """Takes the results of consecutive blocks."""

    def __init__(self) -> None:
        self.timeline = Timeline()
        self.actions: list[Action] = []
        self._frame_count = 0
        self._tracks = Tracks(_MAX_GAP)
        self._visits: dict[tuple[int, str | None], Visit] = {}
        self._sample_of_rows = RowSample()
        self._tracking = TrackingTally()

    def add(self, results: Results) -> None:
        block = results.block
        if not block.frame_count:
            return
        before = self.timeline.duration
        clock = self.timeline.advance(block)
        self._frame_count += block.frame_count
        self._tracks.advance(block)
        self._tracking.add(results, np.diff(clock, prepend=before))
        self.actions += results.actions
        self.timeline.add_mobility(results.mobility)
        for alert in results.alerts:
            self.timeline.add_alert(alert)
        self._add_rows(results, clock[block.frame])

    def _add_rows(self, results: Results, times: Floats) -> None:
        labels = np.array(results.postures.labels, object)
        ranks = self._ranks(results, labels)
        groups: dict[tuple[int, str | None, str], list[int]] = defaultdict(list)
        keys = zip(self._tracks.serials.tolist(), results.identities.people, labels, strict=True)
        for row, key in enumerate(keys):
            groups[key].append(row)
        visits = np.empty(len(times), int)
        for (track, person, label), rows in groups.items():
            body_id, first = int(results.block.body_ids[rows[0]]), float(times[rows[0]])
            new = Visit(len(self._visits), track, body_id, person, first)
            visit = self._visits.setdefault((track, person), new)
            chosen = np.array(rows)
            visits[chosen] = visit.number
            seconds = self._tracks.elapsed[chosen]
            visit.exposure.postures.update({str(label): float(seconds.sum())})
            visit.exposure.reba += np.bincount(results.risk.reba[chosen], seconds, len(visit.exposure.reba))
            visit.exposure.rula += np.bincount(results.risk.rula[chosen], seconds, len(visit.exposure.rula))
            worst = rows[ranks[chosen].argmax()]
            if ranks[worst] > getattr(visit.moments.get(label), "rank", 0):
                visit.moments[label] = _moment(results, worst, ranks[worst], times[worst])
        self._sample(results, times, visits, labels)

    def _ranks(self, results: Results, labels: Array) -> Floats:
        """The REBA score where it and the label have held for a while, else 0. A glitch never ranks."""
        reba, angles = results.risk.reba, results.angles
        steady = labels == self._tracks.previous("label", labels)
        steady &= angles.reliability[:, Angle.TRUNK_FLEXION] > _TRUSTED
        reached = (reba[:, None] >= _REBA_SCORES) & steady[:, None]
        held = np.count_nonzero(self._tracks.duration("reached", reached) > _HELD, axis=1)
        # Ties go to the higher RULA, and then to the frame that was seen best.
        tie_break = (results.risk.rula + angles.reliability.mean(axis=1)) / 10
        ranks: Floats = np.where((held == reba) & (reba > 0), reba + tie_break, 0)
        return ranks

    def _sample(self, results: Results, times: Floats, visits: Ints, labels: Array) -> None:
        ones = np.ones(len(times))
        ordinals = self._tracks.recur("ordinal", ones, ones).astype(int) - 1
        rows = self._sample_of_rows.wanted(ordinals)
        block = results.block
        points = block.points[rows]
        to_camera = block.floor[block.frame[rows], :, 3] - pelvis(points)
        front = leftward(points)[:, ::-1] * (1, -1)
        samples = np.empty(len(rows), SAMPLE)
        for name, values in {
            "time": times,
            "ordinal": ordinals,
            "track": self._tracks.serials,
            "visit": visits,
            "label": labels,
            "reba": results.risk.reba,
            "angles": results.angles.degrees,
        }.items():
            samples[name] = values[rows]
        samples["distance"], samples["facing"] = length(to_camera), dot(front, unit(to_camera[:, :2]))
        self._sample_of_rows.add(samples)

    def summary(self, name: str, synthetic: bool, with_actions: bool) -> Summary:
        samples = self._sample_of_rows.samples
        alerts = sorted(self.timeline.alerts.values(), key=lambda timed: timed.raised)
        subjects = group_by_subject(list(self._visits.values()), samples, alerts)
        return Summary(
            name=name,
            synthetic=synthetic,
            start=float(self.timeline.start),
            duration=self.timeline.duration,
            frame_count=self._frame_count,
            subjects=subjects,
            total=sum((subject.exposure for subject in subjects), Exposure()),
            samples=samples,
            alerts=alerts,
            actions=Counter(action.label for action in self.actions) if with_actions else None,
            tracking=self._tracking.result(),
            mobility=sorted(self.timeline.mobility, key=lambda timed: timed.start),
        )


def _moment(results: Results, row: int, rank: float, time: float) -> Moment:
    return Moment(
        rank=float(rank),
        time=float(time),
        label=results.postures.labels[row],
        reba=int(results.risk.reba[row]),
        rula=int(results.risk.rula[row]),
        angles=results.angles.degrees[row].copy(),  # a view would keep the whole block alive
        points=results.block.points[row].copy(),
        reliability=results.reliability.combined[row].copy(),
    )
