import io
import json
import signal
import subprocess
import sys
import zipfile
from pathlib import Path
from random import Random

import numpy as np
import pytest

import hrm
from hrm import History, HrmError

SHOP = {"ann": [["tea", "milk"], ["jam"], ["tea"]], "bob": [["milk"], ["jam", "milk"]]}
TIMES = {"ann": [1, 3, 9], "bob": [2, 4]}


@pytest.fixture(scope="module")
def model():
    return hrm.create(dim=2, epochs=1).fit(History.from_baskets(SHOP, TIMES))


@pytest.fixture(scope="module")
def data(model):
    model.save(file := io.BytesIO())
    return file.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(contents, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_header(data, **changes):
    contents = members(data)
    return packed(
        contents | {"model.json": json.dumps(json.loads(contents["model.json"]) | changes)}
    )


def with_array(data, name, array):
    np.save(file := io.BytesIO(), array)
    return packed(members(data) | {f"{name}.npy": file.getvalue()})


def test_a_file_of_format_1_still_predicts_the_same():
    model = hrm.load(Path(__file__).with_name("format-1.hrm"))
    assert model.history.baskets("bob") == [["milk"], ["milk", "jam"]]
    assert model.probabilities("ann") == pytest.approx([0.4877, 0.2989, 0.2134], abs=1e-4)


def test_a_tifu_of_format_1_still_compares_all_users():
    hrm.create("tifu").fit(History.from_baskets(SHOP)).save(file := io.BytesIO())
    contents = members(with_header(file.getvalue(), version=1))
    del contents["weights/compared_in_full.npy"]
    assert hrm.load(packed(contents)).weights["compared_in_full"] > 1e18


def test_a_later_format_asks_for_an_upgrade(data):
    with pytest.raises(HrmError, match="later release"):
        hrm.load(with_header(data, version=3))


def test_wrong_contents_are_refused(data, model):
    settings = model.settings.pick(model.takes)
    for bad in (
        b"",
        data[:-30],
        packed(members(data), zipfile.ZIP_DEFLATED),
        with_header(data, model="maxmax"),
        with_header(data, calibration=[1.0]),
        with_header(data, model=["repeat"]),
        with_header(data, settings=settings | {"dim": 4096}),
        with_header(data, settings=settings | {"device": "cuda"}),
        with_header(data, history={"users": ["ann", "ann"], "items": ["a", "b", "c"]}),
        with_header(data, history={"users": [[], {}], "items": ["a", "b", "c"]}),
        with_array(data, "weights/item_biases", np.array([print] * 3, object)),
        with_array(data, "weights/item_biases", np.full(3, np.nan, np.float32)),
        with_array(data, "history/purchases", np.arange(7)),
    ):
        with pytest.raises(HrmError, match="damaged"):
            hrm.load(bad)


def test_damage_is_an_error_or_harmless(data, model):
    random, refused = Random(0), 0
    for _ in range(300):
        damaged = bytearray(data)
        damaged[random.randrange(len(data))] ^= random.randrange(1, 256)
        try:
            assert hrm.load(bytes(damaged)).recommend("ann") == model.recommend("ann")
        except HrmError:
            refused += 1
    assert refused > 200


@pytest.mark.filterwarnings("ignore")
def test_edits_under_a_correct_checksum_raise_only_our_error(data):
    random, contents, loaded = Random(1), members(data), 0
    for _ in range(500):
        name = random.choice([*contents, *["model.json"] * 5])
        edited = bytearray(contents[name])
        edited[random.randrange(len(edited))] = random.choice(b'0189-e[{",\x00\x7f\xff')
        try:
            copy = hrm.load(packed(contents | {name: bytes(edited)}))
            assert np.isfinite(copy.recommend_all().probabilities).all()
            loaded += 1
        except HrmError:
            pass
    assert 0 < loaded < 400


def test_a_failed_save_keeps_the_old_file(model, data, tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "shop.hrm").write_bytes(data)
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(HrmError, match="No space"):
        model.save(path)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("shop.hrm", data)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_model_is_for_its_owner_only(model, data, tmp_path):
    (tmp_path / "old.hrm").write_bytes(data[:100])
    (tmp_path / "empty.hrm").touch()
    for name in ("new.hrm", "old.hrm", "empty.hrm"):
        model.save(path := tmp_path / name)
        assert (path.stat().st_mode & 0o777, path.read_bytes()) == (0o600, data)


@pytest.mark.parametrize("content", [b"user,item\nann,tea\n", packed({"workspace.json": "{}"})])
def test_a_model_replaces_no_other_kind_of_file(model, tmp_path, content):
    (path := tmp_path / "shop.hrm").write_bytes(content)
    for target in (path, tmp_path):
        with pytest.raises(HrmError, match="is not a model"):
            model.save(target)
    assert path.read_bytes() == content


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigterm_during_a_write_leaves_no_file(tmp_path):
    code = (
        "import signal, numpy, hrm.files;"
        "numpy.save = lambda *_, **__: signal.raise_signal(signal.SIGTERM);"
        "hrm.files.write_model('shop.hrm', {}, {'weights': {'a': numpy.ones(1)}})"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())
