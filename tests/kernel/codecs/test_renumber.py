from array import array
from collections import Counter
from itertools import pairwise

import pytest
from shapes import baskets, scaled

from vsop import VsopError
from vsop.kernel.codecs.renumber import encode, recode


def rows_of(offsets, codes):
    return [list(codes[start:end]) for start, end in pairwise(offsets)]


def test_names_are_numbered_as_they_are_met(rng):
    sets = list(baskets(rng, scaled(4000)))
    forms = [rng.choice([list, tuple, set, frozenset, iter]) for _ in sets]
    names, offsets, codes = encode(
        form(sorted(items)) for form, items in zip(forms, sets, strict=True)
    )
    assert names == list(dict.fromkeys(name for items in sets for name in sorted(items)))
    assert [{names[code] for code in row} for row in rows_of(offsets, codes)] == sets


def test_a_text_is_no_set():
    with pytest.raises(VsopError, match="not the text 'milk'"):
        encode([["tea"], "milk"])


def test_new_codes_drop_and_merge_items(rng):
    names, offsets, codes = encode(baskets(rng, scaled(4000)))
    new_codes = array("i", [rng.randrange(-20, 100) for _ in names])
    expected = [
        list(dict.fromkeys(new_codes[code] for code in row if new_codes[code] >= 0))
        for row in rows_of(offsets, codes)
    ]
    counts = recode(offsets, codes, new_codes)
    assert rows_of(offsets, codes) == expected
    assert Counter(dict(enumerate(counts))) == Counter(code for row in expected for code in row)


@pytest.mark.parametrize(
    ("offsets", "codes"), [([0, 3], [0, 0]), ([0, 2, 1], [0, 0]), ([0, 1], [1])]
)
def test_rows_that_lie_outside_their_arrays_are_refused(offsets, codes):
    with pytest.raises(IndexError):
        recode(array("q", offsets), array("i", codes), array("i", [0]))
