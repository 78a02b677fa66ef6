import pickle
import shutil
from importlib.resources import files as package
from pathlib import Path

import numpy as np
import pytest

from bot.model_cache import files

TABLE = np.arange(12, dtype=np.float32).reshape(3, 4)
ARRAYS = {
    "rows": TABLE,
    "columns": TABLE.T,
    "every other": TABLE[:, ::2],
    "odd length": np.array([True, False, True]),
    "empty": np.zeros((0, 8), np.int32),
    "one value": np.array(7),
    "times": np.array(["2026-06-01"], "datetime64[s]"),
    "objects": np.array([{"a": 1}, None]),
}


@pytest.fixture
def saved(tmp_path):
    files.save({**ARRAYS, "rows again": TABLE}, tmp_path / "models" / "taste.pickle")
    return tmp_path / "models" / "taste.pickle"


@pytest.mark.parametrize("briefly", [False, True])
def test_arrays_come_back_as_they_were(saved, briefly):
    loaded = files.load(saved, briefly=briefly)
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)
        assert loaded[name].flags.aligned
    assert loaded["columns"].flags.f_contiguous and loaded["rows again"] is loaded["rows"]


@pytest.mark.parametrize("briefly", [False, True])
def test_a_model_in_use_and_its_file_do_not_touch_each_other(saved, briefly):
    loaded = files.load(saved, briefly=briefly)
    loaded["rows"][0] = -1
    np.testing.assert_array_equal(files.load(saved)["rows"], TABLE)
    files.save({"columns": TABLE * 0}, saved)
    files.purge(saved.parent)
    np.testing.assert_array_equal(loaded["columns"], TABLE.T)


@pytest.mark.parametrize("briefly", [False, True])
def test_a_file_cut_short_anywhere_is_no_model(saved, briefly):
    whole = saved.read_bytes()
    for length in range(len(whole)):
        saved.write_bytes(whole[:length])
        assert files.load(saved, briefly=briefly) is None


def test_a_plain_pickle_is_no_model_whatever_code_it_claims(saved):
    saved.write_bytes(files.code_version() + pickle.dumps(ARRAYS))
    assert files.load(saved) is None


def test_a_change_to_the_recommender_alone_outdates_a_model(saved, tmp_path, monkeypatch):
    copy = shutil.copytree(Path(str(package("recommender"))), tmp_path / "recommender")
    monkeypatch.setattr(files, "files", lambda _: copy)
    monkeypatch.setattr(files, "code_version", files.code_version.__wrapped__)
    files.save(ARRAYS, saved)
    assert files.load(saved)
    with (copy / "skips" / "crowd.py").open("a") as source:
        source.write("CHANGED = True\n")
    assert files.load(saved) is None
