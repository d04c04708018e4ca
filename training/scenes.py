"""Short rendered scenes that are crowded with whatever is hard to tell from a person."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from bench.rendered import activities, bystanders, fall_scene
from bench.rendered.home import Home
from bench.rendered.household import Household
from bench.rendered.mishaps import KINDS
from kinect_monitor.simulator import Blanket, Camera, Coat, Curtain, Dog, Figure, Film, Prop, furniture
from kinect_monitor.simulator.depth.shapes import NOTHING, Place, Shape, turning
from kinect_monitor.simulator.pose import both

SIZE = (128, 96)
HASTE = 0.1  # of the time for which pets keep still in daily life
RATE = 6  # of falls


class Mongrel(Dog):
    """An animal of its own build, which wastes little time."""

    def __init__(self, at: Place, rng: Generator) -> None:
        super().__init__(at, rng.uniform(0.22, 0.77))
        self._stretch, self._girth = rng.uniform(0.75, 1.1), rng.uniform(0.8, 1.2, 8)
        self._bends = rng.normal(0, 0.03 * self.size, (8, 6))

    def wait(self, seconds: float) -> "Mongrel":
        return super().wait(min(seconds, 1 + HASTE * seconds))

    def shape(self, time: float) -> Shape:
        capsules, (x, y, *_) = super().shape(time).capsules.copy(), self.path.place(time)
        for axis, middle in (([0, 3], x), ([1, 4], y)):
            capsules[:, axis] = middle + self._stretch * (capsules[:, axis] - middle)
        capsules[:, :6] += self._bends
        capsules[:, 6] *= self._girth
        return Shape(capsules=capsules)


class Garment:
    """A coat, a towel or a blanket, rumpled in its own way."""

    def __init__(self, coat: Coat, rng: Generator) -> None:
        self._coat, self._bends = coat, rng.normal(0, rng.uniform(0, 0.07), (5, 6)) * np.tile([1, 1, 0.4], 2)
        self._height, self._thickness = rng.uniform(0.75, 1.15), rng.uniform(0.7, 1.25)

    def shape(self, time: float) -> Shape:
        if (shape := self._coat.shape(time)) is NOTHING:
            return shape
        capsules = shape.capsules * [1, 1, self._height, 1, 1, self._height, self._thickness]
        capsules[:, :6] += self._bends
        return Shape(capsules=capsules)


def go_down(house: Household) -> None:
    actor, rng = house.resident, house.rng
    if house.walk(actor, house.home.free_spot(0.8)):
        actor.turn(rng.uniform(0, 360))
        side = str(rng.choice(["forward", "backward", "left", "right"]))
        rng.choice([lambda: actor.fall(side), lambda: actor.lie_down(1), lambda: actor.sit_on_floor(1)])()
        actor.wait(1).get_up()


def stoop(house: Household) -> None:
    """Any pose between a bow and all fours, in which a person is most like an animal."""
    actor, rng = house.resident, house.rng
    if house.walk(actor, house.home.free_spot(0.7)):
        for _ in range(6):
            knees = rng.uniform(10, 140)
            limbs = both(thigh=rng.uniform(0.1, 0.8) * knees, knee=knees, arm=rng.uniform(0, 70), arm_out=15)
            pose = {name: angle + rng.normal(0, 10) for name, angle in limbs.items()}
            actor.go(actor.place, rng.uniform(0, 360), 0.8, flexion=rng.uniform(40, 105), **pose)
        actor.all_fours().crawl(0.5).stand()


_ACTIVITIES = [
    activities.stroll,
    activities.go_out,
    activities.work_low,
    activities.sit,
    activities.lie_down,
    activities.drop_coat,
    activities.push_furniture,
    activities.push_furniture,
    bystanders.slide_furniture,
    go_down,
    stoop,
]


def busy_film(seed: int, seconds: float, rate: float) -> Film:
    """Its first thing is the only person."""
    rng = np.random.default_rng([seed, 3])
    home = Home(rng, rate)
    house, dog = Household(home, []), Mongrel(home.free_spot(), rng)
    vacuum = Prop(furniture.vacuum(), home.free_spot())
    while house.resident.time < seconds:
        rng.choice(_ACTIVITIES)(house)
        house.resident.wait(0.3)
        while dog.time < min(house.resident.time, seconds):
            bystanders.dog_step(house, dog)
    bystanders.wheeled_step(house, vacuum)
    for window in home.windows:
        gust = rng.uniform(0, seconds) + np.array([0, 6])
        house.things.append(
            Curtain(window.point(0.1, 0.6), window.heading, [gust], reach=rng.uniform(0.15, 0.6))
        )
    for hook in (home.wall_spot() for _ in range(2)):
        house.things.append(Coat(hook.point(0.15), hook.heading, rng.uniform(0, seconds)))
    times = np.arange(int(seconds * rate)) / rate
    person = Figure.of(house.resident, times)
    blankets = [Blanket(person, *blanket) for blanket in house.blankets if blanket[0][0] < times[-1]]
    things = [Garment(thing, rng) if isinstance(thing, Coat) else thing for thing in house.things]
    cast = [person, dog, vacuum, *home.props, *things, *blankets]
    return Film(cast, times, home.camera.floor, SIZE, rng.uniform(0.5, 2), seed)


def deserted_films(seed: int) -> list[Film]:
    """Furniture that is shoved about, clothes that drop and a pet, with nobody at home."""
    rng, seconds = np.random.default_rng([seed, 5]), 20
    home, times = Home(rng, 3, "chair"), np.arange(0, seconds, 1 / 3)
    house, dog = Household(home, []), Mongrel(home.free_spot(), rng)
    while dog.time < seconds:
        bystanders.dog_step(house, dog)
    for piece in home.pieces:
        if piece.kind == "chair" or rng.random() < 0.2:
            piece.prop.wait(rng.uniform(0, 12)).move(5, home.free_spot(), rng.uniform(0, 360))
    coats = [
        Garment(Coat(home.free_spot(), rng.uniform(0, 360), start + 1, (start, start + 3)), rng)
        for start in range(1, seconds, 4)
    ]
    nobody = Figure.of(house.visitor, times)
    return [
        Film([nobody, dog, *home.props, *coats], times, home.camera.floor, SIZE, rng.uniform(0.5, 2), seed)
    ]


def inhabited_films(seed: int) -> list[Film]:
    """Falls from a chair or a bed are the hardest, so they are filmed most."""
    falls = KINDS[seed % len(KINDS)] in ("chair", "bed") or seed % 3 == 0
    return [busy_film(seed, 40, 3), *(fall_films(seed, 12) if falls else [])]


def fall_films(seed: int, count: int) -> Iterator[Film]:
    """One ragdoll's fall, from several places."""
    scene, rng = fall_scene(seed, SIZE, 30, down=1), np.random.default_rng([seed, 4])
    (fall,) = scene.falls
    for _ in range(count):
        at = np.multiply(fall.place, rng.uniform(0, 0.4)) + rng.normal(0, (0.2, 1))
        ahead, height = fall.place - at, rng.uniform(0.7, 2.7)
        tilt = math.degrees(math.atan2(height - 0.6, np.hypot(*ahead))) + rng.uniform(-16, 6)
        heading = math.degrees(math.atan2(ahead[1], ahead[0])) + rng.uniform(-26, 26)
        floor = turning(heading) @ Camera(height, tilt).floor
        floor[:2, 3] += at
        times = np.arange(max(fall.start - rng.uniform(0.1, 0.7), 0), scene.times[-1] - 0.2, 1 / RATE)
        film = Film(scene.images.things, times, floor, SIZE, rng.uniform(0.5, 2), seed)
        if film.hidden_share(0, 0) < 0.8:
            yield film
