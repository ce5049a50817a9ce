import sys
from typing import Annotated

from typer import Exit, Option

from stream.cli.broker import Broker
from stream.cli.console import printable, say, write_json_lines


def dead_letters(
    broker: Broker,
    cause: Annotated[str, Option(help="Only those whose cause holds this text.")] = "",
    records: Annotated[bool, Option("--records", help="Print the refused records, to mend and `publish`.")] = False,
    resend: Annotated[bool, Option("--resend", help="Send again those that are valid now.")] = False,
) -> None:
    """List the records that were refused, or send them again."""
    from socialtl.errors import BadRecordError
    from socialtl.formats.messages import decode_message
    from stream.kafka.dead_letters import originals, read_dead_letters
    from stream.kafka.publisher import Publisher

    config = broker.config()
    letters = [letter for letter in read_dead_letters(config) if cause in letter.cause]
    if resend:
        decoded = (
            one
            for letter, value in originals(config, letters)
            for one in decode_message(value, config.inputs[letter.topic])
        )
        with Publisher(config) as publisher:
            sent = publisher.send(one for one in decoded if not isinstance(one, BadRecordError))
        say(f"Sent {sent:,} of {len(letters):,} again.")
        if sent < len(letters):
            say("The others are still not valid. Print them with --records, mend them, and `socialtl publish` them.")
            raise Exit(1)
    elif records:
        write_json_lines(value for _, value in originals(config, letters) if value)
    elif sys.stdout.isatty():
        for one in letters:
            print(
                printable(f"{one.topic} partition {one.partition} offset {one.offset} record {one.index}: {one.cause}")
            )
    else:
        write_json_lines(letters)
