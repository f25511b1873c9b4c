"""The thresholds by which the store and its operations pick a path, and values that force each."""

from importlib import import_module

ALWAYS = 1 << 24

THRESHOLDS = {
    "store.store.FIRST_CAPACITY": [2],
    "store.store.POLL_INTERVAL": [1, 50],
    "store.store.SHORT_CHAIN": [0, ALWAYS],
    "store.store.LEAST_SHRUNK": [0],
    "store.buffers.QUICK_TO_TOUCH": [0],
    "store.manager.LEAST_GARBAGE": [0, 100],
    "store.manager.LEAST_GARBAGE_BYTES": [0],
    "store.diagram.LEAST_SCANNED": [3, ALWAYS],
    "store.diagram.SPARSE_SHARE": [1, ALWAYS],
    "codecs.term_text.PIECE_BYTES": [1],
    "ops.classes.AT_ONCE": [1, 5],
    "ops.containment.LONG_CHAIN": [0, ALWAYS],
    "ops.containment.LISTED_PER_NODE": [1000, 0],
    "ops.covering.BLOCK_WORDS": [1],
    "ops.cost_bounds.RUN_LENGTH": [1, 2],
    "ops.cost_bounds.MOST_WASTE": [0, ALWAYS],
    "ops.cost_bounds.TRIAL_SHARE": [1, ALWAYS],
    "ops.from_rows.FETCHED_ROWS": [1],
    "ops.from_rows.SHORT_ROW": [0, ALWAYS],
    "ops.from_rows.SHORT_RUN": [0, ALWAYS],
    "ops.measures.KEPT_BITS": [0],
    "reorder.sifting.LISTED_PER_NODE": [0, ALWAYS],
    "structure.symmetry.FRUITLESS_DRAWS": [0],
    "structure.symmetry.UNCACHED_STEPS": [0],
}
# As shipped; all at their first value; all at their last; and three mixtures.
TUNINGS = ["shipped", "first", "last", "mixed 1", "mixed 2", "mixed 3"]


def retune(monkeypatch, tuning, rng):
    for path, values in THRESHOLDS.items():
        module_name, _, name = path.rpartition(".")
        module = import_module(f"vsop.kernel.{module_name}")
        shipped = getattr(module, name)
        fixed = {"shipped": shipped, "first": values[0], "last": values[-1]}
        monkeypatch.setattr(module, name, fixed.get(tuning, rng.choice([shipped, *values])))
