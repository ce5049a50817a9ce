from stream.cli.console import write_json_lines
from stream.cli.inputs import Inputs


def convert(inputs: Inputs) -> None:
    """Print the input, in any supported format, as native records."""
    from socialtl.records import dump_record

    write_json_lines(map(dump_record, inputs.records(implied_event=False)))
    inputs.finish()
