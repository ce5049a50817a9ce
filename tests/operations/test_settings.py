"""The settings file, the options and the variables, and their page in the manual."""

import json
import re

import pytest
import typer
from typer.testing import CliRunner

from socialtl.errors import UsageError
from socialtl.settings import Settings
from stream.cli.commands import worker as worker_command
from stream.cli.main import make_app
from stream.kafka.config import KafkaConfig
from stream.page_settings import PageSettings
from stream.webhooks.settings import WebhookSettings
from tests.operations.manual import blocks, first_column, page, section

WORKER_OPTIONS = typer.main.get_command(make_app()).commands["worker"].params


@pytest.fixture
def start_worker(monkeypatch, tmp_path):
    """Gives what `socialtl worker` would run with."""

    def start(file, *options, **variables):
        (tmp_path / "socialtl.toml").write_text(file)
        started = []
        monkeypatch.setattr(worker_command, "run_worker", lambda given, *rest: started.append(given))
        variables = {"SETTINGS": str(tmp_path / "socialtl.toml")} | variables
        env = {f"SOCIALTL_{name}": value for name, value in variables.items()}
        result = CliRunner().invoke(make_app(), ["worker", *options], env=env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return started[0]

    return start


def test_the_documented_file_is_read(start_worker):
    options = start_worker(*blocks("settings", "toml"))
    assert (options.settings.words, options.settings.source_priority) == (80, ("Lindhaven Post", "Coast Wire"))
    assert options.kafka.servers == ["kafka-1.example:9093", "kafka-2.example:9093"]


def test_an_option_beats_a_variable_and_that_beats_the_file(start_worker):
    file = "[timeline]\nwords = 20\nfeatured = 1\nshortlist = 1\n[kafka]\nprefix = 'a'\ngroup = 'a'\ntls = true"
    options = start_worker(file, "--words", "40", "--prefix", "c", WORDS="30", FEATURED="0", PREFIX="b", TLS="false")
    assert options.settings == Settings(words=40, featured=0, shortlist=1)
    assert options.kafka == KafkaConfig(prefix="c", group="a", tls=False)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("[timeline]\nword = 80", "wrong timeline setting: word: "),
        ("[timeline]\nwords = 0", "words: .* 10"),
        ("words = 80", "unknown key `words`"),
        ("[web]\nport = 80", "unknown key `web`"),
        ("[kafka]\nprefix = 'a b'", "prefix: must start with a letter or digit"),
        ("[kafka]\npassword = 'hunter2'", "wrong kafka setting: password: "),
        ("[kafka]\npassword = hunter2", "cannot read the settings .* line 2"),
    ],
)
def test_a_wrong_file_is_refused_with_its_key_and_not_its_value(start_worker, file, message):
    with pytest.raises(UsageError, match=message) as refusal:
        start_worker(file)
    assert "hunter2" not in str(refusal.value)


def test_the_manual_has_every_key_of_a_webhook():
    assert first_column(section("settings", "Webhooks")) == WebhookSettings.model_fields.keys()


@pytest.mark.parametrize(
    ("heading", "shape"), [("Timeline", Settings), ("Kafka", KafkaConfig), ("Pages", PageSettings)]
)
def test_the_manual_has_every_key_with_its_default(heading, shape):
    rows = re.findall(r"^\| `(\w+)` \|.*?\|(.*?)\|", section("settings", heading), re.M)
    assert {key: json.loads(default.strip(" `") or "null") for key, default in rows} == shape().model_dump(mode="json")


def test_the_manual_has_every_option_of_a_worker():
    options = {one.opts[0] for one in WORKER_OPTIONS}
    assert options <= set(re.findall(r"`(--[\w-]+)`", page("settings")))
    assert first_column(section("settings", "Worker")) <= options


def test_each_variable_is_named_after_its_option():
    for option in WORKER_OPTIONS:
        expected = f"SOCIALTL_{option.opts[0][2:].replace('-', '_').upper()}"
        assert (option.envvar or f"SOCIALTL_{option.name.upper()}") == expected
