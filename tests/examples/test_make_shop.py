import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_script_gives_the_committed_files(tmp_path):
    runpy.run_path(str(EXAMPLES / "make_shop.py"))["main"](tmp_path)
    made = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert sorted(made) == ["baskets.csv", "loans.csv", "orders.csv", "subscribers.csv"]
    assert made == {name: (EXAMPLES / "data" / name).read_text() for name in made}
