from stream.cli.files import compute_entries, load_engine
from stream.cli.inputs import Inputs
from stream.cli.output import Output
from stream.cli.tuning import Tuning


def build(inputs: Inputs, output: Output, tuning: Tuning) -> None:
    """Build timelines from files."""
    engine = load_engine(inputs, tuning)
    compute_entries(engine, inputs.clock())
    output.write(engine.entries(), engine.titles(), engine.overviews())
    inputs.finish()
