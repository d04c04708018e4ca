"""From poses to joints: walking, forward kinematics, and resting the body on its support."""

from typing import NamedTuple

import numpy as np

from kinect_monitor.simulator.person import Person
from kinect_monitor.simulator.pose import Channel, Pose
from skeleton_core.arrays import Floats
from skeleton_core.joints import JOINT_COUNT, Joint
from skeleton_core.results import Angle

X, Y, Z = range(3)
NAPE, HAND, FOOT, ANKLE_HEIGHT = 0.025, 0.045, 0.06, 0.03  # shares of the person's height
_FLESH = np.array(
    [0.1] * 4 + [0.06, 0.04, 0.03, 0.02] * 2 + [0.08, 0.05, 0.06, 0.02] * 2
)  # joint to skin, metres


class Body(NamedTuple):
    """One body's true joints and angles over N frames."""

    points: Floats  # (N, J, 3) anatomical joints in the floor frame
    trunk_axes: Floats  # (N, 3, 3) columns forward, left and up along the spine
    angles: Floats  # (N, 10) degrees in Angle order


def with_gait(pose: Pose, person: Person) -> Pose:
    """Add the swing of legs, arms and trunk. The left heel strikes at each whole stride."""
    values, amount = pose._asdict(), pose.stepping
    reach = np.degrees(np.arcsin(person.stride * person.height / (4 * person.leg_length)))
    for side, lag in (("left", 0.0), ("right", 0.5)):
        phase = 2 * np.pi * (pose.strides + lag)
        swing = person.knee_lift * np.exp(3.5 * (np.cos(phase - 4.5) - 1))
        loading = 12 * np.exp(6 * (np.cos(phase - 0.9) - 1))
        values[f"thigh_{side}"] = values[f"thigh_{side}"] + amount * (
            reach * np.cos(phase) + 0.45 * (swing + loading)
        )
        values[f"knee_{side}"] = values[f"knee_{side}"] + amount * (swing + loading)
        values[f"elbow_{side}"] = (
            values[f"elbow_{side}"] + amount * person.elbow_swing * (1 - np.cos(phase)) / 2
        )
        elevation, outward = values[f"arm_{side}"], np.radians(values[f"arm_out_{side}"])
        forward = elevation * np.cos(outward) - amount * person.arm_swing * np.cos(phase)
        sideways = elevation * np.sin(outward)
        values[f"arm_{side}"] = np.hypot(forward, sideways)
        values[f"arm_out_{side}"] = np.degrees(np.arctan2(sideways, forward))
    phase = 2 * np.pi * pose.strides
    values["flexion"] = pose.flexion + amount * person.stoop
    values["side_bend"] = pose.side_bend + amount * person.sway * np.sin(phase)
    values["twist"] = pose.twist + amount * person.arm_swing * 0.35 * np.cos(phase)
    return Pose(**values)


def build_body(pose: Pose, person: Person) -> Body:
    trunk = _turn(Y, pose.flexion) @ _turn(X, -pose.side_bend) @ _turn(Z, pose.twist)
    tipped = _turn(Y, pose.pitch) @ _turn(X, -pose.roll)
    points = _upright_joints(pose, person, trunk) * person.height @ tipped.transpose(0, 2, 1)
    trunk = tipped @ trunk
    angles = _true_angles(pose, points, trunk[:, :, Z])
    heading = _turn(Z, pose.heading)
    lift = pose.support - (points[..., Z] - _FLESH).min(axis=1)
    points = points @ heading.transpose(0, 2, 1) + np.column_stack([pose.x, pose.y, lift])[:, None]
    return Body(points, heading @ trunk, angles)


def _upright_joints(pose: Pose, person: Person, trunk: Floats) -> Floats:
    """Joints of a body of height one, with its pelvis at the origin, before it is tipped or turned."""
    points = np.zeros((len(trunk), JOINT_COUNT, 3))
    chest = trunk[:, :, Z] * person.trunk
    points[:, Joint.SPINE] = chest / 2
    points[:, Joint.SHOULDER_CENTER] = nape = chest + trunk[:, :, Z] * NAPE
    points[:, Joint.HEAD] = nape + (trunk @ _turn(Y, pose.neck))[:, :, Z] * person.neck
    for side, sign, shoulder, hip in (
        ("left", 1, Joint.SHOULDER_LEFT, Joint.HIP_LEFT),
        ("right", -1, Joint.SHOULDER_RIGHT, Joint.HIP_RIGHT),
    ):
        arm, outward, elbow, thigh, knee = (
            getattr(pose, f"{name}_{side}") for name in ("arm", "arm_out", "elbow", "thigh", "knee")
        )
        upper = _turn(Z, pose.twist + sign * outward) @ _turn(Y, -arm) @ _turn(Z, -sign * outward)
        lower = (upper @ _turn(Z, np.full_like(arm, -sign * 20)) @ _turn(Y, -elbow))[:, :, Z]
        start = chest + sign * trunk[:, :, Y] * person.shoulder_width / 2
        bones = [start, -upper[:, :, Z] * person.upper_arm, -lower * person.forearm, -lower * HAND]
        points[:, shoulder : shoulder + 4] = np.cumsum(np.stack(bones, axis=1), axis=1)

        upper = _turn(X, sign * pose.legs_apart) @ _turn(Y, -thigh)
        lower = upper @ _turn(Y, knee)
        start = np.broadcast_to([0, sign * person.hip_width / 2, 0], chest.shape)
        foot = _turn(Y, np.maximum(knee - thigh - 35, 0)) @ np.array(
            [FOOT, 0, -ANKLE_HEIGHT]
        )  # the heel lifts late
        bones = [start, -upper[:, :, Z] * person.thigh, -lower[:, :, Z] * person.shin, foot]
        points[:, hip : hip + 4] = np.cumsum(np.stack(bones, axis=1), axis=1)
    return points


def _true_angles(pose: Pose, points: Floats, spine: Floats) -> Floats:
    arms = (
        points[:, [Joint.ELBOW_LEFT, Joint.ELBOW_RIGHT]]
        - points[:, [Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT]]
    )
    elevation = np.degrees(np.arctan2(np.hypot(arms[..., X], arms[..., Y]), -arms[..., Z]))
    angles = {
        Angle.TRUNK_FLEXION: np.degrees(np.arctan2(spine[:, X], spine[:, Z])),
        Angle.TRUNK_SIDE_BEND: np.degrees(np.arcsin(spine[:, Y].clip(-1, 1))),
        Angle.TRUNK_TWIST: pose.twist,
        Angle.NECK_FLEXION: pose.neck,
        Angle.UPPER_ARM_LEFT: elevation[:, 0],
        Angle.UPPER_ARM_RIGHT: elevation[:, 1],
        Angle.ELBOW_LEFT: np.abs(pose.elbow_left),
        Angle.ELBOW_RIGHT: np.abs(pose.elbow_right),
        Angle.KNEE_LEFT: np.abs(pose.knee_left),
        Angle.KNEE_RIGHT: np.abs(pose.knee_right),
    }
    return np.column_stack([angles[angle] for angle in Angle])


def _turn(axis: int, degrees: Channel) -> Floats:
    """(N, 3, 3) right-handed rotations about one axis."""
    radians = np.radians(degrees)
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((len(radians), 3, 3))
    matrices[:, axis, axis] = 1
    matrices[:, first, first] = matrices[:, second, second] = np.cos(radians)
    matrices[:, second, first] = np.sin(radians)
    matrices[:, first, second] = -matrices[:, second, first]
    return matrices
