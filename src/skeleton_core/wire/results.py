"""Messages for postures, identities, actions and mobility."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from skeleton_core.results import Action, Assessment, Assumed, Identities, Mobility
from skeleton_core.wire.messages import ACTION, IDENTITIES, MOBILITY, POSTURES, Message, build, stamp
from skeleton_core.wire.skeletons import Frame


def encode_postures(frame: Frame, assessment: Assessment) -> Message:
    bodies = _bodies(
        "BodyPosture",
        body_id=frame.block.body_ids.tolist(),
        label=assessment.postures.labels,
        score=assessment.postures.scores.tolist(),
        angles=assessment.angles.degrees.astype(np.float32, order="C"),
        angle_reliability=assessment.angles.reliability.astype(np.float32, order="C"),
        reba=assessment.risk.reba.tolist(),
        rula=assessment.risk.rula.tolist(),
        assumed=map(_names_of, assessment.risk.assumed.tolist()),
    )
    return build(POSTURES, frame.header, bodies)


def _bodies(type_name: str, **columns: Iterable[Any]) -> list[Message]:
    """A message for each row, from a column for each of its fields."""
    rows = zip(*columns.values(), strict=True)
    return [
        build(f"kinect_monitor_msgs/msg/{type_name}", **dict(zip(columns, row, strict=True))) for row in rows
    ]


@cache
def _names_of(assumed: int) -> list[str]:
    return [str(flag.name).lower() for flag in Assumed(assumed)]


def encode_identities(frame: Frame, identities: Identities) -> Message:
    bodies = _bodies(
        "BodyIdentity",
        body_id=frame.block.body_ids.tolist(),
        person=[person or "" for person in identities.people],
        score=identities.scores.tolist(),
        cycles=identities.cycles.tolist(),
    )
    return build(IDENTITIES, frame.header, bodies)


def decode_names(message: Message) -> dict[int, str]:
    """The bodies of an Identities message that have a name."""
    return {body.body_id: body.person for body in message.bodies if body.person}


def encode_mobility(header: Message, mobility: Mobility) -> Message:
    texts = {"kind": str(mobility.kind), "person": mobility.person or "", "seen_as": str(mobility.seen_as)}
    stamps = {"start": stamp(mobility.start), "end": stamp(mobility.end)}
    return build(MOBILITY, header=header, **vars(mobility) | texts | stamps)


def encode_action(header: Message, action: Action) -> Message:
    return build(
        ACTION, header, action.body_id, action.label, action.score, stamp(action.start), stamp(action.end)
    )
