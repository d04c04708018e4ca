"""What the default method measures in each frame of a trajectory, grouped into views of the body."""

from typing import NamedTuple

import numpy as np

from posture_reliability.actions.trajectory import Trajectories
from skeleton_core.arrays import Floats, Ints
from skeleton_core.geometry import length, unit
from skeleton_core.joints import BONES, MIRRORED, Joint, joint_indices


class Channels(NamedTuple):
    """K quantities of one kind, such as bone directions, in every frame, with their reliability."""

    values: Floats  # (N, frames, K, 3 or 1); NaN where a joint never shows
    trust: Floats  # (N, frames, K)


def _pairs(names: str) -> Ints:
    """Pairs of joints, and their mirror images."""
    pairs = np.array([joint_indices(pair) for pair in names.split(",")])
    return np.unique(np.sort(np.concatenate([pairs, MIRRORED[pairs]]), axis=1), axis=0)


_MAIN = np.union1d(*_pairs("head shoulder_left, elbow_left wrist_left, knee_left ankle_left").T)
_FROM_PELVIS = np.column_stack([np.full(len(_MAIN), Joint.HIP_CENTER), _MAIN])
_LIMBS = _pairs(
    "hip_center shoulder_center, shoulder_center head, shoulder_left shoulder_right,"
    "shoulder_left elbow_left, elbow_left wrist_left, hip_left knee_left, knee_left ankle_left"
)
_GAPS = _pairs(
    "wrist_left wrist_right, wrist_left head, wrist_left shoulder_left, wrist_left shoulder_right,"
    "wrist_left hip_left, wrist_left ankle_left, ankle_left ankle_right, ankle_left head"
)
_ARMS = {"left_arm": np.arange(4, 8), "right_arm": np.arange(8, 12)}


def views(trajectories: Trajectories) -> dict[str, list[Channels]]:
    joints = _joints(trajectories, _MAIN)
    limbs = _directions(trajectories, _LIMBS)
    gaps = _between(trajectories, _GAPS)
    sway = _about_mean(joints)
    found = {
        "body": [
            _between(trajectories, _FROM_PELVIS),
            limbs,
            Channels(length(gaps.values)[..., None], gaps.trust),
            _damped(_change(_directions(trajectories, BONES))),
            _damped(_change(joints)),
            _unit_energy(sway),
        ],
        "sway": [sway, _about_mean(limbs)],  # says nothing of the resting pose, which varies with the person
    }
    for name, arm in _ARMS.items():
        velocities = _change(_joints(trajectories, arm))
        bones = _directions(trajectories, np.column_stack([arm[:-1], arm[1:]]))
        from_head = _between(trajectories, np.column_stack([np.full(len(arm), Joint.HEAD), arm]))
        found[name] = [from_head, bones, *map(_damped, (velocities, _change(bones), _change(velocities)))]
    return found


def _joints(trajectories: Trajectories, joints: Ints) -> Channels:
    return Channels(trajectories.points[:, :, joints], trajectories.trust[:, :, joints])


def _between(trajectories: Trajectories, pairs: Ints) -> Channels:
    start, end = _joints(trajectories, pairs[:, 0]), _joints(trajectories, pairs[:, 1])
    return Channels(end.values - start.values, np.minimum(start.trust, end.trust))


def _directions(trajectories: Trajectories, pairs: Ints) -> Channels:
    vectors, trust = _between(trajectories, pairs)
    return Channels(unit(vectors), trust)


def _change(channels: Channels) -> Channels:
    values, trust = channels
    before = np.maximum(np.arange(values.shape[1]) - 1, 0)
    return Channels(values - values[:, before], np.minimum(trust, trust[:, before]))


def _damped(channels: Channels) -> Channels:
    """Lengths become their square roots, so that a fast stroke does not drown a slow one."""
    return Channels(channels.values / np.sqrt(length(channels.values) + 0.01)[..., None], channels.trust)


def _about_mean(channels: Channels) -> Channels:
    return Channels(channels.values - channels.values.mean(axis=1, keepdims=True), channels.trust)


def _unit_energy(channels: Channels) -> Channels:
    energy = (
        np.fmax(np.square(channels.values), 0).sum(axis=(2, 3), keepdims=True).mean(axis=1, keepdims=True)
    )
    return Channels(channels.values / np.sqrt(energy + 0.01), channels.trust)
