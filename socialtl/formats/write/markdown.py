"""CommonMark. Text is escaped so that no renderer finds markup, a link or a template tag in it."""

import re
from collections.abc import Iterator, Sequence

from socialtl.formats.write import display
from socialtl.formats.write.timeline import Timeline
from socialtl.records import ShownComment, ShownSentence

_MARKUP = re.compile(
    r"[\\`*_\[\]<>#|~&${}@]"
    r"|^[-+=]|(?<=\d)[.)](?!\S)"  # lists and rules
    r"|:(?=\S)|(?<=www)\.",  # bare addresses and emoji names
    re.IGNORECASE,
)
_IN_ADDRESS = re.compile(r"[()&]")


def to_markdown(timelines: Sequence[Timeline]) -> str:
    return "\n".join(f"{block}\n" for timeline in timelines for block in _blocks(timeline))


def _blocks(timeline: Timeline) -> Iterator[str]:
    yield f"# {_escape(timeline.title)}"
    for entry in timeline.entries:
        yield f"## {display.long_date(entry.day)}{' (still open)' if entry.status == 'open' else ''}"
        if heading := display.heading(entry):
            yield f"### {_escape(heading)}"
        if credit := display.desk_credit(entry):
            yield f"*{credit}*"
        if entry.note:
            yield "\n\n".join(["**Editor’s note**", *map(_escape, display.paragraphs(entry.note))])
        for subject in display.subjects(entry):
            yield f"**New subject:** {_escape(subject.label)}"
        for sentence, comments in display.pairs(entry):
            yield f"- {_sentence(sentence, timeline) if sentence else 'More from readers:'}"
            if sentence and sentence.correction:
                yield f"  **Correction:** {_escape(sentence.correction)}"
            yield from map(_comment, comments)


def _sentence(sentence: ShownSentence, timeline: Timeline) -> str:
    label, source = timeline.threads[sentence.thread].label, _escape(display.credit(sentence))
    if link := display.link_of(sentence.url):
        destination = _IN_ADDRESS.sub(r"\\\g<0>", link)
        source = f"[{source}]({destination})"
    return f"{f'**{_escape(label)}:** ' if label else ''}{_escape(display.wording(sentence))} ({source})"


def _comment(comment: ShownComment) -> str:
    lines = [*display.paragraphs(comment.text), f"— {display.byline(comment)}"]
    return "\n  >\n".join(f"  > {_escape(line)}" for line in lines)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", display.one_line(text))
