"""Reads the states that explain prints, as a student would."""

import re

import pytest

from vsop import Calculator, VsopError

SEARCHES = ["paths G from 1 to 9", "paths G from 1 to 3 hamiltonian", "cycles G", "trees G"]
SEARCHES += ["forests G", "matchings G", "matchings G perfect", "connected G joining 1 5"]


@pytest.mark.parametrize("search", SEARCHES)
def test_following_the_states_counts_the_family(search):
    calculator = Calculator()
    lines = calculator.run(f"G = grid 3 by 3; F = {search}; explain {search}").splitlines()
    counts, edges_left = {"reject": 0, "accept": 1}, 0
    for line in reversed(lines):
        edges_left += line.startswith(" edge ")
        if state := re.search(r"(S\d+):.*without: (\w+).*with: (\w+)", line):
            counts["any"] = 2**edges_left
            counts[state[1]] = counts[state[2]] + counts[state[3]]
    assert counts["S1"] == calculator["F"].count() and calculator["_"] == calculator["F"]


def test_a_large_search_is_refused():
    with pytest.raises(VsopError, match="states"):
        Calculator().run("G = grid 9 by 9; explain paths G from 1 to 81")
