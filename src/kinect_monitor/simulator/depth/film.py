"""Depth images of a scene, drawn when they are asked for."""

from collections.abc import Iterator, Sequence

import numpy as np

from kinect_monitor.simulator.depth.figure import Figure
from kinect_monitor.simulator.depth.furniture import room
from kinect_monitor.simulator.depth.rays import FAR, RayCaster
from kinect_monitor.simulator.depth.sensor import KINECT, Sensor
from kinect_monitor.simulator.depth.shapes import NOTHING, Shape, Thing
from kinect_monitor.simulator.scene import Scene
from skeleton_core.arrays import Floats, Ints
from skeleton_core.camera import Images, Rig


class Film:
    """`film[frame]` is what a Kinect sees at night: depth, and a black colour image.

    `floor` is the true (3, 4) map from optical axes to the floor frame, or (F, 3, 4) if the camera moves.
    `noise` is 1 for a Kinect; at 0 only its steps, range and shadows are left. Frames are quickest in order.
    """

    def __init__(
        self,
        things: Sequence[Thing],
        times: Floats,
        floor: Floats,
        size: tuple[int, int] = (160, 120),
        noise: float = 1.0,
        seed: int = 0,
    ) -> None:
        self.things, self.times = things, times
        self.floor = np.broadcast_to(floor, (len(times), 3, 4))
        self.lens = KINECT.resized(*size)
        rng = np.random.default_rng(seed)
        self._caster, self._sensor = RayCaster(self.lens), Sensor(self.lens, noise, rng)
        self._draws = rng.integers(2**31, size=len(times))
        self._black = np.zeros((size[1], size[0], 3), np.uint8)
        self._black.flags.writeable = False
        self._rig = Rig(self.lens, self.lens)
        # Each thing is drawn alone, and again only once it or the camera has moved.
        self._viewpoint = b""
        self._shapes: list[Shape] = [NOTHING] * len(things)
        self._layers = np.full((len(things), size[1], size[0]), FAR, np.float32)
        self._exposure: tuple[Floats, Floats] | None = None

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Images]:
        return (self[frame] for frame in range(len(self)))

    def __getitem__(self, frame: int) -> Images:
        layers = self._draw(frame)
        if self._exposure is None:
            depth = layers.min(axis=0)
            dark = [layer == depth for layer, shape in zip(layers, self._shapes, strict=True) if shape.dark]
            self._exposure = self._sensor.expose(depth, dark)
        return Images(self._black, self._sensor.read(*self._exposure, int(self._draws[frame])), self._rig)

    def true_depth(self, frame: int) -> Floats:
        """(H, W) exact metres."""
        depth: Floats = self._draw(frame).min(axis=0)
        return depth

    def owners(self, frame: int) -> Ints:
        """(H, W) the index of the thing that each pixel shows, or -1."""
        layers = self._draw(frame)
        return np.where(layers.min(axis=0) < FAR, layers.argmin(axis=0), -1)

    def hidden_share(self, frame: int, thing: int) -> float:
        """How much of a thing's outline in the image is behind other things; 1 if it is out of view."""
        seen = np.count_nonzero(self.owners(frame) == thing)
        return float(1 - seen / max(int(np.count_nonzero(self._layers[thing] < FAR)), 1))

    def _draw(self, frame: int) -> Floats:
        time, floor = float(self.times[frame]), self.floor[frame]
        camera_moved = floor.tobytes() != self._viewpoint
        self._viewpoint = floor.tobytes()
        for index, thing in enumerate(self.things):
            shape = thing.shape(time)
            if camera_moved or shape is not self._shapes[index]:
                self._shapes[index], self._layers[index] = shape, self._caster.draw(shape, floor)
                self._exposure = None
        return self._layers


def render(
    scene: Scene,
    things: Sequence[Thing] | None = None,
    size: tuple[int, int] = (160, 120),
    noise: float = 1.0,
    seed: int = 0,
) -> Film:
    """A scene's frames, among the given things or in a bare room. The film's first things are the actors."""
    times, figures = scene.block.times, []
    for index, actor in enumerate(scene.cast):
        points, rows = Figure.of(actor, times).points, scene.actors == index
        points[scene.block.frame[rows]] = scene.points[rows]
        figures.append(Figure(times, points, actor.person))
    return Film(
        [*figures, *([room()] if things is None else things)], times, scene.camera.floor, size, noise, seed
    )
