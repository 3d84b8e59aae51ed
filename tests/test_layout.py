"""Imports point one way, in Rust and in Python."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_each_layer_of_the_core_imports_only_those_below_it():
    source = ROOT / "rust" / "tsp" / "src"
    layers = re.findall(r"^//! \| `(\w+)` \|", (source / "lib.rs").read_text("utf-8"), re.MULTILINE)
    assert sorted([*layers, "lib"]) == sorted(path.stem for path in source.iterdir())
    for rank, layer in enumerate(layers):
        for path in (source / layer).rglob("*.rs"):
            used = set(re.findall(r"crate::([a-z_]+)", path.read_text("utf-8")))
            assert used <= set(layers[rank:]), path


def test_the_python_modules_form_no_circle():
    package, imports = ROOT / "python" / "claec_tsp", {}
    for path in package.rglob("*.py"):
        imports[path] = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                names = [node.module] if node.module else [name.name for name in node.names]
                for target in (path.parents[node.level - 1] / name for name in names):
                    imports[path] |= {target.with_suffix(".py"), target / "__init__.py"}
    assert package / "_result.py" in imports[package / "_solve.py"]
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as circle:
        pytest.fail(str(circle))
