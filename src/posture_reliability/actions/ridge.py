"""Kernel ridge regression on descriptors, and choosing its settings within the training examples."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, special

from skeleton_core.arrays import Array, Floats, Ints

# Shares of the descriptor's blocks: body covariances, arm covariances, poses and sway.
MIXES = ((0.3, 0.3, 0.3, 0.1), (0.45, 0.45, 0.1, 0.0), (0.2, 0.0, 0.0, 0.8))
PENALTIES = (0.02, 0.15)
MAX_TRIAL_EXAMPLES = 1000
TYPICAL = (0.6, 0.9)  # bounds on the output that an unseen example is expected to get
SIMILARITY = (0.1, 0.3)  # two classes' mean output for each other, from unrelated to alike
SHARPNESS = 8.0  # from regression outputs to logits, unless held-out examples show better

Blocks = list[Floats]


class Choice(NamedTuple):
    """Settings of the regression, with the calibration and the loss that cross-validation gave them."""

    mirror: bool = False  # whether an action is the same on the other side of the body
    mix: tuple[float, ...] = MIXES[0]
    penalty: float = PENALTIES[0]
    confidence: Floats | None = None  # see _confidence_map
    calibration: Floats | None = None  # the sharpness, then each class's prior
    loss: float = np.inf


def choose(plain: Blocks, mirrored: Blocks, *, classes: Ints, groups: Ints) -> Choice:
    """The settings that best predict each group of examples from the other groups."""
    rows = np.flatnonzero(classes >= 0)
    rows = np.random.default_rng(0).permutation(rows)[:MAX_TRIAL_EXAMPLES]
    targets, groups = _targets(classes)[rows], groups[rows]
    spread = np.array([len(set(groups[members > 0])) for members in targets.T])
    judged = targets @ spread > 1  # a class that only one group shows cannot be predicted without it
    if (spread > 1).sum() < 2:
        return Choice()
    both = (np.vstack([one[rows], other[rows]]) for one, other in zip(plain, mirrored, strict=True))
    grams = np.array([block @ block.T for block in both])

    def tried(mirror: bool, mix: tuple[float, ...], penalty: float) -> Choice:
        copies = 1 + mirror
        size = copies * len(rows)
        gram = np.tensordot(mix, grams[:, :size, :size], 1)
        scores = held_out(gram, np.tile(targets, (copies, 1)), np.tile(groups, copies), penalty)
        scores, truth = scores[: len(rows)][judged], targets[judged]
        return Choice(mirror, mix, penalty, _confidence_map(scores, truth), *_calibrate(scores, truth))

    # Mirroring must prove itself on every class, or a left-handed exercise could pass for the right one.
    sides = (False, True) if judged.all() else (False,)
    mirror = min((tried(side, MIXES[0], PENALTIES[0]) for side in sides), key=lambda trial: trial.loss).mirror
    return min((tried(mirror, *rest) for rest in product(MIXES, PENALTIES)), key=lambda trial: trial.loss)


def fit(variants: list[Blocks], classes: Ints, choice: Choice) -> dict[str, Array]:
    """Each variant describes all the examples. Gives the arrays that inference needs."""
    targets = np.tile(_targets(classes), (len(variants), 1))
    described = np.block(variants)
    shares = np.repeat(np.sqrt(choice.mix, dtype=np.float32), [block.shape[1] for block in variants[0]])
    described *= shares
    system = _system(described @ described.T, targets, choice.penalty)
    duals = linalg.solve(system, targets, assume_a="pos", overwrite_a=True).astype(np.float32)
    calibration = _usual(targets) if choice.calibration is None else choice.calibration
    confidence = np.eye(targets.shape[1]) / TYPICAL[1] if choice.confidence is None else choice.confidence
    return {
        "weights": duals.T @ described * shares,
        "offsets": duals.sum(axis=0),
        "evidence": confidence,  # its name in model files
        "sharpness": calibration[:1],
        "priors": calibration[1:],
    }


def _targets(classes: Ints) -> Floats:
    targets: Floats = (classes[:, None] == np.arange(classes.max() + 1)).astype(float)
    return targets


def _balancing_weights(targets: Floats) -> Floats:
    """Weights that make each class count alike; 1 for an example of no class."""
    counts = targets.sum(axis=0)
    balance: Floats = 1 + targets @ (counts[counts > 0].mean() / counts.clip(1) - 1)
    return balance


def _system(gram: Floats, targets: Floats, penalty: float) -> Floats:
    system = np.add(gram, 1, dtype=float)  # the 1 is an intercept
    system[np.diag_indices(len(gram))] += penalty / _balancing_weights(targets)
    return system


def held_out(gram: Floats, targets: Floats, groups: Ints, penalty: float) -> Floats:
    """What regression without each group would predict for it, all from one inverse."""
    inverse = linalg.inv(_system(gram, targets, penalty), overwrite_a=True)
    duals, scores = inverse @ targets, targets.copy()
    for members in groups == np.unique(groups)[:, None]:
        scores[members] -= np.linalg.solve(inverse[np.ix_(members, members)], duals[members])
    return scores


def _confidence_map(scores: Floats, targets: Floats) -> Floats:
    """The map from outputs to the confidence in each action, about 1 for an unseen example.

    Actions that look alike, such as an exercise done well and badly, split their output, so each counts the
    other's too.
    """
    outputs = scores.clip(0)
    shared = targets.T @ outputs / targets.sum(axis=0).clip(1)[:, None]
    similarity = np.interp((shared + shared.T) / 2, SIMILARITY, (0, 1))
    np.fill_diagonal(similarity, 1)
    confidence: Floats = similarity / np.clip(np.median((outputs @ similarity).max(axis=1)), *TYPICAL)
    return confidence


def _usual(targets: Floats) -> Floats:
    return np.append(SHARPNESS, np.zeros(targets.shape[1]))


def _calibrate(scores: Floats, targets: Floats) -> tuple[Floats, float]:
    """The sharpness and priors with the least balanced log loss, held gently near the usual ones."""
    balance, usual = _balancing_weights(targets)[:, None], _usual(targets)
    pull = np.append(0.05, np.ones(targets.shape[1]))

    def loss(values: Floats) -> tuple[float, Floats]:
        logs = special.log_softmax(scores * values[0] + values[1:], axis=1)
        errors, drift = (np.exp(logs) - targets) * balance, values - usual
        slope = np.append((errors * scores).sum(), errors.sum(axis=0)) + pull * drift
        return pull @ drift**2 / 2 - (balance * targets * logs).sum(), slope

    limits = [(1, None)] + [(None, None)] * targets.shape[1]
    best = optimize.minimize(loss, usual, jac=True, bounds=limits)
    return best.x, best.fun
