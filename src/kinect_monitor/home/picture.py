"""The seconds round a fall as six side views, drawn from joints and measures alone."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from skeleton_core.arrays import Floats, Ints
from skeleton_core.block import Block
from skeleton_core.joints import BONES, Joint
from skeleton_core.results import Alert
from skeleton_core.silhouettes import NO_SILHOUETTES

MOMENTS = (-3.0, -1.5, -1.0, -0.5, 0.0, 2.0)  # seconds from the alert
NEAR_ENOUGH = 0.25  # seconds between a moment and the frame that shows it
REACH = 2.5  # metres from the alert's place within which people are drawn
SCALE = 100  # pixels a metre
WIDTH, HEIGHT, FLOOR, HEADING = 340, 260, 235, 64  # pixels: of a view, down to its floor, and above all
INK, SHAPE, OTHER, FAINT, PAPER = "#1d2733", "#5b9bd5", "#ccd1d7", "#7a8490", "white"
LEGEND = (
    "From the side. A box is the height and length of a body seen by depth alone. Grey may be somebody else."
)


def draw_fall(frames: Sequence[Block], alert: Alert, title: str) -> bytes:
    """A PNG. Where there is no skeleton, a box has the silhouette's measured height and length."""
    picture = Image.new("RGB", (3 * WIDTH, HEADING + 2 * HEIGHT), PAPER)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(18)
    pen.text((12, 8), title, INK, ImageFont.load_default(24))
    pen.text((12, 38), LEGEND, FAINT, font)
    shown = [_frame_at(frames, alert.raised + moment) for moment in MOMENTS]
    place = np.array(alert.position or (0.0, 0.0))
    people = [_people_near(frame, place) if frame else ({}, {}) for frame in shown]
    places = [one[..., :2].reshape(-1, 2) for both in people for kind in both for one in kind.values()]
    middle, across = _side_view(np.concatenate([place[None], *places]))
    for index, (moment, frame, (skeletons, boxes)) in enumerate(zip(MOMENTS, shown, people, strict=True)):
        view = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
        pen = ImageDraw.Draw(view)
        pen.line([(10, FLOOR), (WIDTH - 10, FLOOR)], FAINT, 2)
        for body_id, box in boxes.items():
            column = WIDTH / 2 + SCALE * float((box[:2] - middle) @ across)
            _draw_box(pen, SHAPE if body_id == alert.body_id else OTHER, column, *box[2:].tolist())
        for body_id, joints in sorted(skeletons.items(), key=lambda one: one[0] == alert.body_id):
            columns = WIDTH / 2 + SCALE * ((joints[:, :2] - middle) @ across)
            pixels = np.column_stack([columns, FLOOR - SCALE * joints[:, 2]])
            _draw_skeleton(pen, INK if body_id == alert.body_id else OTHER, pixels)
        if not (skeletons or boxes):
            pen.text((WIDTH / 2, HEIGHT / 2), "not seen" if frame else "no frame", FAINT, font, "mm")
        pen.text((12, 6), f"{moment:+g} s" if moment else "alert", INK, font)
        picture.paste(view, (index % 3 * WIDTH, HEADING + index // 3 * HEIGHT))
    picture.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def _frame_at(frames: Sequence[Block], stamp: float) -> Block | None:
    """Of frames with one stamp, as in a replay that loops, the latest."""
    near = [frame for frame in reversed(frames) if abs(frame.stamps[0] - stamp) <= NEAR_ENOUGH]
    return min(near, key=lambda frame: float(abs(frame.stamps[0] - stamp)), default=None)


def _people_near(frame: Block, place: Floats) -> tuple[dict[int, Floats], dict[int, Floats]]:
    """By body id: skeletons as joints, and other silhouettes as x, y, length, bottom and top."""

    def near(body_ids: Ints, bodies: Floats) -> dict[int, Floats]:
        pairs = zip(body_ids.tolist(), bodies, strict=True)
        return {
            key: one for key, one in pairs if (np.linalg.norm(one[..., :2] - place, axis=-1) < REACH).any()
        }

    (seen,) = frame.silhouettes or [NO_SILHOUETTES]
    bottom = np.where(np.isnan(seen.support), np.maximum(2 * seen.middle - seen.top, 0), seen.support)
    boxes = np.column_stack([seen.places, seen.length, np.minimum(bottom, seen.top), seen.top])
    drawn = ~np.isin(seen.body_ids, frame.body_ids) & (np.abs(boxes) < 1e6).all(axis=1)
    return near(frame.body_ids, frame.points), near(seen.body_ids[drawn], boxes[drawn])


def _side_view(places: Floats) -> tuple[Floats, Floats]:
    """The middle of the places, and the direction along the floor in which they spread most."""
    places = places[np.isfinite(places).all(axis=1)]
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    return middle, np.linalg.svd(places - places.mean(axis=0), full_matrices=False)[2][0]


def _draw_box(
    pen: ImageDraw.ImageDraw, color: str, column: float, length: float, bottom: float, top: float
) -> None:
    half = SCALE * abs(length) / 2
    pen.rectangle((column - half, FLOOR - SCALE * top, column + half, FLOOR - SCALE * bottom), color)


def _draw_skeleton(pen: ImageDraw.ImageDraw, color: str, pixels: Floats) -> None:
    for bone in pixels[BONES]:
        if np.isfinite(bone).all():
            pen.line(bone.ravel().tolist(), color, 4)
    if np.isfinite(head := pixels[Joint.HEAD]).all():
        pen.ellipse([*(head - 10).tolist(), *(head + 10).tolist()], color)
