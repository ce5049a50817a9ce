"""The command that lists and resends the records which workers have refused."""

import sys
from typing import Annotated

from typer import Exit, Option

from socialtl.errors import BadRecordError
from socialtl.formats.read import decode_message
from stream.console import printable, say, write_json_lines
from stream.kafka.config import KafkaConfig
from stream.kafka.dead_letters import originals, read_dead_letters
from stream.kafka.storage import KafkaStorage
from stream.storage.interface import send_records


def dead_letters(
    config: KafkaConfig,
    cause: Annotated[str, Option(help="Only those whose cause holds this text.")] = "",
    records: Annotated[bool, Option("--records", help="Print the refused records, to mend and `publish`.")] = False,
    resend: Annotated[bool, Option("--resend", help="Send again those that are valid now.")] = False,
) -> None:

    letters = [letter for letter in read_dead_letters(config) if cause in letter.cause]
    if resend:
        values = ((value, config.inputs[letter.topic]) for letter, value in originals(config, letters))
        decoded = (one for value, kind in values for one in decode_message(value, kind))
        sent = send_records(KafkaStorage(config), (one for one in decoded if not isinstance(one, BadRecordError)))
        say(f"Sent {sent:,} of {len(letters):,} again.")
        if sent < len(letters):
            say("The others are still not valid. Print them with --records, mend them, and `socialtl publish` them.")
            raise Exit(1)
    elif records:
        write_json_lines(value for _, value in originals(config, letters) if value)
    elif sys.stdout.isatty():
        for one in letters:
            place = f"{one.topic} partition {one.partition} offset {one.offset} record {one.index}"
            print(printable(f"{place}: {one.cause}"))
    else:
        write_json_lines(letters)
