"""Synthetic scenes in furnished rooms, as depth images with ground truth. A seed decides everything.

    scene = fall_scene(7)    # about ten seconds, with one fall
    scene = daily_scene(7)   # ten minutes, with none

`RenderedScene` lists what a scene holds. Seeds from UNSEEN up are for the final figures, and not for design.
"""

from bench.rendered.daily import daily_scene
from bench.rendered.falls import fall_scene
from bench.rendered.scene import UNSEEN, RenderedScene, TrueFall

__all__ = ["UNSEEN", "RenderedScene", "TrueFall", "daily_scene", "fall_scene"]
