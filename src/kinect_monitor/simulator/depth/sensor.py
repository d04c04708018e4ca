"""How a Kinect v1 errs. It measures the shift of a projected pattern, in eighths of a pixel."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from skeleton_core.arrays import Bools, Floats, Ints
from skeleton_core.camera import Intrinsics

KINECT = Intrinsics(640, 480, 571.3, 571.3, 319.5, 239.5)
NEAREST, FARTHEST = 0.5, 8.0  # metres

_BASELINE = 0.075  # metres from the lens to the projector
_STEPS = 348.0  # of shift at 1 m, so that depth comes in steps of 18 mm at 2.5 m
_FLICKER, _PATTERN = 0.4, 0.35  # steps of error that change with each frame, and that stay
_EDGE_JITTER = 0.9  # full-size pixels
_GRAIN = 4  # full-size pixels that share one error, since the pattern is matched in windows
_FAINTEST = 0.006  # the light from a surface, as cos(incidence) / metres², at which half of it is lost
_EDGE, _AT_EDGES = 0.25, 0.3  # metres of step at which the pattern is torn, and the share of it that is left
_BANK = 8  # frames of noise, from which each frame takes a window
_JITTERS = 7


class Sensor:
    """Turns exact depth into a reading. `expose` does what need be done only once for a still scene."""

    def __init__(self, lens: Intrinsics, noise: float, rng: Generator) -> None:
        self._lens, self._shape = lens, (lens.height, lens.width)
        scale = lens.fx / KINECT.fx

        def bank(size: int = _GRAIN) -> Floats:
            grain = max(round(size * scale), 1)
            coarse = rng.standard_normal(
                (_BANK * lens.height // grain + 1, lens.width // grain + 1), np.float32
            )
            return coarse.repeat(grain, axis=0).repeat(grain, axis=1)[:, : lens.width].ravel()

        self._flicker, self._needed = noise * _FLICKER * bank(), noise * _FAINTEST * np.exp(0.35 * bank())
        self._pattern = noise * _PATTERN * bank()[: lens.width * lens.height].reshape(self._shape) + 0.5
        self._blotches = np.exp(noise * 0.55 * bank(2 * _GRAIN)[: lens.width * lens.height]).reshape(
            self._shape
        )
        sideways = np.rint(noise * _EDGE_JITTER * scale * bank()).astype(np.int8)
        self._jitters = [self._jitter(sideways, rng) for _ in range(_JITTERS)]
        metres = _STEPS / np.arange(int(_STEPS / NEAREST) + 2).clip(1)
        self._millimetres = np.rint(1000 * metres * ((metres >= NEAREST) & (metres <= FARTHEST))).astype("u2")
        self._columns = np.arange(lens.width, dtype=np.float32)
        self._across = self._columns - lens.cx
        self._down = np.arange(lens.height, dtype=np.float32)[:, None] - lens.cy
        self._ray_length = np.sqrt(1 + (self._across / lens.fx) ** 2 + (self._down / lens.fy) ** 2)

    def expose(self, depth: Floats, dark: list[Bools]) -> tuple[Floats, Floats]:
        """Each pixel's shift, and how much of the projector's light comes back to it."""
        inverse = 1 / depth
        light = self._facing(inverse) * inverse * inverse * self._blotches
        light[1:][np.abs(depth[1:] - depth[:-1]) > _EDGE] *= _AT_EDGES
        projected = self._columns + (_BASELINE * self._lens.fx) * inverse  # the column, to the projector
        light[projected < np.maximum.accumulate(projected, axis=1)] = 0  # in the shadow of something nearer
        for pixels in dark:
            light[pixels] = 0
        return (_STEPS * inverse + self._pattern).ravel(), light.ravel()

    def read(self, shift: Floats, light: Floats, draw: int) -> NDArray[np.uint16]:
        """Millimetres, 0 where unknown. Each `draw` picks its own noise."""
        count = len(shift)
        start = draw % ((_BANK - 1) * count)
        steps = (shift + self._flicker[start : start + count]).astype(np.intp)
        reading: NDArray[np.uint16] = self._millimetres.take(steps, mode="clip")
        reading *= light > self._needed[start : start + count]
        moved, source = self._jitters[draw % _JITTERS]
        reading[moved] = reading[source]
        return reading.reshape(self._shape)

    def _jitter(self, bank: Ints, rng: Generator) -> tuple[Ints, Ints]:
        """The pixels that take a neighbour's reading, and those neighbours."""
        height, width = self._shape
        down, across = (bank[start:][: height * width] for start in rng.integers(height * width, size=2))
        moved = np.flatnonzero(down | across)
        neighbours = moved // width + down[moved], moved % width + across[moved]
        return moved, np.ravel_multi_index(neighbours, self._shape, mode="clip")

    def _facing(self, inverse: Floats) -> Floats:
        """The cosine of incidence, from inverse depth, which is linear in the pixels of a plane."""
        down, across = _slope(inverse), _slope(inverse.T).T
        ahead = inverse - across * self._across - down * self._down
        normal = np.sqrt((across * across + down * down) * self._lens.fx**2 + ahead * ahead)
        cosine: Floats = inverse / (normal * self._ray_length)
        return cosine


def _slope(image: Floats) -> Floats:
    """Down the rows, to the nearer of the two neighbours, so that an edge is not taken for a slope."""
    steps, slope = image[1:] - image[:-1], np.zeros_like(image)
    above, below = steps[:-1], steps[1:]
    slope[1:-1] = np.maximum(np.minimum(above, below), np.minimum(np.maximum(above, below), 0))
    slope[0], slope[-1] = slope[1], slope[-2]
    return slope
