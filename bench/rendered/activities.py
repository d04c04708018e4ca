"""What the resident does. Each activity adds to the scripts, if the room allows it."""

import numpy as np

from bench.rendered.home import Frame
from bench.rendered.household import Household
from bench.rendered.people import heading_to, sit_on, stand_up
from bench.rendered.pieces import Piece, Seat
from bench.rendered.plan import clearance
from bench.rendered.recorded import fitted
from kinect_monitor.simulator import Coat
from kinect_monitor.simulator.pose import both

_SIDES = ("backward", "backward", "left", "right")
_IN_A_SEAT = (
    {},
    {"neck": 40},
    {"flexion": 35},
    {"flexion": -15},
    {"side_bend": 20, "neck": 30},
    {"flexion": 70, **both(arm=15, elbow=10)},  # tying a shoe
)
_PICKING_UP = {"flexion": 95, **both(thigh=35, knee=45, arm=15, arm_out=10)}


def stroll(house: Household) -> None:
    if house.walk(house.resident, house.home.free_spot(in_view=house.rng.random() < 0.7)):
        house.resident.wait(house.rng.uniform(0, 6))


def go_out(house: Household) -> None:
    if house.resident.place != house.home.hall and house.walk(house.resident, house.home.hall):
        house.note("has left")
        house.resident.wait(house.rng.uniform(5, 50))


def work_low(house: Household) -> None:
    """Bend, pick something up, crouch, kneel, or look under something on hands and knees."""
    actor, rng = house.resident, house.rng
    if not house.walk(actor, house.home.free_spot(0.75)):
        return
    moves = {
        "bends": lambda: actor.reach(rng.uniform(2, 12), rng.uniform(35, 80)),
        "picks up": lambda: actor.move(rng.uniform(0.6, 1.2), **_PICKING_UP).wait(rng.uniform(0.2, 2)),
        "crouches": lambda: actor.crouch(rng.uniform(1, 15), flexion=rng.uniform(15, 55)),
        "kneels": lambda: actor.kneel(rng.uniform(4, 40), flexion=rng.uniform(0, 40)).crouch(),
        "on all fours": lambda: actor.all_fours(rng.uniform(2, 8)).crouch(),
    }
    name = str(rng.choice(list(moves), p=[0.25, 0.3, 0.2, 0.18, 0.07]))
    house.note(name)
    moves[name]().stand()


def sit(house: Household) -> None:
    found, rng = house.walk_to_seat("chair", "armchair", "sofa", "bed"), house.rng
    if found:
        piece, seat = found
        drops = piece.kind != "chair" and rng.random() < 0.4
        house.note(f"{'drops' if drops else 'sits'}: {piece.kind}", house.resident.turn(seat.heading).time)
        sit_on(house.resident, piece, seat, 0.6 if drops else rng.uniform(1.2, 2.2))
        for _ in range(rng.integers(1, 5)):
            sit_on(house.resident, piece, seat, **rng.choice(_IN_A_SEAT)).wait(rng.uniform(2, 18))
        stand_up(house.resident, seat, rng.uniform(1.2, 2.5))


def lie_down(house: Household) -> None:
    found = house.walk_to_seat("bed", "sofa")
    if found:
        flops = house.rng.random() < 0.4
        house.note(
            f"{'flops' if flops else 'lies'}: {found[0].kind}", house.resident.turn(found[1].heading).time
        )
        sit_on(house.resident, *found, 0.6 if flops else 1.6).wait(0 if flops else house.rng.uniform(0.5, 4))
        sleep(house, *found, 0.7 if flops else house.rng.uniform(1.8, 3))


def sleep(house: Household, piece: Piece, seat: Seat, settling: float) -> None:
    """Lie back within `settling` seconds, turn over now and then, and get up."""
    actor, rng, berth = house.resident, house.rng, piece.berth(seat, house.rng)
    began = actor.lie_on(*berth, piece.height, rng.choice(_SIDES), settling).time
    actor.wait(rng.uniform(8, 60))
    for _ in range(rng.integers(3)):
        actor.lie_on(*berth, piece.height, "backward").lie_on(*berth, piece.height, rng.choice(_SIDES))
        actor.wait(rng.uniform(5, 40))
    if rng.random() < 0.6:
        house.note("blanket", began)
        house.blankets.append(((began, actor.time), piece.height))
    house.note("gets up")
    stand_up(sit_on(actor, piece, seat, 2.5).wait(rng.uniform(0.5, 4)), seat)


def move_as_recorded(house: Household) -> None:
    if not house.movements or not house.walk(house.resident, house.home.free_spot(0.9)):
        return
    for _ in range(12):
        movement, heading = (
            house.movements[house.rng.integers(len(house.movements))],
            house.rng.uniform(0, 360),
        )
        replay = fitted(movement, house.resident, heading)
        room = clearance(replay.points[::5], house.home.obstacles())
        if room.min() > 0.03 and room[-1, 0] > 0.3:
            replay = replay._replace(start=house.resident.turn(heading).time)
            house.note("motion capture")
            house.replays.append(replay)
            replay.follow(house.resident)
            return


def drop_coat(house: Household) -> None:
    """Hold a coat out, and let it fall. It is picked up at once, or stays."""
    actor, rng = house.resident, house.rng
    if house.walk(actor, house.home.free_spot(0.9)):
        heading, held = rng.uniform(0, 360), both(arm=60, arm_out=10, elbow=40)
        shown = actor.turn(heading).stand(**held).time
        house.note("drops a coat", dropped := actor.wait(rng.uniform(0.5, 3)).time)
        taken = actor.stand(2).move(1, **_PICKING_UP).time if rng.random() < 0.4 else np.inf
        house.things.append(Coat(Frame(actor.place, heading).point(0.5), heading, dropped, (shown, taken)))
        actor.stand(1)


def push_furniture(house: Household) -> None:
    piece, actor = (
        house.pick("chair", "armchair", "table", "low table", "box", "chest", "sofa"),
        house.resident,
    )
    if piece is None:
        return
    turn, distance = house.rng.choice([0, 90, 180, 270]), house.rng.uniform(0.4, 1.5)
    way, behind = Frame(piece.point(0), piece.heading + turn), piece.half[turn // 90 % 2] + 0.45
    end = way.point(distance - behind)
    if house.home.can_move(piece, way.point(distance), end) and house.walk(actor, way.point(-behind)):
        pushing = {"flexion": 35 if piece.height > 0.6 else 60, **both(arm=40, arm_out=5)}
        house.note(f"pushes: {piece.kind}", began := actor.turn(way.heading).stand(**pushing).time)
        actor.walk(end, pace=0.4, **pushing)
        piece.prop.wait(max(began - piece.prop.time, 0)).move(actor.time - began, way.point(distance))
        house.home.rearranged()
        actor.stand()


def receive_visitor(house: Household) -> None:
    """They meet, close enough to touch, and the visitor leaves again."""
    resident, visitor, rng = house.resident, house.visitor, house.rng
    if not house.walk(resident, house.home.free_spot(0.8)):
        return
    way_in = house.home.route(resident.place, house.home.hall)
    if way_in is None:
        return
    meeting = Frame(resident.place, heading_to(resident.place, way_in[0]))
    visitor.wait(max(resident.time - visitor.time, 0))
    if house.walk(visitor, meeting.point(rng.uniform(0.35, 0.9))):
        house.note("two people meet", visitor.time)
        resident.turn(meeting.heading).wait(max(visitor.time - resident.time, 0))
        for actor in (resident, visitor):
            actor.stand(rng.uniform(1, 5), **both(arm=50, arm_out=25, elbow=50)).stand()
        (visitor.crouch if rng.random() < 0.3 else visitor.stand)(rng.uniform(2, 15)).stand()
        if not house.walk(visitor, house.home.hall):
            visitor.go(house.home.hall, 0, 0).leave()
        resident.wait(max(visitor.time - resident.time, 0))
