"""A whole trajectory as one vector, whose inner products say how alike two movements are."""

from dataclasses import dataclass

import numpy as np

from posture_reliability.actions.channels import Channels, views
from posture_reliability.actions.trajectory import FRAMES, Trajectories
from skeleton_core.arrays import Floats
from skeleton_core.geometry import unit

COMPONENTS = {"body": 64, "sway": 32, "left_arm": 32, "right_arm": 32}
SHARPNESS = {"body": 1.0, "sway": 0.5}  # of the Gaussian between two frames, against their mean square
FOURIER_FEATURES = 384  # random Fourier features that stand in for that Gaussian
TIME_WIDTH = 0.25  # frames are compared when they lie within about this share of the action
NOISE_FLOOR = 0.06  # variance below which a direction of movement hardly counts
LEAST_WEIGHT = 0.75  # of an unreliable channel; lower loses more by discarding than it gains
BATCH = 64

_PHASE = np.linspace(-1, 1, FRAMES, dtype=np.float32)
_TIME_CHANNELS = np.column_stack(
    [np.full_like(_PHASE, 0.3), 0.4 * _PHASE]
)  # adds means and trends to covariances
_SPANS = (slice(None), slice(FRAMES * 6 // 10), slice(FRAMES * 4 // 10, None))
_TIME_WINDOWS = np.exp(
    -np.square((_PHASE - np.linspace(-1, 1, 5, dtype=np.float32)[:, None]) / (2 * TIME_WIDTH))
)


@dataclass(frozen=True)
class Descriptor:
    """Projections, learned without labels, that turn a trajectory into vectors of a fixed size."""

    arrays: dict[str, Floats]  # for each view its centre and projection, and for some their waves

    @classmethod
    def fit(cls, trajectories: Trajectories) -> "Descriptor":
        random, arrays = np.random.default_rng(0), {}
        for name, groups in views(trajectories).items():
            values, trust = (part.reshape(-1, part.shape[2]) for part in _stacked(groups))
            centre = (values * trust).sum(axis=0) / (trust.sum(axis=0) + 1e-6)
            deviations = (values - centre) * trust
            covariance = (deviations.T @ deviations / len(values)).astype(float)
            # Every group of channels gets the same total variance.
            sizes = [group.values[0, 0].size for group in groups]
            variances = np.add.reduceat(covariance.diagonal(), np.cumsum([0, *sizes[:-1]]))
            scale = np.repeat((len(groups) * variances + 1e-6) ** -0.5, sizes)
            axes = np.linalg.eigh(covariance * scale * scale[:, None])[1][:, -COMPONENTS[name] :]
            arrays[f"{name}_centre"] = centre
            arrays[f"{name}_projection"] = axes * scale[:, None] * (covariance.diagonal() > 0)[:, None]
            if name in SHARPNESS:
                arrays[f"{name}_waves"] = _waves(COMPONENTS[name], random) * np.sqrt(2 * SHARPNESS[name])
        return cls({name: array.astype(np.float32) for name, array in arrays.items()})

    def describe(self, trajectories: Trajectories) -> list[Floats]:
        """Four blocks with rows of length one: body and arm covariances, poses and sway over time."""
        batches = (
            self._describe(Trajectories(*(part[start : start + BATCH] for part in trajectories)))
            for start in range(0, len(trajectories.points), BATCH)
        )
        return [unit(np.concatenate(block)) for block in zip(*batches, strict=True)]

    def _describe(self, trajectories: Trajectories) -> list[Floats]:
        frames = {}
        for name, groups in views(trajectories).items():
            values, trust = _stacked(groups)
            # Centred first, so that an unreliable channel falls back to the mean and not to zero.
            deviations = (values - self.arrays[f"{name}_centre"]) * trust
            frames[name] = deviations @ self.arrays[f"{name}_projection"]
        return [
            _covariances(frames["body"]),
            np.hstack([_covariances(frames["left_arm"]), _covariances(frames["right_arm"])]),
            *(_frame_kernel(frames[name] @ self.arrays[f"{name}_waves"]) for name in SHARPNESS),
        ]


def _stacked(groups: list[Channels]) -> tuple[Floats, Floats]:
    """(N, frames, D) values and their weights, both zero where a joint never shows."""
    values = np.concatenate([group.values.reshape(*group.trust.shape[:2], -1) for group in groups], axis=2)
    trust = np.concatenate([group.trust.repeat(group.values.shape[3], axis=2) for group in groups], axis=2)
    present = np.isfinite(values)
    return np.where(present, values, 0), np.maximum(trust, LEAST_WEIGHT) * present


def _waves(size: int, random: np.random.Generator) -> Floats:
    """Orthogonal random frequencies, which approximate a Gaussian better than independent ones."""
    bases = np.linalg.qr(random.normal(size=(FOURIER_FEATURES // size, size, size)))[0]
    waves: Floats = np.hstack(list(bases)) * np.sqrt(random.chisquare(size, FOURIER_FEATURES))
    return waves


def _frame_kernel(phases: Floats) -> Floats:
    """Inner products of these sum a Gaussian over pairs of frames that are close in relative time."""
    return np.concatenate([_TIME_WINDOWS @ np.cos(phases), _TIME_WINDOWS @ np.sin(phases)], axis=1).reshape(
        len(phases), -1
    )


def _covariances(frames: Floats) -> Floats:
    """Which channels move together: in the whole action, its first part and its last part.

    A covariance C becomes C / (C + NOISE_FLOOR), so that the shape of a movement counts for more than its
    size. The usual matrix logarithm is no more accurate, and needs slow eigenvectors.
    """
    frames = np.concatenate(
        [frames, np.broadcast_to(_TIME_CHANNELS, (len(frames), *_TIME_CHANNELS.shape))], axis=2
    )
    upper = np.flatnonzero(np.tri(frames.shape[2], dtype=bool))
    shapes = []
    for span in _SPANS:
        part = frames[:, span]
        across, count = part.transpose(0, 2, 1), part.shape[1]
        # Frames are fewer than channels, so invert their Gram matrix, which gives the same result.
        gram = part @ across + count * NOISE_FLOOR * np.eye(count, dtype=np.float32)
        shapes.append((across @ np.linalg.inv(gram) @ part).reshape(len(frames), -1)[:, upper])
    return np.hstack(shapes)
