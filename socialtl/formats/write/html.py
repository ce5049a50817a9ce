"""Renders the templates, which the server extends, and the HTML export: one file that needs no script."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from hashlib import blake2b
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from socialtl.formats.write import display
from socialtl.formats.write.brand import Brand
from socialtl.formats.write.chart import Chart
from socialtl.formats.write.jsonld import whole_blog
from socialtl.formats.write.timeline import ThreadSpan, Timeline, brand_of, joint_title
from socialtl.records.times import format_moment


def element_id(*parts: object) -> str:
    """Return an id that is fit for HTML. By it a live page knows an element again."""
    return "e" + blake2b(repr(parts).encode(errors="replace"), digest_size=6).hexdigest()


_FILTERS = (
    *(display.long_date, display.plain_date, display.short_date, display.date_range, display.counted),
    *(display.one_line, display.paragraphs, display.wording, display.description, display.link_of),
    *(display.credit, display.byline, display.pairs, display.heading, display.subjects),
    *(display.desk_credit, element_id, format_moment),
)


def media_policy(brand: Brand) -> str:
    """Return the part of a content security policy that lets a newsroom's own styles have its logo and fonts."""
    return "img-src 'self' data: https:; font-src 'self' data: https:" if brand.styles else "img-src data:"


@cache
def environment(package: str | None = None) -> Environment:
    """Return these templates with those of another package. Every value is escaped, in every kind of template."""
    loader = ChoiceLoader([PackageLoader(name) for name in (package, __package__) if name])
    found = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False)
    found.trim_blocks = found.lstrip_blocks = True
    found.filters.update({function.__name__: function for function in _FILTERS})
    found.filters["day_title"] = display.title
    found.globals.update(Chart=Chart, media_policy=media_policy, event_path=display.event_path)
    return found


def render(template: str, package: str | None = None, /, **values: Any) -> str:
    return display.without_controls(environment(package).get_template(template).render(values))


def macro(template: str, name: str) -> Callable[..., Markup]:
    """Return a template's macro as a function."""
    found = getattr(environment().get_template(template).module, name)
    return lambda *arguments: Markup(display.without_controls(found(*arguments)))


@dataclass(frozen=True)
class FileLinks:
    """Links within the file. The style sheet hides what lies outside a thread or recap that is the link's target."""

    prefix: str
    filters_by_style = True

    def day(self, day: date) -> str:
        return f"#{self.prefix}day-{day}"

    def thread(self, span: ThreadSpan, day: date | None = None) -> str | None:
        return f"#{self.prefix}thread-{span.number}" if len(span.days) > 1 else None


def to_html(timelines: Sequence[Timeline]) -> str:
    stories = [
        (timeline, FileLinks(f"s{number}-" if number else ""), whole_blog(timeline))
        for number, timeline in enumerate(timelines)
    ]
    return render("file.html", title=joint_title(timelines), stories=stories, brand=brand_of(timelines))
