"""The colour and depth terms (Eq 7-9): a well-tracked joint looks the same from frame to frame."""

from typing import NamedTuple

import numpy as np

from posture_reliability.reliability.patches import SIDE, color_features, depth_features
from skeleton_core.arrays import Array, Bools, Floats
from skeleton_core.block import Block
from skeleton_core.camera import Images, Intrinsics
from skeleton_core.geometry import dot
from skeleton_core.results import Term
from skeleton_core.tracks import Tracks

HALF_TRUST = 0.35  # the squared distance between features that scores 0.5; for colour, a cosine of 0.825
STALE = 0.5  # seconds without images after which any joint may look quite different
GOOD_BONES = 0.9  # a joint whose bones score this well may change its appearance, as a turning hand does
FOCAL_WIDTHS = 0.85  # a depth camera's usual focal length in image widths, for images that have no rig
NEAREST = 0.1  # metres
_NO_RIG = None, None, (0.0, 0.0, 0.0)


class _Template(NamedTuple):
    times: Floats  # (J,)
    features: Floats  # (2, J, features) the last two, since one may have been a little off


class Appearance:
    """Remembers how each body's joints looked when they were last trusted."""

    def __init__(self) -> None:
        self._templates: dict[tuple[int, Term], _Template] = {}

    def score(self, block: Block, tracks: Tracks, terms: Floats, memory: float) -> None:
        """Fill in both terms wherever there is an image, and an earlier one to compare it with."""
        for row, serial in enumerate(tracks.serials.tolist()):
            images = block.images[block.frame[row]] if block.images else Images()
            rig, time, positions = images.rig, float(block.row_times[row]), block.positions[row]
            color_lens, depth_lens, shift = (rig.color, rig.depth, rig.depth_to_color) if rig else _NO_RIG
            good_bones = terms[row, :, Term.KINEMATICS] > GOOD_BONES
            for term, image, lens, given, points in (
                (Term.COLOR, images.color, color_lens, block.color_pixels, positions + shift),
                (Term.DEPTH, images.depth, depth_lens, block.depth_pixels, positions),
            ):
                if image is not None:
                    features, floating = _describe(image, lens, points, None if given is None else given[row])
                    scores = self._compare((serial, term), time, features, good_bones, memory)
                    scores[floating] = 0
                    terms[row, :, term] = scores
        alive = tracks.alive
        self._templates = {key: template for key, template in self._templates.items() if key[0] in alive}

    def _compare(
        self, key: tuple[int, Term], time: float, features: Floats, good_bones: Bools, memory: float
    ) -> Floats:
        template = self._templates.get(key)
        if template is None:
            template = self._templates[key] = _Template(
                np.full(len(features), -np.inf), np.stack([features] * 2)
            )
        age, change = time - template.times, features - template.features
        scores: Floats = 1 / (1 + (np.fmin(*dot(change, change)) / HALF_TRUST) ** 4)  # Eq 8 and 9
        scores[(age > memory) | (age.min() > STALE)] = np.nan
        # A poor match does not update the template, so a joint that stays misplaced stays doubted.
        updated = (good_bones | ~(scores < 0.5)) & ~np.isnan(features[:, 0])
        template.times[updated] = time
        template.features[:, updated] = features[updated], template.features[0, updated]
        return scores


def _describe(
    image: Array, lens: Intrinsics | None, points: Floats, pixels: Floats | None
) -> tuple[Floats, Bools]:
    """Each joint's features, NaN if its patch is off the image, and whether it floats in the air."""
    height, width = image.shape[:2]
    lens = lens and lens.resized(width, height)
    if pixels is None:
        pixels = lens.project(points) if lens else np.full((len(points), 2), np.nan)
    distances = np.fmax(points[:, 2], NEAREST)
    scales = (lens.fx if lens else FOCAL_WIDTHS * width) / distances
    beyond = np.maximum(-pixels, pixels - (width, height)).max(axis=1)
    inside = (beyond < scales * SIDE / 2) & (distances > NEAREST)
    pixels = np.where(inside[:, None], pixels, 0)
    if image.ndim == 3:
        features, floating = color_features(image, pixels, scales), np.zeros_like(inside)
    else:
        features, floating = depth_features(image, pixels, scales, distances)
    features[~inside] = np.nan
    return features, floating & inside
