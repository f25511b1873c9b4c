"""The public names, as a type checker sees them. `make package-check` repeats this on a wheel."""

import ast
import inspect
from pathlib import Path

import pytest

import hrm
import vsop


@pytest.mark.parametrize("package", [vsop, hrm])
def test_a_type_checker_sees_just_the_names_that_exist(package):
    module = ast.parse(Path(package.__file__).read_text())
    block = next(node for node in module.body if isinstance(node, ast.If))
    seen = [alias.asname for statement in block.body for alias in statement.names]
    assert sorted(seen) == package.__all__
    top_level = [node.name for node in module.body if isinstance(node, ast.FunctionDef)]
    assert "__getattr__" not in top_level


@pytest.mark.parametrize(("package", "name"), [(p, n) for p in (vsop, hrm) for n in p.__all__])
def test_no_public_call_takes_untyped_options(package, name):
    found = getattr(package, name)
    assert not inspect.ismodule(found), "a package of that name hides it"
    calls = [found, *vars(found).values()] if inspect.isclass(found) else [found]
    for call in filter(inspect.isfunction, calls):
        for parameter in inspect.signature(call).parameters.values():
            if parameter.kind == parameter.VAR_KEYWORD and call.__name__ != "_replace":
                assert "Unpack[" in str(parameter.annotation), call.__qualname__
