"""Generates product titles and search queries: `python examples/make_texts.py [FOLDER]`.

Nothing in them is real. Each word adds a fixed amount to the chance of success, so the advice can
be checked against the tables below.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from make_shop import pick, write

# fmt: off
TITLE_WORDS = {
    "sake": {"smooth": 1.2, "fruity": 1.0, "gift": 0.8, "limited": 0.5, "dry": 0.0,
             "bottle": -0.2, "malt": -0.9, "distilled": -1.2, "filtered": -1.0},
    "skirt": {"pleated": 1.2, "pockets": 1.4, "midi": 0.6, "linen": 0.4, "black": 0.0,
              "casual": -0.5, "lovely": -0.9, "imported": -1.0, "polyester": -1.4},
    "kettle": {"quiet": 1.3, "cordless": 0.9, "steel": 0.5, "gift": 0.2, "black": 0.0,
               "basic": -0.8, "plastic": -1.3, "imported": -0.9},
}
QUERY_WORDS = {
    "travel": {"italy": 1.5, "peru": 1.3, "tours": 0.7, "family": 0.3, "student": 0.2,
               "adventure": -0.4, "blogs": -1.4, "stuff": -1.6},
    "europe vacation": {"packages": 1.4, "discounts": 1.1, "rail": 0.8, "best": 0.4,
                        "family": 0.2, "cheap": -1.5, "ideas": -1.0},
}
# fmt: on


def texts(
    random: Random, topics: dict[str, dict[str, float]], count: int, lengths: list[int]
) -> Iterator[tuple[str, bool]]:
    """A topic after some of its words, and whether that text succeeded."""
    for _ in range(count):
        topic = pick(random, list(topics))
        effects = topics[topic]
        words = sorted(effects, key=lambda _: random.random())[: pick(random, lengths)]
        noise = 2 * (random.random() + random.random() - 1)
        yield " ".join([*words, topic]), sum(effects[word] for word in words) > noise


def main(folder: Path) -> None:
    """Write `titles.csv` and `queries.csv`."""
    folder.mkdir(parents=True, exist_ok=True)
    titles = texts(Random(3), TITLE_WORDS, 600, [2, 3, 4])
    rows = [(title.capitalize(), "many" if sold else "none") for title, sold in titles]
    write(folder / "titles.csv", [("title", "reviews"), *rows])
    queries = texts(Random(4), QUERY_WORDS, 400, [1, 1, 2])
    rows = [(query, "yes" if clicked else "no") for query, clicked in queries]
    write(folder / "queries.csv", [("query", "clicked"), *rows])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "data")
