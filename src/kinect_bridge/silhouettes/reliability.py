"""How far a silhouette's heights can be believed."""

import numpy as np

from kinect_bridge.silhouettes.blobs import STEP, Blob
from kinect_bridge.silhouettes.personhood import LEAST_BODY, UPRIGHT
from kinect_bridge.silhouettes.track import Track

MISLEADING, PARTIAL = 0.25, 0.6
DOWN_SECONDS = 0.5  # longer than the trailing leg of someone who leaves stays in view
TOO_NEAR = 0.8  # metres, within which parts of a body drop out
MARGIN = 3  # pixels, which spans the shadow beside an edge and a sensor's blank border


def reliability(person: Track) -> float:
    blob = person.blob
    if person.merged:
        return MISLEADING
    above, beside = _cut_off(blob)
    scrap = blob.area < LEAST_BODY
    if not (above or (beside and scrap) or blob.centre[2] < TOO_NEAR):
        return PARTIAL if scrap or beside else 1.0
    # The hidden part may be higher, which matters unless they are plainly up, or stay plainly down.
    stays_down = person.seen - person.low_since >= DOWN_SECONDS
    return PARTIAL if blob.top > UPRIGHT + 0.15 or stays_down else MISLEADING


def _cut_off(blob: Blob) -> tuple[bool, bool]:
    """Whether the highest part ends at the image's edge or at something nearer: above it, and beside it."""
    view, width = blob.view, blob.view.lens.width
    highest = blob.pixels[view.heights[blob.pixels] >= blob.top]
    rows, columns = np.divmod(highest, width)
    outside = np.array([rows < MARGIN, columns < MARGIN, columns >= width - MARGIN])
    neighbours = highest + np.array([[-MARGIN * width], [-MARGIN], [MARGIN]])
    nearer = view.depth.take(neighbours, mode="clip") < view.depth[highest] - 2 * STEP
    above, left, right = (outside | nearer).sum(axis=1).tolist()
    return above > 0.4 * len(highest), max(left, right) > 0.2 * len(highest)
