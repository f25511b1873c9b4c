"""`recommend` by brute force."""


def scan(order, record, f, add=1, delete=1, min_weight=1, top=None, keep=(), allow=None, forbid=()):
    """The rows for one record, by looking at every term."""
    found = [
        term
        for term, weight in f.items()
        if term != record and weight >= min_weight
        if len(term - record) <= add and len(record - term) <= delete
        if (record - term).isdisjoint(keep) and (term - record).isdisjoint(forbid)
        if allow is None or term - record <= set(allow)
    ]
    place = {name: place for place, name in enumerate(order)}
    found.sort(key=lambda t: (len(t ^ record), -f[t], -len(t), sorted(map(place.get, t))))
    return [
        (*(tuple(sorted(s, key=place.get)) for s in (record, t - record, record - t, t)), f[t])
        for t in found[:top]
    ]
