"""The layout stays one that a newcomer can follow, and the guides name places that exist."""

import ast
import re
from collections import Counter

import pytest

from tests.operations.manual import PAGES
from tests.operations.story import ROOT

SOURCES = [path for top in ("socialtl", "stream") for path in (ROOT / top).rglob("*.py")]


def test_no_folder_holds_more_than_fifteen_modules():
    sizes = Counter(path.parent for path in SOURCES if path.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 15} == {}


def test_a_public_class_name_means_one_thing():
    classes = (node for path in SOURCES for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.ClassDef))
    names = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("guide", [ROOT / "CONTRIBUTING.md", *PAGES], ids=lambda one: one.name)
def test_the_guides_name_modules_that_exist(guide):
    paths = {path.relative_to(ROOT).as_posix() for top in ROOT.glob("[a-z]*") for path in (top, *top.rglob("*"))}
    named = re.findall(r"`((?:\w+/)*\w+(?:\.py|/))`", guide.read_text("utf-8"))
    ours = [name for name in named if name.endswith(".py") or name.startswith(("socialtl/", "stream/"))]
    assert [name for name in ours if not any(f"/{path}".endswith(f"/{name.rstrip('/')}") for path in paths)] == []
