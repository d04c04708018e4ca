"""What the shape of one blob suggests. Lengths are metres, and areas square metres."""

import numpy as np

from kinect_bridge.silhouettes.blobs import MARGIN, STEP, Blob, breadth, squared_distances
from kinect_bridge.silhouettes.view import tolerance
from skeleton_core.arrays import Bools

TALLEST, STANDING, UPRIGHT, SEATED, LYING = 2.05, 1.3, 1.15, 0.95, 0.55  # heights of a person's top
THINNEST = 0.15  # a coat or a blanket on the floor is flatter
SCRAP, LEAST_BODY, MOST_BODY = 0.07, 0.2, 1.2  # areas
HEAD, WIDEST_HEAD = 0.08, 0.36
GIRTH = 0.45  # along the floor from an upright trunk
FURNITURE_SIZE = 0.7


def stands_free(blob: Blob) -> bool:
    """A door or a curtain is flat, or goes on around the top of the part that moves."""
    depth, width = blob.view.depth, blob.view.lens.width
    upper = blob.pixels[blob.points[2] > blob.height(0.8)]
    around = upper + np.array([[-MARGIN * width], [-MARGIN], [MARGIN]])
    elsewhere = np.ones(len(depth), bool)
    elsewhere[blob.pixels] = False
    rim = (around >= 0) & elsewhere.take(around, mode="clip")
    level = np.abs(depth.take(around, mode="clip") - depth[upper]) < STEP + tolerance(depth[upper])
    return not (np.count_nonzero(rim & level) > np.count_nonzero(rim) / 2 or is_flat(blob))


def has_head(blob: Blob) -> bool:
    """Furniture is as wide at the top as anywhere. So is someone who bows, or whose hair gives no depth."""
    head = breadth(blob.points[:, blob.points[2] > blob.height(0.99) - HEAD])
    return head < min(WIDEST_HEAD, 0.75 * blob.length)


def is_flat(blob: Blob) -> bool:
    offsets = blob.optical - blob.centre[:, None]
    noise = 0.0018 * float(blob.centre[2]) ** 2
    return bool(np.linalg.eigvalsh(offsets @ offsets.T)[0] / len(blob.pixels) < 0.015**2 + noise**2)


def looks_upright(blob: Blob) -> bool:
    return UPRIGHT < blob.top < TALLEST and 2 * SCRAP < blob.area < MOST_BODY and has_head(blob)


def is_furniture(blob: Blob) -> bool:
    """Whether it is wide and tall, and either flat or too large for a body."""
    if blob.area < 2 * LEAST_BODY or min(blob.top - blob.height(0), blob.length) < FURNITURE_SIZE:
        return False
    return is_flat(blob) or (blob.area > 4 * LEAST_BODY and blob.top > SEATED - 0.1 and not has_head(blob))


def sticking_out(blob: Blob, still: Bools) -> Bools:
    """The pixels out of reach of a standing trunk, and the still ones out of reach of any moving trunk."""
    nothing = np.zeros(len(still), bool)
    if blob.top < SEATED or blob.length < 1.5 * GIRTH:
        return nothing
    upper = blob.points[2] > 0.6 * blob.top
    moves = np.count_nonzero(upper & ~still) * blob.area / len(still) > SCRAP
    if not (moves or blob.top > STANDING):
        return nothing
    trunk = blob.points[:2, upper & ~still if moves else upper]
    gaps = squared_distances(trunk[:, :: trunk.shape[1] // 12 + 1], blob.points[:2]).min(axis=0)
    far: Bools = gaps > GIRTH**2
    return far if blob.top > STANDING else far & still
