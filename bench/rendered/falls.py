"""One fall in a random room."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.interpolate import make_interp_spline

from bench.rendered import ragdoll
from bench.rendered.home import Home
from bench.rendered.mishaps import KINDS, NEEDS, Setup, set_up
from bench.rendered.pieces import random_piece
from bench.rendered.plan import clearance
from bench.rendered.scene import RenderedScene, TrueFall
from kinect_monitor.simulator import Figure, Film, Person
from kinect_monitor.simulator.depth.figure import flesh
from kinect_monitor.simulator.depth.rays import FAR, RayCaster
from kinect_monitor.simulator.depth.sensor import KINECT
from kinect_monitor.simulator.depth.shapes import Shape
from skeleton_core.arrays import Floats
from skeleton_core.joints import Joint

PARTLY_HIDDEN, IN_THE_OPEN = (0.25, 0.6), (0.0, 0.2)
_SIMULATED = 7.0  # seconds, after which the body keeps still
_TRUNK = [Joint.HIP_CENTER, Joint.SPINE, Joint.SHOULDER_CENTER]
_ON_THE_FLOOR = 0.28  # metres; the highest pelvis
_SCREENS = ("armchair", "sofa", "table", "low table", "desk", "chest", "box", "chair")
_CASTER = RayCaster(KINECT.resized(160, 120))


def fall_scene(
    seed: int, size: tuple[int, int] = (160, 120), rate: float = 30.0, down: float = 4.0
) -> RenderedScene:
    """Someone falls, and stays `down` for some seconds. Kinds take turns, and every third is partly hidden.

    Rooms and falls are drawn until one ends on the floor, in view. Only the seed decides the fall.
    """
    rng, kind = np.random.default_rng([seed, 1]), KINDS[seed % len(KINDS)]
    wanted, enters = IN_THE_OPEN if seed % 3 else PARTLY_HIDDEN, rng.random() < 0.5
    for home, setup in _tries(kind, enters, rate, rng):
        times, points = _played(setup, home)
        landing, person = _landing(times, points, setup.start, home), setup.actor.person
        if landing is None or not _hide(home, points, person, wanted):
            continue
        if _hidden(home, points[times.searchsorted(setup.start)], person) < PARTLY_HIDDEN[1]:
            break
    start, landing = setup.start - setup.opening, landing - setup.opening
    frames = np.arange(int((landing + down) * rate) + 1) / rate
    joints = make_interp_spline(times, points, k=1)(np.minimum(frames + setup.opening, times[-1]))
    figure = Figure(frames, joints, person)
    film = Film([figure, *home.props], frames, home.camera.floor, size, seed=seed)
    fall = TrueFall(
        0, kind, start, landing, tuple(points[-1, 0, :2].tolist()), _hidden(home, points[-1], person)
    )
    events = [(0.0, "enters" if enters else "already there"), (start, kind)]
    return RenderedScene(film, home.camera, [figure], [fall], events)


def _tries(kind: str, enters: bool, rate: float, rng: Generator) -> Iterator[tuple[Home, Setup]]:
    while True:
        home = Home(rng, rate, NEEDS.get(kind, ""))
        for _ in range(4):
            if setup := set_up(kind, home, enters):
                yield home, setup


def _played(setup: Setup, home: Home) -> tuple[Floats, Floats]:
    """Times and joints: the script's until the fall starts, and the ragdoll's from then on."""
    before = np.arange(0, setup.start - 0.01, 1 / ragdoll.RATE)
    times = np.r_[before, setup.start + np.arange(_SIMULATED * ragdoll.RATE) / ragdoll.RATE]
    points = Figure.of(setup.actor, times).points
    if setup.mishap:
        boxes = np.vstack([prop.shape(0).boxes for prop in home.props])
        points[len(before) :] = ragdoll.tumble(
            setup.actor, setup.start, boxes, setup.mishap, _SIMULATED, home.rng
        )
    return times, points


def _landing(times: Floats, points: Floats, start: float, home: Home) -> float | None:
    """When the trunk gets within 10 cm of its last height; None unless it stays on the floor, in view."""
    heights = points[:, _TRUNK, 2].mean(axis=1)
    landing = times[(times > start) & (heights < heights[-1] + 0.1)][0]
    stays_down = points[times > landing + 0.5, Joint.HIP_CENTER, 2].max(initial=0) < _ON_THE_FLOOR
    seen = home.sees(points[-1]).mean() >= 0.9 and home.sees(
        points[times.searchsorted(start), Joint.HIP_CENTER]
    )
    return float(landing) if stays_down and seen and landing < start + 4 else None


def _hide(home: Home, points: Floats, person: Person, wanted: tuple[float, float]) -> bool:
    """Whether the wanted share of the fallen body is hidden, if need be by one more piece, out of its way."""
    hidden = _hidden(home, points[-1], person)
    if hidden >= wanted[0]:
        return hidden <= wanted[1]
    for _ in range(60):
        at = points[-1, Joint.HIP_CENTER, :2] * home.rng.uniform(0.45, 0.85) + home.rng.normal(0, 0.35, 2)
        screen = random_piece(home.rng.choice(_SCREENS), home.rng).put(tuple(at), home.rng.uniform(0, 360))
        if clearance(points[::3], screen.outline[None]).min() > 0.1 and home.fits(screen):
            home.pieces.append(screen)
            if wanted[0] <= _hidden(home, points[-1], person) <= wanted[1]:
                return True
            home.pieces.pop()
    return False


def _hidden(home: Home, points: Floats, person: Person) -> float:
    body = _CASTER.draw(Shape(capsules=flesh(points, person)), home.camera.floor)
    room = np.min([_CASTER.draw(prop.shape(0), home.camera.floor) for prop in home.props], axis=0)
    return float((room < body - 0.05)[body < FAR].mean())
