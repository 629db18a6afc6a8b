"""What keeps the source easy to search. Imports are checked by import-linter (pyproject.toml)."""

import ast
from collections import defaultdict
from pathlib import Path

import p2p_universalis

SOURCE = Path(p2p_universalis.__file__).parent


def test_no_class_name_is_used_twice():
    """A class inside another, such as a widget's message, is known by its owner's name."""
    homes = defaultdict(list)
    for path in sorted(SOURCE.rglob("*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(SOURCE).as_posix())
    assert homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
