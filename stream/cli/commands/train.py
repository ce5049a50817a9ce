from pathlib import Path
from typing import Annotated

from typer import Option

from socialtl.errors import SocialtlError, UsageError
from stream.cli.console import say
from stream.cli.labelled import Labelled


def train(
    data: Labelled,
    output: Annotated[Path, Option("--output", "-o", help="Where to write the model.", dir_okay=False)],
    base: Annotated[
        Path | None, Option(help="The model that supplies what the data cannot teach (the shipped one).")
    ] = None,
    from_scratch: Annotated[bool, Option("--from-scratch", help="Keep nothing of any other model.")] = False,
    spacy_model: Annotated[str | None, Option(envvar="SOCIALTL_SPACY_MODEL", help="A local spaCy pipeline.")] = None,
) -> None:
    """Learn a model from abstracts, editors' picks and reference timelines, whichever there are."""
    from socialtl.scoring.model import Model, load_model
    from socialtl.settings import Settings
    from socialtl.training.trainer import Trainer

    if base and from_scratch:
        raise UsageError("--base and --from-scratch conflict")
    if not output.parent.is_dir():
        raise UsageError(f"--output: the folder {output.parent} does not exist")
    start = Model() if from_scratch else load_model(base)
    trainer = Trainer(data.collections, start, Settings(spacy_model=spacy_model))
    model = trainer.fit()
    learned = [name for name, scorer in model.scorers.items() if scorer != start.scorer(name)]
    if not learned:
        raise SocialtlError(
            "nothing to learn from: no abstract, no reference timeline, no thread with picks and others"
        )
    try:
        output.write_bytes(model.to_json())
    except OSError as error:
        raise SocialtlError(f"cannot write {output}: {error.strerror}") from None
    say(f"Learned: {', '.join(learned)}. Kept: {', '.join(sorted(model.scorers.keys() - learned)) or 'nothing'}.")
    for stage, choices in trainer.choices.items():
        say(f"Strengths {stage}: " + ", ".join(f"{name} {value:g}" for name, value in choices.items()))
    say(f"Wrote {output} (model {model.fingerprint}).")
    data.finish()
