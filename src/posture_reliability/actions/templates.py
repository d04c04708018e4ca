"""The paper's action classifier: align to each class's template, then score its keyframes (section 7.5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posture_reliability.actions.alignment import frame_distances, keyframes, matching_frames, most_typical
from posture_reliability.actions.motion import Motion
from posture_reliability.actions.trajectory import first_leftward
from posture_reliability.max_margin.features import PoseFeatures, tracked_joints
from posture_reliability.max_margin.hyperplanes import Hyperplanes
from posture_reliability.max_margin.methods import PAPER_METHODS
from posture_reliability.max_margin.weights import require_term, weight_bounds
from skeleton_core.arrays import Array, Floats, Ints

FRAMES = 40  # every motion is brought to this length by dropping or repeating frames
KEYFRAMES = (5, 17)  # between these, half of a typical example's frames: the paper's 9 and 17
MAX_TEMPLATE_CANDIDATES = 40
CONFIDENCE_SLOPE = 0.3  # a movement is an action from about where it crosses the hyperplane


@dataclass(frozen=True)
class _Sequences:
    features: PoseFeatures
    weighting: str
    values: Floats  # (N, FRAMES, D); NaN if absent
    terms: Floats  # (N, FRAMES, J, 4)

    @classmethod
    def of(cls, motions: Sequence[Motion], method: str, joints: Ints) -> "_Sequences":
        relative, weighting = PAPER_METHODS[method]
        features = PoseFeatures(tuple(joints.tolist()), relative)
        even = [motion.rows(np.arange(FRAMES) * len(motion) // FRAMES) for motion in motions]
        values = np.array([features.values(motion.points, first_leftward(motion.points)) for motion in even])
        return cls(features, weighting, values, np.array([motion.terms for motion in even]))

    def picked(self, examples: Ints, frames: Ints) -> tuple[Floats, Floats, Floats]:
        """The features of (M, keys) frames laid end to end, and the bounds on their weights."""
        terms = self.terms[examples[:, None], frames].reshape(-1, *self.terms.shape[2:])
        by_feature = self.features.terms(terms).reshape(len(frames), -1, terms.shape[2])
        values = self.values[examples[:, None], frames].reshape(len(frames), -1)
        return values, *weight_bounds(by_feature, self.weighting)


@dataclass(frozen=True)
class TemplateClassifier:
    """For each class, a typical example to warp a motion on to, and a hyperplane over its keyframes."""

    method: str
    arrays: dict[str, Array]  # the joints and their mean features; per class, a template and a hyperplane

    @classmethod
    def fit(cls, motions: Sequence[Motion], classes: Ints, method: str) -> "TemplateClassifier":
        from posture_reliability.max_margin.learning import Learner  # imports scikit-learn

        require_term(np.concatenate([motion.terms for motion in motions]), PAPER_METHODS[method].weighting)
        joints = np.array(tracked_joints(np.concatenate([motion.points for motion in motions])))
        sequences = _Sequences.of(motions, method, joints)
        mean = np.nan_to_num(sequences.values).mean(axis=(0, 1))
        poses = np.nan_to_num(sequences.values - mean)
        count = int(np.clip(np.median([len(motion) for motion in motions]) / 2, *KEYFRAMES))
        parts = []
        for members in classes == np.arange(classes.max() + 1)[:, None]:
            candidates = poses[members][:: members.sum() // MAX_TEMPLATE_CANDIDATES + 1]
            template = candidates[most_typical(candidates)]
            keys = keyframes(template, count)
            frames = matching_frames(frame_distances(template, poses))[:, keys]
            plane, _ = Learner().fit(*sequences.picked(np.arange(len(poses)), frames), members[None])
            parts.append({"template": template, "keyframes": keys, **vars(plane)})
        by_class = {name: np.array([part[name] for part in parts]) for name in parts[0]}
        return cls(method, {"joints": joints, "mean": mean, **by_class})

    def assess(self, motions: Sequence[Motion]) -> tuple[Floats, Floats]:
        scores = np.array([self._scores(motion) for motion in motions])
        return scores, 1 + CONFIDENCE_SLOPE * (scores - 1)

    def _scores(self, motion: Motion) -> list[float]:
        arrays = self.arrays
        sequence = _Sequences.of([motion], self.method, arrays["joints"])
        distances = frame_distances(arrays["template"], np.nan_to_num(sequence.values - arrays["mean"]))
        frames = np.take_along_axis(matching_frames(distances), arrays["keyframes"], axis=1)
        planes = map(Hyperplanes, arrays["centre"], arrays["normals"], arrays["offsets"])
        return [
            plane.scores(*sequence.picked(np.zeros(1, int), keys[None])).item()
            for plane, keys in zip(planes, frames, strict=True)
        ]
