"""The commands that train and evaluate a model."""

import sys
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated

import orjson
from typer import Argument, Option

from socialtl.errors import SocialtlError, UsageError
from socialtl.evaluation import OURS, Experiments, Figure, PredictedTimeline, Rouge
from socialtl.model_file import dump_model, load_model, untrained_model
from socialtl.settings import Settings
from socialtl.training import (
    Collection,
    LabelledArticle,
    LabelledComment,
    Trainer,
    fit_gate,
    load_collections,
    load_comment_labels,
    load_labels,
)
from stream.cli.options import ModelFile
from stream.console import printable, progress, say, write_json_lines
from stream.input_report import InputReport

_PATHS_HELP = "Articles, or folders with articles.jsonl, comments.jsonl, timelines.jsonl and keywords.json."


@dataclass
class LabelledData:
    paths: Annotated[list[Path], Argument(metavar="PATH...", help=_PATHS_HELP)]
    comments: Annotated[list[Path] | None, Option(help="Comments on the articles in the files. Repeatable.")] = None

    labels: Annotated[
        list[Path] | None, Option(help="Labels on sentences and titles: a file or folder. Repeatable.")
    ] = None
    moderation: Annotated[
        list[Path] | None, Option(help="A file of comments that are labelled fit or unfit. Repeatable.")
    ] = None

    @cached_property
    def moderated(self) -> list[LabelledComment]:
        return load_comment_labels(self.moderation or (), self.collections, self.report.fault)

    @cached_property
    def labelled(self) -> list[LabelledArticle]:
        return load_labels(self.labels or (), self.report.fault)

    @cached_property
    def report(self) -> InputReport:
        return InputReport()

    @cached_property
    def collections(self) -> list[Collection]:

        return load_collections(self.paths, self.report.fault, self.comments or ())


def train(
    data: LabelledData,
    output: Annotated[Path, Option("--output", "-o", help="Where to write the model.", dir_okay=False)],
    base: Annotated[Path | None, Option(help="The model to fill in from (the shipped one).")] = None,
    from_scratch: Annotated[bool, Option("--from-scratch", help="Keep no scorer of any other model.")] = False,
    spacy_model: Annotated[str | None, Option(envvar="SOCIALTL_SPACY_MODEL", help="A local spaCy pipeline.")] = None,
    encoder: Annotated[str | None, Option(envvar="SOCIALTL_ENCODER", help="A local copy of the encoder.")] = None,
) -> None:

    if base and from_scratch:
        raise UsageError("--base and --from-scratch conflict")
    if not output.parent.is_dir():
        raise UsageError(f"--output: the folder {output.parent} does not exist")
    start = untrained_model() if from_scratch else load_model(base)
    settings = Settings(spacy_model=spacy_model, encoder=encoder)
    trainer = Trainer(data.collections, start, settings, labels=data.labelled)
    model = trainer.fit()
    if data.moderation:
        say(f"Found the texts of {len(data.moderated):,} labelled comments.")
        model = replace(model, heads=model.heads | fit_gate(data.moderated, model.encoder(settings)))
    if data.labelled:
        given = sum(label != "j" for one in data.labelled for label in (*one.title.values(), *one.sentences.values()))
        found = sum(one.label != "j" for one in trainer.labelled)  # the trainer makes more of those
        say(f"Found the texts of {found:,} of {given:,} labels.")
    parts, before = model.scorers | model.heads, start.scorers | start.heads
    learned = [name for name, part in parts.items() if part != before.get(name)]
    if not learned:
        raise SocialtlError(
            "nothing to learn from: no abstract, reference timeline, labels, or thread with picks and others"
        )
    _write(output, dump_model(model))
    say(f"Learned: {', '.join(learned)}. Kept: {', '.join(sorted(parts.keys() - learned)) or 'nothing'}.")
    for stage, choices in trainer.choices.items():
        say(f"Strengths {stage}: " + ", ".join(f"{name} {value:g}" for name, value in choices.items()))
    say(f"Wrote {output} (model {model.fingerprint}).")
    data.report.finish()


class Task(StrEnum):
    RECAP = "recap"
    DAILY = "daily"
    SENTENCES = "sentences"
    PICKS = "picks"
    COMMENTS = "comments"
    GATE = "gate"


def evaluate(
    data: LabelledData,
    settings: Settings,
    task: Annotated[list[Task] | None, Option(help="Run only this task. Repeatable.")] = None,
    quick: Annotated[bool, Option("--quick", help="Skip variants, ablations and slow baselines.")] = False,
    rouge: Annotated[Path | None, Option(help="ROUGE's stopwords.txt and irregular_forms.tsv (PATH/rouge).")] = None,
    recaps: Annotated[Path | None, Option(help="Write our recaps here, for another scorer.", dir_okay=False)] = None,
    model_file: ModelFile = None,
) -> None:

    rouge = rouge or next((path / "rouge" for path in data.paths if (path / "rouge").is_dir()), None)
    if not rouge:
        say("No --rouge folder: ROUGE uses socialtl's stop words, so it does not compare with published figures.")
    predictions: list[PredictedTimeline] = []
    model = load_model(model_file) if model_file else None
    scorer = Rouge.from_folder(rouge) if rouge else Rouge()
    experiments = Experiments(
        data.collections, settings, scorer, model, not quick, predictions.append, data.labelled, data.moderated
    )
    tasks, figures = list(dict.fromkeys(task or Task)), []
    with progress("Training and scoring") as bar:
        for done, name in enumerate(tasks):
            bar(done, len(tasks))
            figures += getattr(experiments, name)()
    if not figures:
        raise SocialtlError("nothing to score: no reference timeline, abstract, labelled comment or thread with picks")
    (_print_table if sys.stdout.isatty() else write_json_lines)(figures)
    if recaps:
        _write_recaps(predictions, recaps)
    data.report.finish()


def _print_table(figures: list[Figure]) -> None:
    tables: dict[str, dict[str, list[str]]] = {}
    for one in figures:
        cell = f"{one.measure} {one.value:.3f} [{one.low:.3f}, {one.high:.3f}]"
        tables.setdefault(f"{one.task}: {one.data}", {}).setdefault(one.system, []).append(cell)
    for title, rows in tables.items():
        print(printable(f"\n{title}"))
        for system, cells in rows.items():
            print(f"  {system:<32}" + "   ".join(cells))


def _write_recaps(predictions: list[PredictedTimeline], path: Path) -> None:

    ours = (prediction[1:] for prediction in predictions if prediction[0] == OURS)
    rows = ({"event": story.name, "reference": reference.name, "days": days} for story, reference, days in ours)
    _write(path, b"".join(orjson.dumps(row, option=orjson.OPT_NON_STR_KEYS) + b"\n" for row in rows))


def _write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise SocialtlError(f"cannot write {path}: {error.strerror}") from None
