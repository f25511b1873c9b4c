import io
import json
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


def test_a_later_format_asks_for_an_upgrade(data):
    with pytest.raises(HrmError, match="later release"):
        hrm.load(with_header(data, version=2))


def test_wrong_contents_are_refused(data, model):
    settings = model.settings.pick(model.takes)
    for bad in (
        b"",
        data[:-30],
        packed(members(data), zipfile.ZIP_DEFLATED),
        with_header(data, model="maxmax"),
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


def test_a_failed_save_keeps_the_old_file(model, tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "shop.hrm").write_bytes(b"old")
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(HrmError, match="No space"):
        model.save(path)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("shop.hrm", b"old")]
