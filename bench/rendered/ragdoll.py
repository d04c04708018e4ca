"""Letting a scripted person go, so that physics decides how they come down."""

from typing import NamedTuple

import mujoco
import numpy as np
from numpy.random import Generator

from bench.rendered.ragdoll_model import joint_positions, ragdoll_model
from kinect_monitor.simulator import Actor
from kinect_monitor.simulator.body import build_body, with_gait
from skeleton_core.arrays import Floats
from skeleton_core.joints import JOINT_NAMES, Joint

RATE = 30
_SUBSTEPS = 10
_FRICTION = 0.7
_DROPPING, _DOWN = 0.15, 0.45  # metres that the trunk has sunk, and its height
_LIMP = 0.01  # of full muscle tone
_DAMPING = 0.012  # seconds: of each hinge, against its stiffness when tense
_BRACING = {"raise": 75, "spread": 25, "elbow": 25, "knee": 35, "thigh": 25}  # degrees


class Mishap(NamedTuple):
    """What brings someone down. Forces are in body weights."""

    heading: float  # of the push
    push: float  # on the trunk
    push_seconds: float = 0.35  # at most; it ends once the trunk drops
    tone: float = 0.5  # 1 is rigid and 0 limp; it fades once the trunk is down
    sweep: float = 0.0  # on the feet, the other way
    friction: float = _FRICTION  # while the push lasts
    holding_on: float = 0.0  # seconds for which a grip on something slows the way down
    braces: bool = False  # the arms go out
    stirs: bool = False  # the limbs move afterwards


def tumble(
    actor: Actor, start: float, boxes: Floats, mishap: Mishap, seconds: float, rng: Generator
) -> Floats:
    """(seconds * RATE, J, 3) joints from the time `start` in the actor's script on."""
    model = ragdoll_model(actor.person, boxes, 1 / RATE / _SUBSTEPS)
    data = mujoco.MjData(model)
    before, now = (with_gait(actor.poses(np.array([time])), actor.person) for time in (start - 0.1, start))
    data.qpos = joint_positions(model, now, actor.person)
    mujoco.mj_differentiatePos(model, data.qvel, 0.1, joint_positions(model, before, actor.person), data.qpos)
    sites, weight = [model.site(name).id for name in JOINT_NAMES], 9.81 * model.body_mass.sum()
    trunk, feet = model.body("trunk").id, [model.body(f"shin_{side}").id for side in ("left", "right")]
    tense = model.jnt_stiffness.copy()
    model.dof_damping[6:] = _DAMPING * tense[1:] * (3 if mishap.holding_on else 1)
    model.qpos_spring[7:] = _intended(model, data.qpos[7:], mishap.braces) + rng.normal(0, 0.2, model.nq - 7)
    way = np.array([np.cos(np.radians(mishap.heading)), np.sin(np.radians(mishap.heading)), 0])
    tone, points = mishap.tone, []
    for frame in range(round(seconds * RATE)):
        time = frame / RATE
        mujoco.mj_kinematics(model, data)
        points.append(data.site_xpos[sites])
        height = points[-1][Joint.SPINE, 2]
        pushing = time < mishap.push_seconds and height > points[0][Joint.SPINE, 2] - _DROPPING
        model.geom_friction[:, 0] = mishap.friction if pushing else _FRICTION
        data.xfrc_applied[trunk, :3] = weight * mishap.push * pushing * way
        data.xfrc_applied[feet, :3] = -weight * mishap.sweep * pushing * way / 2
        if time < mishap.holding_on:
            sinking = (points[-2][Joint.SPINE, 2] - height) * RATE if frame else 0
            data.xfrc_applied[trunk, 2] = weight * np.clip(
                0.6 * (1 - time / mishap.holding_on) + sinking, 0, 1
            )
        if height < _DOWN or time > 1:
            tone *= 0.85
        stirring = mishap.stirs and time > 2.5 and height < _DOWN
        if stirring and frame % RATE == 0:
            model.qpos_spring[7:] = data.qpos[7:] + rng.normal(0, 0.5, model.nq - 7)
        model.jnt_stiffness[:] = tense * (0.12 if stirring else max(tone, _LIMP))
        mujoco.mj_step(model, data, _SUBSTEPS)
    # The hinges cannot take every scripted pose, so the small difference is faded out.
    fading = np.exp(-np.arange(len(points)) / (0.15 * RATE))[:, None, None]
    return np.array(points) + fading * (build_body(now, actor.person).points[0] - points[0])


def _intended(model: mujoco.MjModel, angles: Floats, braces: bool) -> Floats:
    """The angles that the muscles pull towards."""
    names = [model.joint(index).name.split("_")[0] for index in range(1, model.njnt)]
    bracing = np.radians([_BRACING.get(name, np.nan) if braces else np.nan for name in names])
    return np.where(np.isnan(bracing), angles, bracing)
