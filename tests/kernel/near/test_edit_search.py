"""`advise` against every record that can be made, on tables, baskets and texts."""

import math
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from vsop import Universe, advise
from vsop.data.schema import Schema
from vsop.recommendation import clashes, regression

COLUMNS = {
    "rank": ["rank=1", "rank=2", "rank=5", "rank=10", "rank=unknown"],
    "net": ["net=none", "net=slow", "net=fast"],
    "backup": ["backup=no net", "backup=off", "backup=on"],
}
PLACES = {name: place for place, name in enumerate(COLUMNS["rank"][:4])}
RIVALS = ["p", "q"]  # an exclusive group that is no column
FLAGS = ["phone", "fax"]
WORDS = list("abcdefghi")


def customer(rng):
    """There is no backup without a net, no fax without a phone, and never both s and t."""
    net = rng.choice(COLUMNS["net"])
    backup = "backup=no net" if net == "net=none" else rng.choice(COLUMNS["backup"][1:])
    loose = [*rng.choice([[], ["p"], ["q"]]), *FLAGS[: rng.randrange(3)], *rng.sample("stu", 1)]
    return [rng.choice(COLUMNS["rank"]), net, backup, *loose]


def text(rng):
    return rng.sample(rng.choice(["abehd", "acfie", "bdgia", "cdehf"]), rng.randint(2, 4))


class World:
    """Two classes, and all that an oracle needs to know of them, counted one record at a time."""

    def __init__(self, rng, draw, groups, schema):
        records = [frozenset(draw(rng)) for _ in range(1200)]
        self.names = sorted(frozenset().union(*records))
        self.universe = universe = Universe()
        universe.attach(schema)
        for key, names in groups.items():
            universe.declare_group(key, names)
        for name in self.names:
            universe.symbol(name, rng.choice([-1, 0, 0.1, 0.2, 0.3, 2, 5]))
        effects = {name: rng.gauss(0, 1) for name in self.names}
        odds = {record: sum(effects[name] for name in sorted(record)) for record in records}
        middle = np.median([odds[record] for record in records])
        is_wanted = [rng.random() < 1 / (1 + math.exp(middle - odds[r])) for r in records]
        self.classes = [
            universe.from_sets(r for r, y in zip(records, is_wanted, strict=True) if y == side)
            for side in (True, False)
        ]
        self.records, self.words, self.flags = records, schema.words, schema.flags
        self.slots = [*groups.values(), *([n] for n in self.names if universe.group(n) is None)]
        self.slot = {name: place for place, names in enumerate(self.slots) for name in names}
        alone = Counter(value for record in records for value in self.values(record))
        both = Counter(pair for r in records for pair in combinations(sorted(self.values(r)), 2))
        self.clashes = {
            frozenset((u, v))
            for u, v in combinations(sorted(alone), 2)
            if not both[u, v] and alone[u] * alone[v] >= 5 * len(records)
        }
        self.company = Counter(
            pair for r, y in zip(records, is_wanted, strict=True) if y for pair in product(r, r)
        )

    def values(self, record):
        """Its items, and `~flag` for each flag that it lacks."""
        return record | {f"~{flag}" for flag in self.flags - record}

    def moves(self, record, o):
        """For each slot, what it may hold."""
        for names in self.slots:
            old, column = next(iter(record.intersection(names)), None), "=" in names[0]
            options = {name for name in names if name not in o["forbid"] and "unknown" not in name}
            options |= set() if column else {None}
            if old in o["keep"] or (column and old is None):
                options = set()
            if names[0] in PLACES and (o["up"] or o["down"] or o["steps"] is not None):
                low, high = -(o["steps"] or 0), o["steps"] or 0
                low, high = (low, high) if o["steps"] is not None else (-9, 9)
                steps = range(0 if o["up"] else low, 1 + (0 if o["down"] else high))
                options = {n for n in options if PLACES[n] - PLACES.get(old, 99) in steps}
            yield [(old, new) for new in sorted(options | {old}, key=str)]

    def candidates(self, record, score, o):
        """Each result that keeps the rules, with its burden."""
        cost = self.universe.cost

        def effort(old, new):
            column = (old or new).partition("=")[0]
            return 0 if o["effort"] is None else o["effort"].get(column, 1)

        def price(old, new):
            if o["effort"] is not None or o["budget"] is None:
                return effort(old, new)
            return (cost(new) if new else 0) - (cost(old) if old else 0)

        def gain(old, new):
            return score.coefficients.get(new, 0) - score.coefficients.get(old, 0)

        def distance(old, new):
            """In a column's order, or else in that of its weights."""
            column = COLUMNS.get((old or new).partition("=")[0], [])
            order = list(PLACES) if new in PLACES else sorted(column, key=score.coefficients.get)
            return abs(order.index(new) - order.index(old)) if old in order else 1

        for chosen in product(*self.moves(record, o)):
            result = frozenset(new for _, new in chosen if new)
            added, deleted = result - record, record - result
            if result == record or len(added) > o["add"] or len(deleted) > o["delete"]:
                continue
            moves = [(old, new) for old, new in chosen if old != new]
            fresh = self.values(result) - self.values(record)
            if any({u, v} in self.clashes for u in fresh for v in self.values(result)):
                continue
            if o["budget"] is not None and sum(price(*move) for move in moves) > o["budget"]:
                continue
            if len(deleted & self.words) > len(record & self.words) // 2:
                continue
            if not all(
                any(self.company[new, old] >= 2 for old in record & result)
                for new in added & self.words
            ):
                continue
            # A move helps, or is forced by a clash with one that is justified.
            justified = [move for move in moves if gain(*move) > 0 or price(*move) < 0]
            for old, new in justified:
                justified += [
                    move
                    for move in moves
                    if move not in justified
                    and {new or f"~{old}", move[0] or f"~{move[1]}"} in self.clashes
                ]
            if len(justified) == len(moves):
                steps = sum(distance(*move) for move in moves)
                yield result, (sum(effort(*move) for move in moves), len(added | deleted), steps)

    def expected(self, record, score, o):
        """The results, and whether they reach the target."""
        covariance = np.diag(np.r_[score.fit.covariance.diagonal(), score.fit.variances])
        leading = len(score.fit.covariance)
        covariance[:leading, :leading] = score.fit.covariance

        def reaches(result):
            x = np.array([name in result or not name for name in score.items], float)
            safe = score.log_odds(result) - math.sqrt(x @ covariance @ x)
            return safe >= math.log(o["target"] / (1 - o["target"]))

        if reaches(record):
            return [], True
        candidates = list(self.candidates(record, score, o))
        good = [(burden, result) for result, burden in candidates if reaches(result)]
        better = [((), r) for r, _ in candidates if score.log_odds(r) > score.log_odds(record)]
        chosen = []
        for _, result in sorted(good or better, key=lambda p: (p[0], -score.log_odds(p[1]))):
            if not any(earlier ^ record <= result ^ record for earlier in chosen):
                chosen.append(result)
        return chosen[: o["top"]], bool(good)


def check(rng, world, rounds):
    is_table = not world.words
    for _ in range(rounds):
        options = {
            "add": rng.choice([0, 1, 2, 2, 3, 9]),
            "delete": rng.choice([0, 1, 2, 2, 3, 9]),
            "top": rng.choice([1, 3, 40]),
            "keep": rng.sample(sorted({*world.names} - {*FLAGS}), rng.randrange(2)),
            "forbid": rng.sample(world.names, rng.randrange(2)),
            "budget": rng.choice([None, None, -1, 0, 2, 4]),
            "up": ["rank"] * (is_table and rng.random() < 0.2),
            "down": ["rank"] * (is_table and rng.random() < 0.2),
            "steps": rng.choice([None, None, None, 0, 1, 2]),
            "effort": rng.choice([None, None, {"net": 2.5, "rank": 0} if is_table else {"a": 3}]),
            "target": rng.choice([0.6, 0.75, 0.9, 0.99]),
        }
        records = rng.sample(world.records, 3)
        records[0] -= {rng.choice(world.names)}
        table = advise(enumerate(records), *world.classes, **options)
        for number, record in enumerate(records):
            rows = [row for row in table if row.id == str(number)]
            results, reached = world.expected(record, table.score, options)
            assert [set(row.result) for row in rows if row.after] == results, (record, options)
            assert {row.reached for row in rows} == {reached}
            for row, result in zip(rows, results, strict=False):
                assert ({*row.add}, {*row["del"]}) == (result - record, record - result)
                assert row.after == pytest.approx(1 / (1 + math.exp(-table.score.log_odds(result))))


@pytest.mark.parametrize("covarying", [4, 1000])
def test_a_table_with_linked_columns(rng, monkeypatch, covarying):
    monkeypatch.setattr(regression, "MOST_COVARYING", covarying)
    monkeypatch.setattr(clashes, "_CELLS", 20 * covarying)
    world = World(rng, customer, {**COLUMNS, None: RIVALS}, Schema(flags=frozenset(FLAGS)))
    assert {frozenset(pair) for pair in ["st", ("fax", "~phone")]} < world.clashes
    check(rng, world, 20)


@pytest.mark.parametrize("covarying", [4, 1000])
def test_texts_keep_half_their_words_and_add_only_their_company(rng, monkeypatch, covarying):
    monkeypatch.setattr(regression, "MOST_COVARYING", covarying)
    check(rng, World(rng, text, {}, Schema(words=frozenset(WORDS))), 25)
