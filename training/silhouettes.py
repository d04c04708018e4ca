"""Trains the network that tells people from pets and things: python -m training.silhouettes"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import confusion_matrix
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from kinect_monitor.simulator import Film
from skeleton_core.arrays import Floats, Ints
from training.examples import examples
from training.scenes import deserted_films, inhabited_films

WEIGHTS = Path(__file__).parents[1] / "src/kinect_bridge/silhouettes/looks.npz"
FIRST_SEED = 5000  # clear of the benchmarks' seeds
SCENES = {inhabited_films: 600, deserted_films: 200}


def examples_of(films: Callable[[int], list[Film]], seed: int) -> tuple[Floats, Ints]:
    rng = np.random.default_rng(seed)
    found = [example for film in films(seed) for example in examples(film, rng)]
    return np.array([row for row, _ in found], np.float32), np.array([kind for _, kind in found], int)


def main() -> None:
    jobs = [(films, FIRST_SEED + index) for films, count in SCENES.items() for index in range(count)]
    scenes = [scene for job in jobs if len((scene := examples_of(*job))[1])]
    rows, kinds = (np.concatenate(column) for column in zip(*scenes, strict=True))
    scaler, checked = StandardScaler().fit(rows), len(rows) // 20
    network = MLPClassifier(
        (128, 64), alpha=0.03, batch_size=512, max_iter=30, warm_start=True, random_state=0
    )
    for rate in (2e-3, 2e-4):
        network.set_params(learning_rate_init=rate).fit(scaler.transform(rows[checked:]), kinds[checked:])
    print(f"{len(rows)} blobs. Bodies, parts, pets and things that were left out, with the truth in rows:")
    print(confusion_matrix(kinds[:checked], network.predict(scaler.transform(rows[:checked]))))
    layers = [np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)]
    np.savez(WEIGHTS, *(array.astype(np.float32) for array in (scaler.mean_, scaler.scale_, *layers)))


if __name__ == "__main__":
    main()
