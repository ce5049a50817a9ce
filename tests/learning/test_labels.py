"""Labels teach the heads, through `train`."""

from datetime import date
from itertools import product

import orjson

from socialtl.model_file import load_model
from socialtl.records import Article
from socialtl.scoring.news.judge import judge_title
from socialtl.settings import Settings
from socialtl.training.corpus import Collection
from socialtl.training.labels import LabelledArticle, labelled_texts, load_labels, text_hash
from socialtl.training.trainer import Trainer
from tests.operations.story import ROOT

TOWNS = "Arden Bexley Corby Dunmow Elgin Frome Goole Hythe Ilkley Jarrow Kendal".split()
SPORTS = "rugby cricket hockey netball rowing chess tennis boxing darts bowls".split()
THINGS = "dam pier mill bridge tunnel school depot market clinic museum".split()


def test_a_desk_can_teach_its_own_idea_of_main_news():
    sport = [LabelledArticle(title={f"{town} wins {game} match": "M"}) for town, game in product(TOWNS, SPORTS)]
    other = [LabelledArticle(title={f"{town} closes its {thing}": "N"}) for town, thing in product(TOWNS, THINGS)]
    base = load_model()
    model = Trainer([], base, Settings(), labels=[*sport, *other]).fit()
    won, closed = (
        judge_title(title, model.encoder(Settings()), model).main
        for title in ("Otley takes football cup", "Otley shuts its library")
    )
    assert won > 0.5 > closed
    assert [name for name in base.heads if model.heads[name] != base.heads[name]] == ["title_main"]


def test_labels_find_their_text_by_its_hash_and_a_clean_lead_also_gives_a_run_in_one():
    lead, title = "The dam failed at dawn.", "Valley floods as dam fails"
    record = Article(id="a", published=date(2024, 3, 13), title=title, text=f"{lead} Rain fell.")
    labels = LabelledArticle("desk", "a", title={text_hash(title): "N"}, sentences={text_hash(lead): "M", "0" * 8: "B"})
    found = labelled_texts(
        [labels, LabelledArticle("desk", "gone")], [Collection("desk", (record,))], Settings(), load_model()
    )
    assert [(getattr(one.source, "text", one.source), one.label) for one in found] == [
        (title, "N"),
        (lead, "M"),
        (f"{title} {lead}", "j"),
    ]


def test_a_bad_label_is_reported_with_its_line_and_the_rest_are_read(tmp_path):
    rows = [{"title": {"Dam fails": "M"}}, {"title": {"Dam holds": "great"}}, {"titel": {"Dam leaks": "N"}}]
    (tmp_path / "desk.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    faults = []
    assert load_labels([tmp_path], faults.append) == [LabelledArticle(title={"Dam fails": "M"})]
    assert [fault.split(":")[1] for fault in faults] == ["2", "3"]


def test_the_projects_labels_on_public_data_hold_no_text():
    labels = load_labels([ROOT / "labels/public.jsonl"], print)
    keys = [key for one in labels for key in (*one.title, *one.sentences)]
    assert len(keys) > 10_000 and all(len(bytes.fromhex(key)) == 4 for key in keys)
