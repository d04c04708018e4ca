"""The gait stage: a name, or none, for every tracked body."""

import numpy as np

from gait_recognition.cycles.cutter import CycleCutter
from gait_recognition.enrolment.gallery import Gallery
from gait_recognition.identification.belief import Belief
from gait_recognition.identification.model import GaitModel
from gait_recognition.settings import GaitSettings
from skeleton_core.block import Block
from skeleton_core.results import Identities, Reliability


class GaitIdentifier:
    """Names the bodies of one stream from a gallery. A name lasts as long as its tracklet does."""

    def __init__(self, settings: GaitSettings | None = None, *, load: bool = True) -> None:
        """Without `load`, nobody is named until `refresh` is called."""
        self.settings = settings or GaitSettings()
        self.gallery = Gallery(self.settings.gallery)
        self.model: GaitModel | None = None
        self._model_in_use: GaitModel | None = None
        self._stamp: tuple[int, ...] = ()
        self.restart()
        if load:
            self.refresh()

    def restart(self) -> None:
        """Forget every body, as before another recording."""
        self._cutter = CycleCutter()
        self._beliefs: dict[int, Belief] = {}  # by tracklet

    def refresh(self) -> bool:
        """Load the gallery if its file has changed. Another thread may call this while `process` runs.

        A damaged file raises InputError once, and nobody is named until the file changes again.
        """
        stamp = self.gallery.stamp()
        if stamp == self._stamp:
            return False
        self._stamp, model = stamp, None
        try:
            model = self.gallery.model()
        finally:
            self.model = model
        return True

    def process(self, block: Block, reliability: Reliability) -> Identities:
        model = self.model
        if model is not self._model_in_use:
            self._adopt(model)
        tracklets, cycles = self._cutter.process(block, reliability, self.settings.track_timeout)
        people, scores, counts = [], [], []
        for row, tracklet in enumerate(tracklets):
            belief = self._beliefs.get(tracklet) or self._beliefs.setdefault(tracklet, Belief())
            if row in cycles:
                belief.cycles += 1
                if model and (scored := model.observe(cycles[row])):
                    belief.update(scored, model)
            people.append(belief.person)
            scores.append(belief.score)
            counts.append(belief.cycles)
        for tracklet in self._beliefs.keys() - self._cutter.tracklets.alive:
            del self._beliefs[tracklet]
        return Identities(people, np.array(scores, float), np.array(counts, int))

    def _adopt(self, model: GaitModel | None) -> None:
        """One model's scores mean nothing to another, but a name holds as long as its person is enrolled."""
        self._model_in_use = model
        for belief in self._beliefs.values():
            belief.recent.clear()
            if model is None or belief.person not in model.people:
                belief.person, belief.score = None, 0.0
