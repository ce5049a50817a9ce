import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from socialtl.errors import SocialtlError
from stream.cli.console import printable, progress, say, write_json_lines
from stream.cli.labelled import Labelled
from stream.cli.tuning import Tuning

if TYPE_CHECKING:
    from socialtl.evaluation.figures import Figure
    from socialtl.evaluation.timelines import Prediction


class Task(StrEnum):
    RECAP = "recap"
    DAILY = "daily"
    SENTENCES = "sentences"
    PICKS = "picks"
    COMMENTS = "comments"
    GATE = "gate"


def evaluate(
    data: Labelled,
    tuning: Tuning,
    task: Annotated[list[Task] | None, Option(help="Run only this task. Repeatable.")] = None,
    quick: Annotated[bool, Option("--quick", help="Skip variants, ablations and slow baselines.")] = False,
    rouge: Annotated[
        Path | None, Option(help="A folder with ROUGE's stopwords.txt and irregular_forms.tsv (PATH/rouge).")
    ] = None,
    recaps: Annotated[Path | None, Option(help="Write our recaps here, for another scorer.", dir_okay=False)] = None,
) -> None:
    """Figures beside the baselines'. Models are trained fold by fold, unless --model names one to score as it is."""
    from socialtl.evaluation.rouge import Rouge
    from socialtl.training.experiments import Experiments

    rouge = rouge or next((path / "rouge" for path in data.paths if (path / "rouge").is_dir()), None)
    if not rouge:
        say("No --rouge folder: ROUGE uses socialtl's stop words, so it does not compare with published figures.")
    predictions: list[Prediction] = []
    model = tuning.model() if tuning.model_file else None
    scorer = Rouge.from_folder(rouge) if rouge else Rouge()
    experiments = Experiments(data.collections, tuning.settings(), scorer, model, not quick, predictions.append)
    tasks, figures = list(dict.fromkeys(task or Task)), []
    with progress("Training and scoring") as bar:
        for done, name in enumerate(tasks):
            bar(done, len(tasks))
            figures += getattr(experiments, name)()
    if not figures:
        raise SocialtlError("nothing to score: the data has no reference timeline, abstract or whole thread with picks")
    (_print_table if sys.stdout.isatty() else write_json_lines)(figures)
    if recaps:
        _write_recaps(predictions, recaps)
    data.finish()


def _print_table(figures: "list[Figure]") -> None:
    tables: dict[str, dict[str, list[str]]] = {}
    for one in figures:
        cell = f"{one.measure} {one.value:.3f} [{one.low:.3f}, {one.high:.3f}]"
        tables.setdefault(f"{one.task}: {one.data}", {}).setdefault(one.system, []).append(cell)
    for title, rows in tables.items():
        print(printable(f"\n{title}"))
        for system, cells in rows.items():
            print(f"  {system:<32}" + "   ".join(cells))


def _write_recaps(predictions: "list[Prediction]", path: Path) -> None:
    import orjson

    from socialtl.evaluation.systems import OURS

    rows = (
        {"event": story.name, "reference": reference.name, "days": days}
        for system, story, reference, days in predictions
        if system == OURS
    )
    try:
        path.write_bytes(b"".join(orjson.dumps(row, option=orjson.OPT_NON_STR_KEYS) + b"\n" for row in rows))
    except OSError as error:
        raise SocialtlError(f"cannot write {path}: {error.strerror}") from None
