"""Which track is the person who is down, among helpers, ghosts and changing ids. Lengths are metres."""

import math

from posture_reliability.alerts.falls.company import DROPOUT_SECONDS, Company, Pose
from posture_reliability.alerts.falls.episode import Episode
from posture_reliability.alerts.falls.stance import DOWN, FURNITURE, UP
from posture_reliability.alerts.falls.subject import Subject
from posture_reliability.alerts.falls.vacancy import Vacancy
from posture_reliability.alerts.observations import Legs
from posture_reliability.alerts.watch import Moment

SAME_POSE, ON_THE_SPOT, NEAR = 0.35, 0.8, 1.5
OVERLAP_SECONDS = 1.0  # for which a tracker may show one person twice
FOUND_SECONDS = 2.0  # within which a new track must be down to have been found so


class Search:
    """Follows one episode."""

    def __init__(self, episode: Episode, subject: Subject | None, company: Company) -> None:
        self.episode, self.company = episode, company
        self.subject = subject  # who is known to be the person
        self.newcomer: Subject | None = None  # who came from nowhere, and can be nobody else
        self._vacancy = Vacancy()
        self._subjects: list[Subject] = []
        self._former: set[Subject] = set()

    def update(self, moment: Moment, subjects: list[Subject], episodes: list[Episode]) -> None:
        """`subjects` are those of the moment's tracks, and `episodes` those of everyone who is down."""
        own, company, self._subjects = self.subject, self.company, subjects
        self._former = {subject for subject in subjects if subject is own or subject in self._former}
        company.update(moment, [subject for subject in subjects if subject not in self._former], self._pose)
        in_doubt = company.may_hide_someone(moment)
        if own and own.track in moment.seen:
            if own.track.step > DROPOUT_SECONDS and in_doubt and not self._is_the_person(own):
                self.subject = None
            else:
                self.newcomer, company.blackout = None, False
            return
        self.subject = own if own in subjects else None
        self.newcomer = self.newcomer if self.newcomer in subjects and not company.missing else None
        earliest = max(self.episode.seen - OVERLAP_SECONDS, moment.time - FOUND_SECONDS)
        fresh = [one for one in subjects if one.track in moment.seen and one.track.began > earliest]
        for subject in sorted(fresh, key=lambda one: math.dist(Pose.of(one.track.latest), self._pose)):
            if self._is_nearer_another(subject, episodes):
                continue
            if not (subject.has_stood or subject in company.helpers) and self._is_the_person(subject):
                self.subject, subject.standing_top = subject, self.episode.standing_top
                company.release(subject)
                return
            as_low = abs(subject.track.latest.top - self.episode.top) < SAME_POSE / 2  # as after a knock
            reach = NEAR if as_low else ON_THE_SPOT
            if subject.track.began == moment.time and not in_doubt and self._is_within(reach, subject):
                self.newcomer = (
                    self.newcomer if self.newcomer and self.newcomer.track in moment.seen else subject
                )

    @property
    def is_up(self) -> bool:
        """Whether the person has got up. Not while anyone who was found low there has yet to stand."""
        up = (self.subject and self.subject.has_recovered) or (self.newcomer and self.newcomer.is_surely_up)
        return bool(up) and not any(
            not (one.has_stood or one.has_recovered)
            and one.stance not in FURNITURE
            and self._is_within(NEAR, one)
            for one in self._subjects
        )

    def is_gone(self, moment: Moment) -> bool:
        """Whether depth shows the place empty. Not while anyone is low nearby, who may have crawled there."""
        low = any(one.stance not in UP and self._is_within(NEAR, one) for one in self._subjects)
        if self.subject or low or not moment.floor_known:
            self._vacancy = Vacancy()
            return False
        bare = moment.silhouettes.bare_floor
        return bare is not None and self._vacancy.is_proven(moment.time, self.episode.place, bare)

    @property
    def _pose(self) -> Pose:
        return Pose(*self.episode.place, self.episode.top)

    def _is_the_person(self, subject: Subject) -> bool:
        """Whether a body is as the person was left, or on the floor nearby, and less like anyone missing."""
        now = subject.track.latest
        # Legs tell a helper who crouches from someone who is down, even after a knock to the camera.
        return not self.company.is_more_like_another(Pose.of(now), self._pose) and (
            math.dist(Pose.of(now), self._pose) < SAME_POSE
            or (subject.stance in DOWN and now.legs is not Legs.FOLDED and self._is_within(NEAR, subject))
            or (now.legs is Legs.LEVEL and self._is_within(2 * SAME_POSE, subject))
        )

    def _is_nearer_another(self, subject: Subject, episodes: list[Episode]) -> bool:
        place = subject.track.latest.place
        return any(math.dist(place, one.place) < math.dist(place, self.episode.place) for one in episodes)

    def _is_within(self, distance: float, subject: Subject) -> bool:
        return math.dist(subject.track.latest.place, self.episode.place) < distance
