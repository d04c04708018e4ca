import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment import gallery as gallery_module
from gait_recognition.enrolment import gallery_file
from gait_recognition.enrolment.gallery import Enrolled, Gallery
from skeleton_core.errors import InputError
from walkers import PEOPLE, walk, walks


@pytest.fixture
def gallery(tmp_path):
    return Gallery(tmp_path / "people" / "gallery.npz")


def names(gallery):
    return [person.name for person in gallery.people()]


def stored(gallery):
    with np.load(gallery.path) as arrays:
        return {name: arrays[name].tobytes() for name in arrays}


def test_the_default_gallery_is_private_and_in_the_data_folder():
    gallery = Gallery()
    assert (gallery.people(), gallery.model()) == ([], None)
    gallery.enroll(walks("Ada"))
    assert gallery.path.is_relative_to(os.environ["XDG_DATA_HOME"])
    assert gallery.path.stat().st_mode & 0o777 == 0o600


def test_walks_add_up_but_never_twice(gallery):
    first, second = walks("Ada")
    assert gallery.enroll([first]) == [Enrolled("Ada", len(first.cycles), 1)]
    assert gallery.enroll([first, second]) == [Enrolled("Ada", len(first.cycles) + len(second.cycles), 2)]


def test_too_little_walking_changes_nothing(gallery):
    gallery.enroll(walks("Ada"))
    before, short = stored(gallery), Walk("Ben", walk("Ben", 0).cycles[:2])
    for attempt in ([*walks("Cy"), short, Walk("Ben", [])], [short, short]):
        with pytest.raises(InputError, match="Found 2 gait cycles of 'Ben', and enrolling needs at least 3"):
            gallery.enroll(attempt)
    with pytest.raises(InputError, match="Found 0 gait cycles of 'Ada'"):
        gallery.enroll([Walk("Ada", [])])
    assert stored(gallery) == before


@pytest.mark.parametrize("name", ["Zoë / 2nd floor", "../x", "李明", "[bold]", "=1+1", "007"])
def test_any_name_works(gallery, name):
    gallery.enroll([Walk(name, walk("Ada", 0).cycles)])
    assert gallery.model().people == [name]
    assert gallery.forget(f" {name} ".replace("ë", "e\N{COMBINING DIAERESIS}")).name == name
    assert (gallery.people(), gallery.model()) == ([], None)


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "\x1b[2J", "x" * 201])
def test_what_is_no_name_is_refused(gallery, name):
    with pytest.raises(InputError, match="is no name"):
        gallery.enroll([Walk(name, walk("Ada", 0).cycles)])


def test_forgetting_leaves_the_gallery_as_if_never_enrolled(gallery, tmp_path):
    never = Gallery(tmp_path / "never.npz")
    never.enroll(walks("Ada", "Cy"))
    gallery.enroll(walks("Ada", "Ben", "Cy"))
    gallery.forget("Ben")
    assert stored(gallery) == stored(never)
    with pytest.raises(InputError, match="Nobody called 'Ben'"):
        gallery.forget("Ben")


def test_the_method_is_kept_until_another_is_given(gallery):
    gallery.enroll(walks("Ada"), "ols-svm")
    gallery.enroll(walks("Ben"))
    assert gallery.model().method == "ols-svm"


def test_a_later_revision_refits_from_the_stored_cycles(gallery, monkeypatch):
    gallery.enroll(walks("Ada", "Ben"))
    cycle = walk("Ben", 9).cycles[1]
    before = gallery.model().observe(cycle)
    monkeypatch.setattr(gallery_file, "REVISION", gallery_file.REVISION + 1)
    assert gallery_file.read(gallery.path).model is None
    assert gallery.model().observe(cycle).margins == pytest.approx(before.margins)


def test_writers_at_once_lose_nobody(gallery):
    enrolments = [walks(name) for name in PEOPLE]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: Gallery(gallery.path).enroll(each), enrolments))
    assert names(gallery) == list(PEOPLE)


def test_a_killed_writer_leaves_the_gallery_whole_and_no_draft_outlives_forgetting(gallery):
    gallery.enroll(walks("Ada"))
    before = stored(gallery)
    program = (
        "import os, sys; from gait_recognition.enrolment.gallery import Gallery;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9); Gallery(sys.argv[1]).forget('Ada')"
    )
    assert subprocess.run([sys.executable, "-c", program, gallery.path]).returncode == -signal.SIGKILL
    assert stored(gallery) == before
    assert list(gallery.path.parent.glob(".*.part"))
    gallery.forget("Ada")
    assert not list(gallery.path.parent.glob(".*.part"))


@pytest.mark.parametrize("lost", ["positions", "Verifier/whitening"])
def test_a_damaged_gallery_is_reported_and_never_overwritten(gallery, lost):
    gallery.enroll(walks("Ada"))
    with np.load(gallery.path) as arrays:
        np.savez(gallery.path, **{name: arrays[name] for name in arrays if name != lost})
    before = stored(gallery)
    with pytest.raises(InputError, match="damaged"):
        gallery.enroll(walks("Ben"))
    assert stored(gallery) == before


def test_a_full_gallery_is_refused(gallery, monkeypatch):
    monkeypatch.setattr(gallery_module, "MAX_PEOPLE", 1)
    with pytest.raises(InputError, match="limit of 1 people"):
        gallery.enroll(walks("Ada", "Ben"))


def test_a_gallery_is_written_with_the_members_that_the_first_release_reads(gallery):
    gallery.enroll(walks("Ada") + walks("Ben"))
    assert (
        stored(gallery).keys() == stored(Gallery(Path(__file__).parents[1] / "stored/v1/gallery.npz")).keys()
    )
