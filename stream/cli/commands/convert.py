"""The command that prints any input as native records. It stands apart, so that it starts without numpy."""

from socialtl.records import dump_record
from stream.cli.inputs import Inputs
from stream.console import write_json_lines


def convert(inputs: Inputs) -> None:

    write_json_lines(map(dump_record, inputs.records(implied_event=False)))
    inputs.finish()
