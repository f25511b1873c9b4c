from shapes import baskets, scaled

from vsop import Universe, rules


def test_rules_come_in_falling_order_of_measures_of_both_signs(rng):
    value = Universe().from_sets(baskets(rng, scaled(1200)))
    for by in ("leverage", "conviction", "zhangs_metric"):
        table = rules(value, max(scaled(18), 7), 0, by=by, measures=[by], max_size=3)
        keys = [(row[by], row.confidence, row.count) for row in table]
        assert len(set(keys)) > 1
        assert keys == sorted(keys, reverse=True)
