"""Shares each frame's foreground out among the people and things that are followed."""

from collections.abc import Iterator

import numpy as np

from kinect_bridge.silhouettes.background import STILL_SECONDS, Background
from kinect_bridge.silhouettes.blobs import LEAST_PIXELS, Blob, find_blobs, joined, squared_distances
from kinect_bridge.silhouettes.personhood import UPRIGHT
from kinect_bridge.silhouettes.track import Track
from kinect_bridge.silhouettes.view import View, tolerance

REACH, SPEED, MOST_REACH = 0.25, 2.0, 0.8  # metres, metres a second, metres
LIMB_GAP = 0.45  # metres between pieces of one body
COMPANY, APART = 0.5, 0.8  # metres
STILL_SHARE = 0.75
STIRRED, LEFT = 0.15, 0.5  # shares of a resting body's pixels
SUDDEN_DROP = 0.4  # metres
GIRTH = 0.45  # metres from the axis of an upright body
MEMORY, MEMORY_WHEN_LOW = 1.0, 120.0  # seconds out of sight


class Follower:
    """Someone who is still keeps their pixels, whatever goes on around them; the rest go by nearness."""

    def __init__(self, view: View, ids: Iterator[int]) -> None:
        self.background = Background(view)
        self.tracks: list[Track] = []
        self._ids = ids

    @property
    def people(self) -> list[Track]:
        return [track for track in self.tracks if track.is_person]

    def adopt(self, person: Track, blob: Blob) -> None:
        """Follow someone who was already there when the background was learnt."""
        self.background.take_out(blob.view, blob.pixels)
        person.move_to(blob)
        person.rest = blob
        self.tracks.append(person)

    def follow(self, view: View) -> None:
        foreground = self.background.foreground(view)
        for person in self.people:
            if person.rest and self._stays_at_rest(person, person.rest, view):
                foreground[person.blob.pixels] = False
        blobs = find_blobs(view, foreground)
        blobs = self._follow_people(blobs)
        self._follow_things(blobs)
        self.tracks = [track for track in self.tracks if view.time - track.seen <= _memory(track)]

    def _stays_at_rest(self, person: Track, rest: Blob, view: View) -> bool:
        further = (view.depth[rest.pixels] - rest.optical[2]) / tolerance(rest.optical[2])
        left, covered = np.count_nonzero(further > 1), np.count_nonzero(further < -1)
        if left + covered > STIRRED * len(further) and (
            left > LEFT * (len(further) - covered) + LEAST_PIXELS or not self._has_company(person, rest)
        ):
            person.rest = None
            return False
        shown = rest.pixels[np.abs(further) <= 1]
        if len(shown) >= LEAST_PIXELS:
            person.move_to(Blob(view, shown))
            person.merged = person.blob.top < rest.top - SUDDEN_DROP / 2
        return True

    def _has_company(self, person: Track, rest: Blob) -> bool:
        """Whether somebody else is next to them, or in front."""
        return any(
            rest.gaps_to(other.blob.sample).min() < COMPANY or np.isin(rest.pixels, other.blob.pixels).any()
            for other in self.tracks
            if other is not person and (other.stranger or other.is_person)
        )

    def _follow_people(self, blobs: list[Blob]) -> list[Blob]:
        """Returns the blobs that are nobody's."""
        claims: dict[Blob, list[Track]] = {}
        for person in self.people:
            fits = [] if person.rest else [self._fit(person, blob) for blob in blobs]
            if any(fits):
                claims.setdefault(blobs[fits.index(max(fits))], []).append(person)
        free = [blob for blob in blobs if blob not in claims]
        for blob, people in claims.items():
            if len(people) > 1:
                _share(blob, people)
            else:
                self._settle(people[0], joined([blob, *self._take_limbs(free, blob, people[0].blob)]))
        for person in self.people:
            if free and person.rest and person.seen == free[0].view.time:
                limbs = self._take_limbs(free, person.blob)
                if sum(limb.area for limb in limbs) > 2 * STIRRED * person.rest.area:
                    person.rest = None
                    person.move_to(joined([person.blob, *limbs]))
        return free

    def _take_limbs(self, free: list[Blob], *body: Blob) -> list[Blob]:
        """Remove from `free` the pieces that a shadow, or something in front, has cut off from a body."""
        if not free:
            return []
        points = np.hstack([blob.sample for blob in body])
        limbs = [
            blob for blob in free if blob.gaps_to(points).min() < LIMB_GAP and not self._is_a_stranger(blob)
        ]
        free[:] = [blob for blob in free if blob not in limbs]
        return limbs

    def _fit(self, person: Track, blob: Blob) -> float:
        """Of the pieces that a person comes apart into, they are the large, tall and moving one."""
        near = _nearness(person, blob)
        if not near:
            return 0.0
        still = self._still_share(blob)
        changed = blob.top < person.blob.top - SUDDEN_DROP or blob.view.time - person.seen > MEMORY
        if changed and (still > STILL_SHARE or self._is_a_stranger(blob)):
            return 0.0
        return near * blob.area * (1.5 - still) * (0.5 + max(blob.top, 0))

    def _is_a_stranger(self, blob: Blob) -> bool:
        return any(t.stranger and not t.is_person and _nearness(t, blob) > 0.5 for t in self.tracks)

    def _still_share(self, blob: Blob) -> float:
        still = self.background.still_for(blob.view, blob.pixels) >= STILL_SECONDS
        return np.count_nonzero(still) / len(still)

    def _settle(self, person: Track, blob: Blob) -> None:
        still = self.background.still_for(blob.view, blob.pixels) >= STILL_SECONDS
        if blob.top > UPRIGHT and np.count_nonzero(still) >= LEAST_PIXELS:
            # What stays still beside someone upright is a chair or a door that they have moved.
            head = blob.points[:2, blob.points[2] >= blob.top].mean(axis=1, keepdims=True)
            beside = still & (np.hypot(*(blob.points[:2] - head)) > GIRTH)
            if blob.top > UPRIGHT + 0.25 and 0 < np.count_nonzero(beside) <= len(still) - LEAST_PIXELS:
                self.background.take_in(blob.view, blob.pixels[beside])
                blob, still = Blob(blob.view, blob.pixels[~beside]), still[~beside]
        person.move_to(blob)
        person.merged = False
        if np.count_nonzero(still) > STILL_SHARE * len(still):
            person.rest = blob

    def _follow_things(self, blobs: list[Blob]) -> None:
        things = [track for track in self.tracks if not track.is_person]
        while blobs:
            largest = blobs.pop(0)
            blob = joined([largest, *self._take_limbs(blobs, largest)])
            alone = all(blob.gaps_to(person.blob.sample).min() > APART for person in self.people)
            fits = [_nearness(thing, blob) * thing.blob.area for thing in things]
            if any(fits):
                thing = things.pop(fits.index(max(fits)))
                thing.move_to(blob)
                thing.stranger |= alone and thing.personhood.travelled > APART
            else:
                self.tracks.append(Track(next(self._ids), blob, alone))


def _nearness(track: Track, blob: Blob) -> float:
    """From 1 if all of the blob is where the track last was, to 0 if it is all out of reach."""
    reach = min(REACH + SPEED * (blob.view.time - track.seen), MOST_REACH)
    gaps = blob.gaps_to(track.blob.sample)
    return float(np.maximum(1 - gaps / reach, 0).sum()) / len(gaps)


def _share(blob: Blob, people: list[Track]) -> None:
    """Give each pixel to whoever was nearest."""
    gaps = [squared_distances(blob.optical, person.blob.sample).min(axis=1) for person in people]
    owners = np.argmin(gaps, axis=0)
    for index, person in enumerate(people):
        pixels = blob.pixels[owners == index]
        if len(pixels) >= LEAST_PIXELS:
            person.move_to(Blob(blob.view, pixels))
            person.merged = True


def _memory(track: Track) -> float:
    if not track.is_person:
        return MEMORY / 2
    return MEMORY_WHEN_LOW if track.rest or track.top < UPRIGHT else MEMORY
