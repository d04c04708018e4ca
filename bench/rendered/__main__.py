"""Contact sheets: `python -m bench.rendered falls|daily FIRST_SEED COUNT sheet.png`."""

import argparse

import cv2
import numpy as np

from bench.rendered import RenderedScene, daily_scene, fall_scene

_COLUMNS = 10


def tile(scene: RenderedScene, time: float, caption: str) -> np.ndarray:
    """Depth in colour, with the people lightened."""
    frame = min(scene.times.searchsorted(time), len(scene.times) - 1)
    depth = scene.images[frame].depth
    picture = cv2.applyColorMap(cv2.convertScaleAbs(depth, alpha=255 / 7000), cv2.COLORMAP_TURBO)
    people = np.isin(scene.images.owners(frame), range(len(scene.people)))
    picture[people] = picture[people] // 3 + 170
    picture[depth == 0] = 0
    for colour, thickness in (((0, 0, 0), 3), ((255, 255, 255), 1)):
        cv2.putText(picture, caption, (2, 11), cv2.FONT_HERSHEY_PLAIN, 0.8, colour, thickness)
    return picture


def fall_tiles(seed: int) -> list[np.ndarray]:
    scene = fall_scene(seed)
    fall = scene.falls[0]
    moments = [0, *np.linspace(fall.start, fall.landing, 3), scene.times[-1]]
    captions = [
        f"{seed} {fall.kind}",
        *(f"{time:.1f} s" for time in moments[1:-1]),
        f"{fall.hidden:.0%} hidden",
    ]
    return [tile(scene, *pair) for pair in zip(moments, captions, strict=True)]


def daily_tiles(seed: int) -> list[np.ndarray]:
    scene = daily_scene(seed)
    return [tile(scene, time + 1.5, f"{time:.0f} {name}") for time, name in scene.events]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", choices=["falls", "daily"])
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("sheet")
    options = parser.parse_args()
    tiles_of = fall_tiles if options.scenes == "falls" else daily_tiles
    tiles = [picture for seed in range(options.count) for picture in tiles_of(options.first + seed)]
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % _COLUMNS)
    rows = [np.hstack(tiles[start : start + _COLUMNS]) for start in range(0, len(tiles), _COLUMNS)]
    cv2.imwrite(options.sheet, np.vstack(rows))


if __name__ == "__main__":
    main()
