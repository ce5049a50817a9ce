from stream.cli.broker import Broker
from stream.cli.console import write_json_lines


def export(broker: Broker) -> None:
    """Print the input topics as records for `publish`, without what has been erased, deleted or canceled."""
    from socialtl.engine.purging import purged
    from socialtl.records import dump_record
    from stream.kafka.inputs import read_copies

    write_json_lines(map(dump_record, purged(read_copies(broker.config()))))
