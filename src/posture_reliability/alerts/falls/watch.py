"""Raises `fall` and `lying`, and clears them only on evidence that the person is up or gone."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

from posture_reliability.alerts.falls.descent import LEAST_DROP, Sample
from posture_reliability.alerts.falls.episode import ON_THE_SPOT, UNKNOWN_COMPANY, Episode
from posture_reliability.alerts.falls.stance import DOWN, Stance
from posture_reliability.alerts.falls.subject import LONGEST_STEP, Subject
from posture_reliability.alerts.ledger import Ledger, spoken
from posture_reliability.alerts.settings import AlertSettings
from posture_reliability.alerts.tracks import Track
from posture_reliability.alerts.watch import Moment, Watch
from skeleton_core.alert_kinds import AlertKind, Reason

LOST_SECONDS = 0.6  # for which someone who was falling must stay away
SETTLING_SECONDS = 1.0  # for which someone who did not fall must be seen down, or off the floor again
BLACKOUT_SECONDS = 2.0  # without sight, in which a helper could have come
EMPTY_SECONDS = 5.0


@dataclass(eq=False)
class _Case:
    episode: Episode
    subject: Subject | None  # who is known to be the person
    newcomer: Subject | None = None  # who may be
    empty_since: float | None = None


class FallWatch(Watch):
    """Keeps an episode for everyone who is down."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._subjects: dict[Track, Subject] = {}
        self._cases: list[_Case] = []

    def save(self) -> list[dict[str, Any]]:
        return [asdict(case.episode) for case in self._cases]

    def restore(self, saved: list[dict[str, Any]]) -> None:
        self._cases = [_Case(replace(Episode(**fields), company=UNKNOWN_COMPANY), None) for fields in saved]

    def update(self, moment: Moment, settings: AlertSettings) -> None:
        for track in moment.seen:
            subject = self._subjects.get(track) or self._subjects.setdefault(track, Subject(track))
            if moment.floor_moved:
                subject.descent.trail.clear()
            subject.see(moment.floor_known, settings)
        for case in self._cases:
            self._identify(case, moment)
        for track, subject in list(self._subjects.items()):
            if track in moment.seen:
                self._judge(subject, moment, settings)
            elif moment.time - track.seen > LOST_SECONDS:
                self._judge_lost(subject, moment)
            if track not in moment.tracks:
                del self._subjects[track]
        for case in self._cases[:]:
            if reason := self._reason_to_end(case, moment):
                self._cases.remove(case)
                for alert_id in case.episode.alerts:
                    self.ledger.clear(alert_id, reason)
            else:
                self._go_on(case, moment, settings)

    def _identify(self, case: _Case, moment: Moment) -> None:
        """Decide which track, if any, is the person of an episode."""
        episode, own = case.episode, case.subject and case.subject.track
        others = sum(track.is_established and track is not own for track in moment.seen)
        if own and own in moment.seen:
            assert case.subject
            # After a dropout, a helper who has gone missing may be the one who is there now.
            if own.step > LOST_SECONDS / 2 and others < episode.company and case.subject.stance not in DOWN:
                case.subject = None
            elif episode.company == UNKNOWN_COMPANY and case.subject.stance in DOWN:
                episode.company = others
        else:
            for subject in (self._subjects[track] for track in moment.seen):
                if episode.is_found_in(subject) and subject.stance in DOWN:
                    case.subject, case.newcomer = subject, None
                    subject.standing_top = episode.standing_top
                elif subject.track.began == moment.time and episode.may_have_got_up_as(subject, others):
                    case.newcomer = subject
        blackout = moment.silence > BLACKOUT_SECONDS or moment.silhouettes.blindness
        episode.company = UNKNOWN_COMPANY if blackout else max(episode.company, others)
        if case.subject and case.subject.track not in moment.tracks:
            case.subject = None
        if case.newcomer and (case.newcomer.track not in moment.tracks or own in moment.seen):
            case.newcomer = None

    def _judge(self, subject: Subject, moment: Moment, settings: AlertSettings) -> None:
        if subject.stance is None:
            return
        if start := subject.descent.landed(settings.fall_speed, moment.floor_known):
            self._raise_fall(subject, start, moment, "has fallen.")
        elif subject.stance in DOWN and moment.floor_known:
            self._episode_of(subject)

    def _judge_lost(self, subject: Subject, moment: Moment) -> None:
        if start := subject.descent.was_falling():
            self._raise_fall(subject, start, moment, "was falling when the camera lost them.")
        subject.descent.trail.clear()

    def _episode_of(self, subject: Subject) -> Episode:
        for case in self._cases:
            if case.subject is subject:
                return case.episode
        now, time = subject.track.latest, subject.track.seen
        episode = Episode(now.body_id, now.place, time, time, subject.standing_top)
        self._cases.append(_Case(episode, subject))
        return episode

    def _raise_fall(self, subject: Subject, start: Sample, moment: Moment, text: str) -> None:
        if any(_carries_on(track, start) for track in moment.tracks):
            return
        lasted = moment.time - start.time
        episode, track = self._episode_of(subject), subject.track
        details = track.latest.body_id, track.person, track.latest.place
        episode.falls = [
            *filter(self.ledger.holds, episode.falls),
            self.ledger.raise_alert(AlertKind.FALL, lasted, text, *details),
        ]
        if episode.lying and not self.ledger.holds(episode.lying):  # acknowledged, but that was the last fall
            episode.lying, episode.wait, episode.since = None, 0.0, track.seen
        subject.fell()

    def _reason_to_end(self, case: _Case, moment: Moment) -> Reason | None:
        episode, subject = case.episode, case.subject
        if (subject and subject.has_recovered) or (case.newcomer and case.newcomer.is_surely_up):
            return Reason.RECOVERED
        if not episode.alerts:
            got_off = subject and subject.seconds_off_the_floor > SETTLING_SECONDS
            if got_off or (subject is None and episode.seen_down < SETTLING_SECONDS):
                return Reason.ENDED
        if bare := moment.silhouettes.bare_floor:
            in_view = subject and moment.time - subject.track.seen < LOST_SECONDS
            if in_view or not moment.floor_known or not episode.is_empty(bare):
                case.empty_since = None
            elif case.empty_since is None:
                case.empty_since = moment.time
            elif moment.time - case.empty_since >= EMPTY_SECONDS:
                return Reason.GONE
        return None

    def _go_on(self, case: _Case, moment: Moment, settings: AlertSettings) -> None:
        episode, subject = case.episode, case.subject
        person, rising = None, False
        if subject and subject.track in moment.seen:
            now, person = subject.track.latest, subject.track.person
            episode.body_id, episode.place, episode.seen, episode.reminders = (
                now.body_id,
                now.place,
                moment.time,
                0,
            )
            if subject.stance in DOWN:
                episode.sitting = subject.stance is Stance.SITTING_ON_THE_FLOOR
                episode.seen_down += min(subject.track.step, LONGEST_STEP)
            rising = subject.recovery > 0 if episode.alerts else subject.stance not in (*DOWN, None)
            for alert_id in episode.alerts:
                self.ledger.follow(alert_id, person, now.place)
        patient = episode.sitting and not episode.falls
        episode.wait += moment.step / (settings.floor_sitting_seconds if patient else settings.lying_seconds)
        lasted, unseen = moment.time - episode.since, moment.time - episode.seen
        settled = episode.falls or episode.seen_down >= SETTLING_SECONDS
        if episode.wait >= 1 and settled and not (episode.lying or rising):
            text = f"has been on the floor for {spoken(lasted)}."
            episode.lying = self.ledger.raise_alert(
                AlertKind.LYING, lasted, text, episode.body_id, person, episode.place
            )
        if (reminders := int(unseen / settings.unseen_seconds)) > episode.reminders:
            episode.reminders = reminders
            for alert_id in episode.alerts:
                self.ledger.repeat(alert_id, f"Not seen for {spoken(unseen)}, and not seen getting up.")


def _carries_on(track: Track, start: Sample) -> bool:
    """Whether a new track goes on from where a fall seemed to begin, so that only the tracker fell."""
    return (
        track.began > start.time
        and math.dist(track.first.place, start.seen.place) < ON_THE_SPOT
        and min(track.first.top, track.latest.top) > start.seen.top - LEAST_DROP
    )
