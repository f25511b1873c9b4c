"""Evaluates expressions with Graphillion. It runs as a program, since Graphillion may exit.

Standard input is JSON. Each case gives `f` as a list of sets, and `g` as a dump.
"""

import json
import sys

from graphillion import setset


def plain(result):
    if isinstance(result, setset):
        return {"sets": sorted(map(sorted, result)), "dump": result.dumps()}
    return result


job = json.load(sys.stdin)
setset.set_universe(job["universe"])
answers = []
for sets, dump in job["cases"]:
    f = setset([*map(set, sets)])
    scope = {"g": setset.loads(dump), "setset": setset, **job["constants"]}
    answers.append([plain(eval(text, {"f": f.copy(), **scope})) for text in job["expressions"]])
json.dump(answers, sys.stdout)
