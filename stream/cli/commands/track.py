from typing import Annotated

from typer import Option

from stream.cli.console import say, write_json_lines
from stream.cli.files import load_engine
from stream.cli.inputs import Inputs
from stream.cli.tuning import Tuning


def track(
    inputs: Inputs,
    tuning: Tuning,
    rejected: Annotated[bool, Option("--rejected", help="Also list what reached an event and was left.")] = False,
) -> None:
    """List the articles that each event takes, with their subjects and key paragraphs."""
    from socialtl.engine.explaining import showable_subjects

    for story in load_engine(inputs, tuning).stories():
        verdicts, showable = story.verdicts(), showable_subjects(story, tuning.settings())
        write_json_lines(
            {
                "event": story.event.id,
                "article_id": verdict.article_id,
                "subject": (subject := verdict.subject) and subject.id,
                "label": subject.label if subject and subject in showable else None,
                "shift": verdict.shift,
                "key_paragraphs": verdict.key_paragraphs,
                "accepted": verdict.accepted,
                "reason": verdict.reason,
            }
            for verdict in verdicts
            if verdict.accepted or rejected
        )
        if not any(verdict.accepted for verdict in verdicts):
            say(f"{story.event.id}: no article belongs to it.")
    inputs.finish()
