"""Reads the examples and tables of a page under docs/."""

import re

from tests.operations.story import ROOT

PAGES = sorted(ROOT.glob("docs/*/*.md"))


def page(name):
    [path] = (one for one in PAGES if one.stem == name)
    return path.read_text()


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page(name), re.M | re.S)


def section(name, heading):
    return re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", page(name), re.M | re.S)[1]


def first_column(text):
    """Everything written as code in the first cells of a table."""
    return {word for cell in re.findall(r"^\|(.*?)\|", text, re.M) for word in re.findall("`(.+?)`", cell)}
