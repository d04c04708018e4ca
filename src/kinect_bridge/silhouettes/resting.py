"""Someone who is still keeps their pixels, whatever goes on around them."""

import numpy as np

from kinect_bridge.silhouettes.background import Background
from kinect_bridge.silhouettes.blobs import GIRTH, LEAST_PIXELS, Blob
from kinect_bridge.silhouettes.track import MEMORY, Track, further
from kinect_bridge.silhouettes.view import View

STIRRED, LEFT = 0.15, 0.5  # shares of a resting body's pixels
COMPANY = 0.5  # metres
HIDDEN_TOP = 0.2  # metres


def stays_at_rest(person: Track, view: View, tracks: list[Track], background: Background) -> bool:
    """If so, the person is given what shows of them. Being covered ends no rest; being seen through does."""
    if (rest := person.rest) is None:
        return False
    gaps = further(rest, view)
    shown, left = rest.pixels[np.abs(gaps) <= 1], np.count_nonzero(gaps > 1)
    if left > LEFT * (left + len(shown)) and left > STIRRED * len(gaps):
        person.rest = None
        return False
    risen = np.count_nonzero((gaps < -1) & (view.depth[rest.pixels] > rest.optical[2] - GIRTH))
    if left + risen > STIRRED * len(gaps) and not any(_is_company(t, person, rest) for t in tracks):
        return False
    if len(shown) >= LEAST_PIXELS:
        blob = Blob(view, shown)
        person.move_to(blob, background, merged=blob.top < rest.top - HIDDEN_TOP)
    return True


def _is_company(other: Track, person: Track, rest: Blob) -> bool:
    """Whether it is somebody else, next to them or in front."""
    if other is person or not (other.is_stranger or other.is_person) or other.seen <= person.seen - MEMORY:
        return False
    return bool(
        rest.gaps_to(other.blob.sample).min() < COMPANY or np.isin(rest.pixels, other.blob.pixels).any()
    )
