"""The blobs of a film, as a poor sensor would show them, and what each really is."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from kinect_bridge.silhouettes.background import Background
from kinect_bridge.silhouettes.blobs import STANDING, find_blobs, joined
from kinect_bridge.silhouettes.measures import measures
from kinect_bridge.silhouettes.view import View
from kinect_monitor.simulator import Blanket, Dog, Film, Prop
from skeleton_core.arrays import Floats, Ints

RESTART = 40  # frames, after which whatever is in view is taken for the room
BODY, PART, PET, THING = range(4)  # a part lacks the top of its body
MISSING_TOP = 0.45  # metres under the highest joint
NEIGHBOURS = 0.45  # metres


def examples(film: Film, rng: Generator) -> Iterator[tuple[Floats, int]]:
    """The film's first thing is its only person."""
    person = film.things[0]
    pets = [index for index, thing in enumerate(film.things) if isinstance(thing, Dog)]
    covers = [index for index, thing in enumerate(film.things) if isinstance(thing, Blanket)]
    for frame, (view, owners) in enumerate(_spoilt(film, rng)):
        if frame % RESTART == 0:
            background = Background(view)
        blobs = find_blobs(view, background.foreground(view))
        background.fade(view, np.flatnonzero(owners == 0))
        if len(blobs) > 1:
            near = [blob for blob in blobs[1:] if blob.gaps_to(blobs[0].sample).min() < NEIGHBOURS]
            blobs += [joined([blobs[0], *near])] if near else []
        for blob in blobs:
            if (background.still_share(blob) > 0.8 or blob.top > STANDING) and rng.random() > 0.3:
                continue
            own = owners[blob.pixels]
            human, top = np.mean(own == 0), person.points[person.frame_at(view.time), :, 2].max()
            if human > 0.4:
                yield measures(blob), BODY if blob.height(1) > top - MISSING_TOP else PART
            elif human < 0.05 and not np.isin(own, covers).any():
                yield measures(blob), PET if np.isin(own, pets).mean() > 0.5 else THING


def _spoilt(film: Film, rng: Generator) -> Iterator[tuple[View, Ints]]:
    """With a floor that is a little wrong, folds in what moves, and patches that give no depth."""
    pose = film.floor[0].copy()
    pose[:, :3] = pose[:, :3] @ cv2.Rodrigues(rng.normal(0, 0.004, 3))[0]
    pose[2, 3] += rng.normal(-0.01, 0.015)
    folds, dark = rng.uniform(0, 35), rng.uniform(1, 3.5)  # millimetres, and deviations
    rigid = np.array([isinstance(thing, Prop) for thing in film.things] + [True])
    for frame, time in enumerate(film.times.tolist()):
        depth, owners = film[frame].depth, film.owners(frame)
        soft = ~rigid[owners]
        depth = np.where(soft & (depth > 0), depth + folds * _blotches(depth.shape, rng), depth)
        depth[soft & (_blotches(depth.shape, rng) > dark)] = 0
        yield View.of(time, depth.astype(np.uint16), film.lens, pose, True), owners.ravel()


def _blotches(shape: tuple[int, ...], rng: Generator) -> Floats:
    return cv2.resize(rng.standard_normal((shape[0] // 5, shape[1] // 5), np.float32), shape[::-1])
