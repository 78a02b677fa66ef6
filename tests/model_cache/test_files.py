import pickle
import shutil
from importlib.resources import files as package
from pathlib import Path

import numpy as np
import pytest

from bot.model_cache import files

ARRAYS = {"rows": np.arange(12, dtype=np.float32).reshape(3, 4), "objects": np.array([{"a": 1}, None])}


@pytest.fixture
def saved(tmp_path):
    files.save(ARRAYS, tmp_path / "models" / "taste.pickle")
    return tmp_path / "models" / "taste.pickle"


def test_arrays_come_back_as_they_were_and_can_be_changed(saved):
    np.testing.assert_equal(loaded := files.load(saved), ARRAYS)
    loaded["rows"][0] = -1
    np.testing.assert_equal(files.load(saved), ARRAYS)


def test_a_loaded_model_outlasts_its_file(saved):
    loaded = files.load(saved)
    files.save({"rows": np.zeros(12)}, saved)
    files.purge(saved.parent)
    np.testing.assert_equal(loaded, ARRAYS)


def test_arrays_are_aligned_whatever_comes_before_them(saved):
    files.save([np.ones(size, kind) for size in range(9) for kind in (bool, float)], saved)
    assert all(array.flags.aligned for array in files.load(saved))


def test_a_file_cut_short_anywhere_is_no_model(saved):
    whole = saved.read_bytes()
    for length in range(len(whole)):
        saved.write_bytes(whole[:length])
        assert files.load(saved) is None


def test_a_file_whose_end_is_blank_is_no_model(saved):
    whole = saved.read_bytes()
    for length in range(len(whole)):
        saved.write_bytes(whole[:length].ljust(len(whole), b"\0"))
        assert files.load(saved) is None


def test_verifying_finds_a_flipped_bit_inside_an_array(saved, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 7)
    np.testing.assert_equal(files.load(saved, verify=True), ARRAYS)
    contents = bytearray(saved.read_bytes())
    contents[contents.index(ARRAYS["rows"].tobytes()) + 20] ^= 1
    saved.write_bytes(contents)
    assert files.load(saved, verify=True) is None


def test_only_the_files_of_other_code_are_removed(saved):
    for name in ("taste-7.pickle", "names.41.draft"):
        saved.with_name(name).write_bytes(bytes(32) + pickle.dumps(ARRAYS))
    saved.with_name("names.42.draft").touch()
    files.remove_outdated(saved.parent)
    assert sorted(path.name for path in saved.parent.iterdir()) == ["names.42.draft", "taste.pickle"]


def test_a_change_to_the_recommender_alone_outdates_a_model(saved, tmp_path, monkeypatch):
    copy = shutil.copytree(Path(str(package("recommender"))), tmp_path / "recommender")
    monkeypatch.setattr(files, "files", lambda _: copy)
    monkeypatch.setattr(files, "code_version", files.code_version.__wrapped__)
    files.save(ARRAYS, saved)
    assert files.load(saved)
    with (copy / "skips" / "crowd.py").open("a") as source:
        source.write("CHANGED = True\n")
    assert files.load(saved) is None
