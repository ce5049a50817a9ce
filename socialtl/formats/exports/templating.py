"""The templates, which the server extends."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from socialtl.formats.exports import reading
from socialtl.formats.exports.chart import Chart
from socialtl.records.times import format_moment

_FILTERS = (
    *(reading.long_date, reading.plain_date, reading.short_date, reading.date_range, reading.counted),
    *(reading.one_line, reading.paragraphs, reading.wording, reading.around, reading.link_of),
    *(reading.credit, reading.byline, reading.pairs, format_moment),
)


@cache
def environment(package: str | None = None) -> Environment:
    """These templates, with those of another package. Every value is escaped, in every kind of template."""
    loader = ChoiceLoader([PackageLoader(name) for name in (package, __package__) if name])
    found = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.filters.update({function.__name__: function for function in _FILTERS})
    found.globals["Chart"] = Chart
    return found


def render(template: str, package: str | None = None, /, **values: Any) -> str:
    return reading.fit(environment(package).get_template(template).render(values))
