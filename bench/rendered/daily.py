"""Life in a random room, in which nobody falls, or lies or sits on the floor."""

import numpy as np

from bench.rendered import activities, bystanders
from bench.rendered.home import Home
from bench.rendered.household import Household
from bench.rendered.recorded import everyday_movements
from bench.rendered.scene import UNSEEN, RenderedScene
from kinect_monitor.simulator import (
    Blanket,
    Coat,
    Curtain,
    Dog,
    Figure,
    Film,
    Prop,
    carried,
    furniture,
    knocked,
)
from kinect_monitor.simulator.depth.shapes import NOTHING
from skeleton_core.arrays import Floats

# How often each is tried.
_ACTIVITIES = {
    activities.stroll: 4,
    activities.go_out: 2,
    activities.work_low: 4,
    activities.sit: 3,
    activities.lie_down: 1.5,
    activities.move_as_recorded: 4,
    activities.drop_coat: 0.7,
    activities.push_furniture: 4,
    activities.receive_visitor: 1,
    bystanders.slide_furniture: 4,
}


def daily_scene(
    seed: int,
    size: tuple[int, int] = (160, 120),
    rate: float = 15.0,
    seconds: float = 600.0,
    mocap: bool = True,
    robot: bool = False,
) -> RenderedScene:
    """`mocap` needs the data set `open_mocap`. With `robot`, the camera drives about the room."""
    home = Home(np.random.default_rng([seed, 2]), rate)
    house = Household(home, everyday_movements("held-out" if seed >= UNSEEN else "design") if mocap else [])
    chassis = Prop(NOTHING).wait(10) if robot else None
    _live(house, seconds, chassis)
    _add_draughts(house, seconds)
    times = np.arange(int(seconds * rate)) / rate
    points = Figure.of(house.resident, times).points
    for replay in house.replays:
        replay.blend_into(times, points)
    people = [Figure(times, points, house.resident.person), Figure.of(house.visitor, times)]
    blankets = [Blanket(people[0], *blanket) for blanket in house.blankets if blanket[0][0] < times[-1]]
    floor = carried(home.camera, times, chassis) if chassis else _mounted(house, times)
    film = Film([*people, *home.props, *house.things, *blankets], times, floor, size, seed=seed)
    return RenderedScene(film, home.camera, people, [], sorted(e for e in house.events if e[0] < seconds))


def _live(house: Household, seconds: float, chassis: Prop | None) -> None:
    """The others catch up after each activity, so that they go round the furniture as it then stands."""
    rng, home, others = house.rng, house.home, []
    if rng.random() < 0.5:
        others.append((bystanders.dog_step, Dog(home.free_spot(), size=rng.uniform(0.25, 0.75))))
    if rng.random() < 0.35:
        others.append((bystanders.wheeled_step, Prop(furniture.vacuum(), home.free_spot())))
    house.things += [thing for _, thing in others]
    others += [(bystanders.wheeled_step, chassis)] if chassis else []
    bed = house.pick("bed", "sofa")
    if bed and rng.random() < 0.15 and home.route(home.hall, (seat := bed.seat(rng)).approach):
        house.note("asleep from the start")
        activities.sleep(house, bed, seat, settling=0)
    weights = np.array(list(_ACTIVITIES.values()))
    while house.resident.time < seconds:
        rng.choice(list(_ACTIVITIES), p=weights / weights.sum())(house)
        house.resident.wait(0.3)
        for step, thing in others:
            while thing.time < house.resident.time:
                step(house, thing)


def _add_draughts(house: Household, seconds: float) -> None:
    """Curtains that billow, and now and then a coat that slips off its hook."""
    rng = house.rng
    for window in house.home.windows:
        gusts = [
            (start, start + rng.uniform(3, 20))
            for start in rng.uniform(0, seconds, rng.poisson(seconds / 150))
        ]
        house.things.append(
            Curtain(window.point(0.1, 0.6), window.heading, gusts, reach=rng.uniform(0.15, 0.6))
        )
        house.events += [(start, "curtain") for start, _ in gusts]
    if rng.random() < 0.25:
        hook, time = house.home.wall_spot(), rng.uniform(0, seconds)
        house.things.append(Coat(hook.point(0.15), hook.heading, time))
        house.note("coat slips off a hook", time)


def _mounted(house: Household, times: Floats) -> Floats:
    """One camera in five is knocked."""
    if house.rng.random() > 0.2:
        return house.home.camera.floor
    house.note("camera knocked", time := house.rng.uniform(0, times[-1]))
    return knocked(house.home.camera, times, time, *house.rng.uniform(-1, 1, 3) * (10, 5, 12))
