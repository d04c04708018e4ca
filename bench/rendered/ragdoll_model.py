"""A person as a MuJoCo model among boxes, with hinges that follow the simulator's `Pose`."""

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from kinect_monitor.simulator import Person, Pose
from kinect_monitor.simulator.body import build_body
from kinect_monitor.simulator.pose import both
from skeleton_core.arrays import Floats
from skeleton_core.joints import JOINT_NAMES, Joint

_X, _Y, _Z = np.eye(3)
_STRAIGHT = Pose(neck=0, legs_apart=0, **both(arm=0, elbow=0, thigh=0, knee=0))
# Each segment: its parent, its joints (it turns about the first), and its capsule's ends and radius.
_SEGMENTS = {
    "pelvis": ("", "hip_center", "hip_left hip_right", 0.1),
    "trunk": ("pelvis", "hip_center spine shoulder_center", "shoulder_left shoulder_right", 0.065),
    "head": ("trunk", "shoulder_center head", "head head", 0.095),
    "arm_{0}": ("trunk", "shoulder_{0}", "shoulder_{0} elbow_{0}", 0.045),
    "forearm_{0}": ("arm_{0}", "elbow_{0} wrist_{0} hand_{0}", "elbow_{0} hand_{0}", 0.035),
    "thigh_{0}": ("pelvis", "hip_{0}", "hip_{0} knee_{0}", 0.07),
    "shin_{0}": ("thigh_{0}", "knee_{0}", "knee_{0} ankle_{0}", 0.05),
    "foot_{0}": ("shin_{0}", "ankle_{0} foot_{0}", "ankle_{0} foot_{0}", 0.03),
}
# Each hinge: its axis on the left side, its range in degrees, and its stiffness when tense in N m a radian.
_HINGES = {
    "trunk": {"flexion": (_Y, -20, 65, 250), "side_bend": (-_X, -25, 25, 250), "twist": (_Z, -40, 40, 100)},
    "head": {"neck": (_Y, -40, 50, 20), "neck_side": (_X, -35, 35, 20)},
    "arm_{0}": {"raise_{0}": (-_Y, -50, 170, 25), "spread_{0}": (_X, -20, 110, 25)},
    "forearm_{0}": {"elbow_{0}": (-_Y, 0, 140, 15)},
    "thigh_{0}": {
        "apart_{0}": (_X, -15, 40, 150),
        "thigh_{0}": (-_Y, -15, 120, 200),
        "turn_{0}": (_Z, -35, 35, 40),
    },
    "shin_{0}": {"knee_{0}": (_Y, 0, 145, 200)},
    "foot_{0}": {"ankle_{0}": (_Y, -30, 50, 40)},
}
SIDES = {"left": 1, "right": -1}


def ragdoll_model(person: Person, boxes: Floats, timestep: float) -> mujoco.MjModel:
    """It has a site at each of the 20 joints, under that joint's name."""
    spec = mujoco.MjSpec()
    spec.option.timestep, spec.option.integrator = timestep, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    for box in boxes:
        turn = np.roll(Rotation.from_euler("z", box[6], degrees=True).as_quat(), 1)
        spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, pos=box[:3], size=box[3:6], quat=turn)
    straight = build_body(Pose(*np.array(_STRAIGHT, float)[:, None]), person).points[0]
    at = dict(zip(JOINT_NAMES, straight - straight[Joint.HIP_CENTER], strict=True))
    bodies, thickness = {"": spec.worldbody}, person.girth**0.7 * person.height / Person.height

    def add_capsule(name: str, start: Floats, end: Floats, radius: float) -> None:
        ends = [*start, *end + 1e-3]
        bodies[name].add_geom(
            type=mujoco.mjtGeom.mjGEOM_CAPSULE, fromto=ends, size=[radius * thickness, 0, 0]
        )

    # Every segment's frame is the pelvis's, so that all places are those on the straight body.
    for template, (parent, joints, ends, radius) in _SEGMENTS.items():
        for side, sign in SIDES.items() if "{0}" in template else [("", 1)]:
            name, carried = template.format(side), joints.format(side).split()
            bodies[name] = body = bodies[parent.format(side)].add_body(name=name)
            add_capsule(name, *(at[end] for end in ends.format(side).split()), radius)
            for joint in carried[parent in ("pelvis", "trunk") and not side :]:
                body.add_site(name=joint, pos=at[joint])
            for hinge, (axis, low, high, stiffness) in _HINGES.get(template, {}).items():
                body.add_joint(
                    name=hinge.format(side),
                    pos=at[carried[0]],
                    axis=axis * (sign, 1, sign),
                    range=(low, high),
                    stiffness=stiffness,
                    armature=0.02,
                )
    bodies["pelvis"].add_freejoint()
    for side in SIDES:
        add_capsule(
            "trunk",
            0.8 * at[f"hip_{side}"] + 0.4 * at["spine"],
            at[f"shoulder_{side}"] * (1, 0.4, 0.85),
            0.095,
        )
    for side in SIDES:  # these overlap at the joints
        spec.add_exclude(bodyname1="trunk", bodyname2=f"thigh_{side}")
    return spec.compile()


def joint_positions(model: mujoco.MjModel, pose: Pose, person: Person) -> Floats:
    """The model's `qpos` that is nearest to a pose of one moment, whose channels have the shape (1,)."""
    body, now = build_body(pose, person), Pose(*np.ravel(pose))
    points, degrees = body.points[0], {**now._asdict()}
    for side, sign in SIDES.items():
        shoulder = Joint[f"SHOULDER_{side.upper()}"]
        x, y, z = (points[shoulder + 1] - points[shoulder]) @ body.trunk_axes[0]
        degrees[f"raise_{side}"] = np.degrees(np.arctan2(x, -z))
        degrees[f"spread_{side}"] = np.degrees(np.arctan2(sign * y, np.hypot(x, z)))
        degrees[f"apart_{side}"] = now.legs_apart
        degrees[f"ankle_{side}"] = -min(degrees[f"knee_{side}"] - degrees[f"thigh_{side}"], 30)
    turn = Rotation.from_euler("ZYX", [now.heading, now.pitch, -now.roll], degrees=True)
    hinges = [degrees.get(model.joint(index).name, 0) for index in range(1, model.njnt)]
    return np.r_[points[Joint.HIP_CENTER], np.roll(turn.as_quat(), 1), np.radians(hinges)]
