import json
import random

import pytest
from typer.testing import CliRunner

from socialtl.errors import SocialtlError, UsageError
from socialtl.model_file import dump_model, load_model, untrained_model
from socialtl.moderation import HARMS, Gate
from socialtl.scoring.sentences.scorer import score_article
from socialtl.settings import Settings
from socialtl.training.corpus import load_collections
from socialtl.training.trainer import Trainer
from stream.cli.main import make_app
from tests.learning.newsroom import story, write, write_articles, write_story


def run(*arguments, status=0):
    result = CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_articles(folder / "desk")
    for seed in range(3):
        write_story(folder / "stories" / f"story{seed}", seed)
    return folder


def test_training_learns_a_newsrooms_taste_and_keeps_what_it_cannot_teach(data, tmp_path):
    run(
        "train", data / "desk/articles.jsonl", "--comments", data / "desk/comments.jsonl", "-o", tmp_path / "model.json"
    )
    own, shipped = load_model(tmp_path / "model.json"), load_model(None)
    write_articles(tmp_path / "more", 40)
    unseen = [one for one in load_collections([tmp_path / "more"], print)[0].articles if int(one.article.id[1:]) >= 30]
    assert {int(score_article(one, own).argmax()) for one in unseen} == {5}
    assert {int(score_article(one, shipped).argmax()) for one in unseen} != {5}
    assert own.scorers["comment"].weights["words"] < 0
    assert (own.scorers["day"], own.idf) == (shipped.scorers["day"], shipped.idf)


def test_held_out_units_leave_no_trace(data, tmp_path):
    stories = load_collections([data / "stories"], print)
    with_all = Trainer(stories, untrained_model(), None, unread=stories[:1])
    assert dump_model(with_all.fit({("story0", "")})) == dump_model(Trainer(stories[1:], untrained_model(), None).fit())
    assert with_all.fit().scorers != with_all.fit({("story0", "")}).scorers


def test_recaps_have_scorers_of_their_own_which_a_newsrooms_abstracts_also_teach(data):
    model = Trainer(load_collections([data / "stories"], print), untrained_model(), None).fit()
    for name in ("word", "word_pair", "sentence"):
        assert model.for_recaps().scorers[name] == model.scorers[f"recap_{name}"] != model.scorers[name]
    assert model.for_recaps().scorers["day"] == model.scorers["day"]
    taught = Trainer(load_collections([data / "desk"], print), model, None).fit()
    assert taught.scorers["recap_word"] == model.scorers["recap_word"]
    assert taught.scorers["recap_sentence"] != model.scorers["recap_sentence"]


def test_unlabelled_data_and_bad_lines_are_reported(tmp_path):
    write(tmp_path / "plain.jsonl", [{"id": "a", "text": "The dam failed."}])
    with pytest.raises(SocialtlError, match="nothing to learn"):
        run("train", tmp_path / "plain.jsonl", "-o", tmp_path / "model.json")
    write_articles(tmp_path / "desk", 3)
    with (tmp_path / "desk/articles.jsonl").open("a") as file:
        file.write("{oops\n")
    _, messages = run("train", tmp_path / "desk", "-o", tmp_path / "model.json", status=1)
    assert "articles.jsonl:4: not JSON" in messages
    assert load_model(tmp_path / "model.json").scorers


@pytest.mark.parametrize("content", ["", "[]", '{"format": 2}', '{"format": 1, "objective": {}, "scorers": {}}'])
def test_a_wrong_model_file_is_refused(tmp_path, content):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(UsageError, match="not a model"):
        load_model(tmp_path / "model.json")


def test_evaluate_gives_figures_beside_baselines(data, tmp_path):
    rows, _ = run("evaluate", data / "stories", "--task", "recap", "--task", "daily", "--recaps", tmp_path / "recaps")
    values = {(row["task"], row["system"], row["measure"]): row["value"] for row in rows}
    assert values["recap", "socialtl", "Date-F1"] == 1
    assert values["recap", "socialtl", "AR-2"] > values["recap", "random", "AR-2"]
    assert {"Chieu & Lee", "Yan et al.", "Abstract", "without coverage"} <= {row["system"] for row in rows}
    assert all(row["low"] <= row["value"] <= row["high"] for row in rows)
    assert len((tmp_path / "recaps").read_text().splitlines()) == 3


def test_evaluate_ranks_sentences_and_picks_held_out(data):
    rows, _ = run("evaluate", data / "desk", "--task", "sentences", "--task", "picks", "--quick")
    values = {(row["system"], row["measure"]): row["value"] for row in rows}
    assert values["socialtl", "NDCG@3"] > values["position", "NDCG@3"] + 0.3
    assert values["socialtl", "AUC without votes"] > 0.9 > values["length", "AUC without votes"]


def recap(tmp_path, articles, *options):
    write(tmp_path / "articles.jsonl", articles)
    return run("recap", tmp_path / "articles.jsonl", *options)


def test_a_recap_finds_the_key_days_whatever_the_order_of_the_input(tmp_path):
    articles, reference = story(9)
    entries, _ = recap(tmp_path, articles, "--days", 3, "--sentences", 1)
    assert [entry["day"] for entry in entries] == sorted(reference)
    for entry in entries:
        (shown,) = entry["sentences"]
        assert shown["text"].split()[:2] == reference[entry["day"]][0].split()[:2]
        assert shown["thread"] in {thread["id"] for thread in entry["threads"]}
    random.Random(0).shuffle(articles)
    assert recap(tmp_path, articles * 2, "--days", 3, "--sentences", 1)[0] == entries


def test_a_recap_keeps_to_its_span_and_says_when_it_runs_out(tmp_path):
    entries, messages = recap(tmp_path, story(9)[0], "--days", 9, "--from", "2024-03-06", "--to", "2024-03-08")
    assert [entry["day"] for entry in entries] == ["2024-03-06", "2024-03-07", "2024-03-08"]
    assert "only 3 of the 9 days" in messages
    assert all(sum(len(one["text"].split()) for one in entry["sentences"]) <= 100 for entry in entries)


def test_a_recap_obeys_decisions(tmp_path):
    articles, reference = story(9)
    hidden, censored, _ = sorted(reference)
    phrase = " ".join(reference[censored][0].split()[:2])
    decisions = [{"type": "decision", "action": "veto", **target} for target in ({"day": hidden}, {"phrase": phrase})]
    entries, _ = recap(tmp_path, articles + decisions, "--days", 3)
    assert len(entries) == 3 and hidden not in [entry["day"] for entry in entries]
    assert phrase.lower() not in json.dumps(entries).lower()


def test_a_recap_reaches_a_day_that_only_a_much_later_article_tells_of(tmp_path):
    article = {"id": "a", "published": "2024-03-13", "text": "Gov. Ortiz met the U.S. Coast Guard on Feb. 6."}
    assert [entry["day"] for entry in recap(tmp_path, [article], "--days", 1)[0]] == ["2024-02-06"]


def test_moderators_labels_teach_the_gate_and_evaluate_scores_it(data, tmp_path):
    def remark(number, ending):
        return f"The bus on route {number} was late again. {ending}"

    plug, plain = "The ferry is a fine way to travel.", "The timetable needs another look."
    lines = [{"text": remark(n, plug), "unfit": True, "kind": "spam", "harm": [plug]} for n in range(110)]
    lines += [{"text": remark(n, plain), "unfit": False} for n in range(110)]
    lines += [{"collection": "desk", "hash": "00000000", "unfit": True}, {"text": "No verdict."}]
    labels, unseen, output = tmp_path / "queue.jsonl", tmp_path / "unseen.jsonl", tmp_path / "model.json"
    labels.write_text("".join(json.dumps(line) + "\n" for line in lines))
    _, said = run("train", data / "desk", "--moderation", labels, "-o", output, status=1)
    assert "220 labelled comments" in said and "queue.jsonl:222" in said
    own, shipped = load_model(output), load_model(None)
    assert {name for name in own.heads if own.heads[name] != shipped.heads[name]} == {"spam", "unfit_wording"}
    gate = Gate(Settings(), own)
    assert gate.review(remark(500, plug)).reason in ("spam", HARMS["spam"])
    assert gate.risk(remark(500, plug)) > gate.risk(remark(500, plain)) + 5
    unseen.write_text(json.dumps([{"text": remark(500, plug), "unfit": True}, {"text": "", "unfit": True}], indent=2))
    figures, said = run(
        "evaluate", data / "desk", "--task", "gate", "--moderation", unseen, "--model", output, status=1
    )
    assert "a label needs a text" in said
    assert [one["value"] for one in figures if one["data"] == "unseen"] == [0]
