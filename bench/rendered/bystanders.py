"""What moves in a home besides people. Each function writes one more step of a script."""

from bench.rendered.household import Household
from kinect_monitor.simulator import Dog, Prop


def dog_step(house: Household, dog: Dog) -> None:
    rng, here, sofa = house.rng, dog.path.place(dog.time)[:2], house.pick("sofa", "bed", "armchair")
    seat = sofa.seat(rng) if sofa and rng.random() < 0.3 else None
    route = house.home.route(here, seat.approach if seat else house.home.free_spot(), width=0.12)
    dog.wait(rng.uniform(0.5, 4)).walk(*route or [], speed=rng.uniform(0.5, 1.8))
    if route and seat:
        dog.jump(seat.at, sofa.height).lie_down(rng.uniform(5, 40))
        house.note("dog jumps down", dog.time)
        dog.jump(seat.approach)
    elif rng.random() < 0.5:
        house.note("dog lies down", dog.time)
        dog.lie_down(rng.uniform(10, 70))


def wheeled_step(house: Household, robot: Prop) -> None:
    """For a vacuum cleaner, or a robot that carries the camera."""
    route = house.home.route(
        robot.place(robot.time)[:2], house.home.free_spot(0.3, in_view=False), width=0.12
    )
    robot.drive(*route or []).wait(house.rng.uniform(20, 90) if house.rng.random() < 0.15 else 0.5)


def slide_furniture(house: Household) -> None:
    """A chair or a box moves with nobody near it, as one on wheels may."""
    piece, time = house.pick("chair", "box"), house.resident.time
    if piece and house.resident.place == house.home.hall:
        to = piece.point(*house.rng.uniform(-0.7, 0.7, 2))
        if house.home.can_move(piece, to, house.home.free_spot()):
            house.note(f"slides: {piece.kind}")
            piece.prop.wait(max(time - piece.prop.time, 0)).move(house.rng.uniform(0.7, 2), to)
            house.home.rearranged()
            house.resident.wait(4)
