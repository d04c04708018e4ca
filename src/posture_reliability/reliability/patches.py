"""Describes the images round each joint (Eq 7). Only frames with images import this module, and OpenCV."""

import cv2
import numpy as np

from skeleton_core.arrays import Array, Bools, Floats

SIDE = 0.36  # metres that a patch covers, at any distance
DEPTH_RANGE = 0.3  # metres before and behind the joint in which depth is told apart
MIN_FLOATING_GAP = 0.1  # metres; a joint this far in front of everything near it is on no body
_SAMPLES, _CELLS, _BINS = 14, 3, 8
_INNER = _SAMPLES - 2  # the samples that have a gradient

_GRID = np.stack(np.meshgrid(*[np.linspace(-SIDE / 2, SIDE / 2, _SAMPLES, dtype=np.float32)] * 2), axis=-1)
_STRIPS = np.eye(_CELLS, dtype=np.float32).repeat(_INNER // _CELLS, axis=1) * (_CELLS / _INNER)
_CELL_MEANS = np.kron(_STRIPS, _STRIPS)  # (cells, inner samples)
# From a gradient's x, y and length to its share in each bin: a cosine that fades out within 53 degrees.
_TURNS = np.arange(_BINS) * 2 * np.pi / _BINS
_TO_BINS = np.array([np.cos(_TURNS), np.sin(_TURNS), np.full(_BINS, -0.6)], np.float32)
_GREY = np.full(3, 1 / 3, np.float32)


def color_features(color: Array, pixels: Floats, scales: Floats) -> Floats:
    """(K, features) for K joints at `pixels`, where a metre spans `scales` pixels."""
    return _gradient_histograms(_cut(color, pixels, scales, cv2.INTER_LINEAR) @ _GREY, noise=0.02)


def depth_features(depth: Array, pixels: Floats, scales: Floats, distances: Floats) -> tuple[Floats, Bools]:
    """The same for depth, and whether each joint floats in the air."""
    millimetres = _cut(depth, pixels, scales, cv2.INTER_NEAREST)
    behind = millimetres * np.float32(0.001) - distances[:, None, None]
    floating = behind[:, 4:-4, 4:-4].min(axis=(1, 2)) > MIN_FLOATING_GAP
    behind[millimetres == 0] = DEPTH_RANGE  # mostly background that is out of range
    behind = np.minimum(np.maximum(behind, -DEPTH_RANGE), DEPTH_RANGE)
    # Gradients cannot see a joint move along the line of sight; the depths of the cells can.
    cells = behind[:, 1:-1, 1:-1].reshape(len(pixels), -1) @ _CELL_MEANS.T / (DEPTH_RANGE * _CELLS)
    return np.hstack([_gradient_histograms(behind, noise=1e-4) * 0.7, cells]), floating


def _cut(image: Array, pixels: Floats, scales: Floats, interpolation: int) -> Floats:
    places = (pixels[:, None] + scales[:, None, None] * _GRID.reshape(-1, 2)).astype(np.float32, copy=False)
    patches = cv2.remap(image, places, None, interpolation)
    return patches.reshape(len(pixels), _SAMPLES, _SAMPLES, *image.shape[2:]).astype(np.float32)


def _gradient_histograms(patches: Floats, noise: float) -> Floats:
    """Unit vectors of the roots of each cell's histogram; gradients as weak as `noise` have no direction."""
    gradients = np.empty((3, len(patches), _INNER, _INNER), np.float32)
    across = np.subtract(patches[:, 1:-1, 2:], patches[:, 1:-1, :-2], out=gradients[0])
    down = np.subtract(patches[:, 2:, 1:-1], patches[:, :-2, 1:-1], out=gradients[1])
    np.sqrt(across * across + down * down, out=gradients[2])
    shares = np.maximum(gradients.reshape(3, -1).T @ _TO_BINS, 0).reshape(len(patches), -1, _BINS)
    histograms = (_CELL_MEANS @ shares).reshape(len(patches), -1) + noise
    roots: Floats = np.sqrt(histograms / histograms.sum(axis=1, keepdims=True))
    return roots
