"""The silhouette stage."""

import math
from dataclasses import replace

import numpy as np

from kinect_bridge.silhouettes.blindness import BlindnessCheck, is_dark
from kinect_bridge.silhouettes.blobs import squared_distances
from kinect_bridge.silhouettes.floor_map import Surfaces, bare_floor
from kinect_bridge.silhouettes.track import Track
from kinect_bridge.silhouettes.view import View, shrink
from kinect_bridge.silhouettes.viewpoint import Viewpoint
from skeleton_core.arrays import Floats
from skeleton_core.block import Block
from skeleton_core.camera import Images
from skeleton_core.silhouettes import NO_SILHOUETTES, BareFloor, Blindness, Silhouettes

PERIOD = 0.5  # seconds between the chores that need not be done in every frame
JOINT_GAP = 0.3  # metres from a skeleton's typical joint to its silhouette


class SilhouetteFinder:
    """Fills in each frame's silhouettes. On a robot, the floor is the camera's pose in a fixed frame."""

    def __init__(self, on_robot: bool = False) -> None:
        self._on_robot = on_robot
        self._blindness = BlindnessCheck()
        self._viewpoint: Viewpoint | None = None
        self._chores_done = -math.inf
        self._surfaces: Surfaces | None = None

    def process(self, block: Block) -> Block:
        if block.images is None:
            return block
        found = []
        for frame, (images, rows) in enumerate(zip(block.images, block.rows_by_frame(), strict=True)):
            skeletons = {int(block.body_ids[row]): block.positions[row] for row in rows}
            known = bool(block.floor_known[frame])
            seen = self._find(float(block.times[frame]), images, block.floor[frame], known, skeletons)
            if seen.blindness is None and (seen.standing_down or not known) and is_dark(images.color):
                seen = replace(seen, blindness=Blindness.DARK)
            found.append(seen)
        return replace(block, silhouettes=found)

    def _find(
        self, time: float, images: Images, pose: Floats, floor_known: bool, skeletons: dict[int, Floats]
    ) -> Silhouettes:
        if images.depth is None or images.rig is None or not images.depth.size:
            return replace(NO_SILHOUETTES, blindness=Blindness.NO_DEPTH)
        millimetres = shrink(images.depth)
        if blindness := self._blindness.check(time, millimetres):
            return replace(NO_SILHOUETTES, blindness=blindness)
        view = View.of(time, millimetres, images.rig.depth, pose, floor_known)
        viewpoint = self._viewpoint = self._viewpoint or Viewpoint(view, self._on_robot)
        if not viewpoint.is_steady(view):
            return replace(NO_SILHOUETTES, standing_down=True)
        follower = viewpoint.follower
        follower.follow(view)
        present = [track for track in follower.tracks if track.seen == time]
        ids = _skeleton_ids(present, skeletons)
        people = [track for track in present if track.is_reported]
        bare = self._do_chores(view, viewpoint) if time - self._chores_done >= PERIOD else None
        if not people:
            return NO_SILHOUETTES if bare is None else replace(NO_SILHOUETTES, bare_floor=bare)
        if floor_known and not (self._surfaces and self._surfaces.hold_for(view)):
            self._surfaces = Surfaces(view, follower.background)
        values = np.array([self._measure(person) for person in people], np.float32)
        body_ids = np.array([ids.get(person, person.body_id) for person in people], np.int64)
        return Silhouettes(body_ids, values[:, :2], *values[:, 2:].T, bare_floor=bare)  # type: ignore[misc]

    def _do_chores(self, view: View, viewpoint: Viewpoint) -> BareFloor | None:
        follower = viewpoint.follower
        self._chores_done = view.time
        occupied = [(person.rest or person.blob).pixels for person in follower.people]
        follower.background.fade(view, np.concatenate([np.empty(0, np.intp), *occupied]))
        return bare_floor(view, viewpoint.places_in_doubt()) if view.floor_known else None

    def _measure(self, person: Track) -> list[float]:
        blob = person.blob
        support = self._surfaces.support(blob) if self._surfaces and blob.view.floor_known else math.nan
        support = person.steady_support(support)
        return [*blob.place, blob.top, blob.middle, blob.length, blob.area, support, person.reliability]


def _skeleton_ids(tracks: list[Track], skeletons: dict[int, Floats]) -> dict[Track, int]:
    """Pair skeletons with the tracks that they lie in, closest first."""
    pairs = []
    for body_id, positions in skeletons.items():
        joints = positions[~np.isnan(positions[:, 2])].T
        for index, track in enumerate(tracks if joints.size else []):
            gaps = np.sort(squared_distances(joints, track.blob.sample).min(axis=1))
            pairs.append((float(gaps[len(gaps) // 2]), body_id, index))
    ids: dict[Track, int] = {}
    for gap, body_id, index in sorted(pairs):
        if gap < JOINT_GAP**2 and tracks[index] not in ids and body_id not in ids.values():
            ids[tracks[index]] = body_id
    for track in tracks:
        track.personhood.note_skeleton(track.blob, track in ids)
    return ids
