"""The RGB-D body tracker: follows known people from frame to frame, and now and then searches for others."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kinect_bridge.tracker.landmarks import Region
from kinect_bridge.tracker.lifting import Body, lift
from kinect_bridge.tracker.mask import PeopleMask
from kinect_bridge.tracker.networks import Detector, Landmarker
from kinect_bridge.tracker.people import People, Person, is_among
from kinect_bridge.tracker.search import Search
from kinect_bridge.tracker.settings import TrackerSettings
from kinect_bridge.tracker.weights import fetch_weights
from skeleton_core.arrays import Array
from skeleton_core.block import Block
from skeleton_core.camera import Images, Rig
from skeleton_core.joints import JOINT_COUNT

IN_FRONT = 0.3  # metres by which one person must be nearer to hide another
LENIENT = 0.2  # the share of `min_score` that holds on to a known person whom nobody hides


class _Frame(NamedTuple):
    color: Array
    depth: Array
    rig: Rig


class BodyTracker:
    """Turns one camera's colour and depth images into skeletons with lasting ids."""

    def __init__(self, settings: TrackerSettings | None = None) -> None:
        self.settings = settings or TrackerSettings()
        weights = fetch_weights(self.settings.weights)
        self._detector = Detector(weights)
        self._landmarker = Landmarker(weights, self.settings.precision)
        self._people = People()
        self._search = Search()

    def track(self, time: float, images: Images) -> Block:
        """The bodies in one frame; none unless it has both images and a rig of their sizes."""
        people, rig = [], images.rig
        if images.color is not None and images.depth is not None and rig is not None:
            people = self._find(time, _Frame(images.color, images.depth, rig))
        block = Block.create(
            [time],
            [person.body.positions for person in people],
            frame=[0] * len(people),
            body_ids=[person.id for person in people],
            confidence=[person.body.confidence for person in people],
        )
        color_pixels = depth_pixels = np.empty((0, JOINT_COUNT, 2), np.float32)
        if people and rig:
            color_pixels = rig.color.project(block.positions + rig.depth_to_color).astype(np.float32)
            depth_pixels = rig.depth.project(block.positions).astype(np.float32)
        return replace(block, color_pixels=color_pixels, depth_pixels=depth_pixels, images=[images])

    def _find(self, time: float, frame: _Frame) -> list[Person]:
        settings = self.settings
        recent = self._people.recent(time)[: settings.max_people]
        followed = self._follow(time, frame, recent)
        room, lost = settings.max_people - len(followed), len(followed) < len(recent)
        search = room > 0 and self._search.due(
            time, frame.depth, frame.rig.depth, followed, lost, settings.search_period
        )
        return self._people.update(time, followed, self._detect(frame, followed, room) if search else [])

    def _follow(self, time: float, frame: _Frame, people: list[Person]) -> list[Body]:
        bodies: list[Body] = []
        for person in people:
            distance = float(person.expected(time)[2])
            nearer = [body for body in bodies if body.centre[2] < distance - IN_FRONT]
            mask = PeopleMask(nearer, frame.color, frame.rig)
            strictness = 1 if nearer else LENIENT
            body = self._estimate(frame, mask, person.region(time, frame.rig.color), distance, strictness)
            if body and not is_among(body, bodies):
                bodies.append(body)
        return bodies

    def _detect(self, frame: _Frame, known: list[Body], room: int) -> list[Body]:
        bodies: list[Body] = []
        mask = PeopleMask(known, frame.color, frame.rig)
        for region in self._detector(mask.picture, self.settings.min_score)[:room]:
            # Both networks can take feet for a face, so a head-down person is tried both ways up.
            turns = (0, math.pi) if region.head_down else (0,)
            tries = [self._refine(frame, mask, region._replace(angle=region.angle + turn)) for turn in turns]
            body = max(filter(None, tries), key=lambda body: body.confidence.sum(), default=None)
            if body and not is_among(body, known + bodies):
                bodies.append(body)
        return bodies

    def _refine(self, frame: _Frame, mask: PeopleMask, region: Region) -> Body | None:
        """The detector's region is rough, so a first estimate serves only to correct it."""
        rough = self._estimate(frame, mask, region, None, 1)
        return rough and self._estimate(frame, mask, rough.region, float(rough.centre[2]), 1)

    def _estimate(
        self, frame: _Frame, mask: PeopleMask, region: Region, distance: float | None, strictness: float
    ) -> Body | None:
        if mask.hides(region.chest):
            return None
        landmarks = mask.occlude(self._landmarker(mask.picture, region))
        sure = landmarks.score >= self.settings.min_score * strictness
        return lift(landmarks, frame.depth, frame.rig, distance) if sure else None
