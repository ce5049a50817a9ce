"""TLS and SASL against a real broker, through the real commands."""

import ssl
import subprocess
from contextlib import ExitStack

import pytest

from socialtl.errors import UsageError
from socialtl.records import Decision
from stream.configuration import load_section
from stream.kafka.clients import BrokerError, open_admin, read_topics
from stream.kafka.config import KafkaConfig
from stream.kafka.publisher import Publisher
from stream.kafka.topics.admin import settings_of
from stream.kafka.topics.setup import ensure_all, ensure_inputs
from tests.broker import free_port
from tests.engine.newsroom import article, comment
from tests.operations.secured import PASSWORD, PREFIX, USER, WRITE_ONLY, secured_broker
from tests.operations.story import INPUTS
from tests.topics import make_topic, obey
from tests.web.serving import Editor, ServeProcess
from tests.workers import COMMAND, Worker, environment, eventually, json_lines, run

WRONG_PASSWORD = "wrong-secret-4821"
TRUST = ["--ca-file", "ca.crt"]
LOGIN = ["--username", USER]
WAYS_IN = {
    "client certificate": ("MUTUAL", [*TRUST, "--cert-file", "client.pem"]),
    "PLAIN": ("LOGIN", [*TRUST, *LOGIN]),
    "SCRAM": ("LOGIN", [*TRUST, *LOGIN, "--sasl-mechanism", "SCRAM-SHA-512"]),
    "SCRAM without TLS": ("BARE", [*LOGIN, "--no-tls", "--sasl-mechanism", "SCRAM-SHA-256"]),
}
MISTAKES = {
    "closed port": ("worker", "CLOSED", [], "no answer"),
    "wrong password": ("worker", "LOGIN", [*TRUST, *LOGIN], f"refused the user {USER}, the password"),
    "wrong SCRAM password": ("tail", *WAYS_IN["SCRAM"], f"refused the user {USER}, the password"),
    "wrong mechanism": ("status", "BARE", [*LOGIN, "--no-tls", "--password-file", "password"], "the mechanism PLAIN"),
    "no login": ("status", "LOGIN", TRUST, "wants a login"),
    "needless login": ("status", "TLS", [*TRUST, *LOGIN], "takes no login"),
    "unknown authority": ("worker", "TLS", ["--ca-file", "stranger.crt"], "certificate is not trusted"),
    "unknown authority's reason": ("status", "TLS", ["--tls"], "unable to get local issuer certificate"),
    "other host": ("status", "MISNAMED", TRUST, "another host. OpenSSL says: certificate verify failed: Hostname"),
    "no client certificate": ("status", "MUTUAL", TRUST, "--cert-file"),
    "no TLS": ("status", "TLS", [], "whether it needs TLS"),
    "password in the clear": ("status", "BARE", LOGIN, "give --no-tls"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("secured")


@pytest.fixture(scope="module")
def listeners(folder):
    with secured_broker(folder) as addresses:
        misnamed = addresses["TLS"].replace("127.0.0.1", "localhost")
        yield addresses | {"CLOSED": f"127.0.0.1:{free_port()}", "MISNAMED": misnamed}


def test_workers_and_tools_share_one_timeline_by_every_way_in(listeners, folder, monkeypatch):
    monkeypatch.chdir(folder)
    config = KafkaConfig(broker=listeners["PLAINTEXT"], prefix=PREFIX, partitions=3)

    def by(way):
        listener, options = WAYS_IN[way]
        return ["--broker", listeners[listener], *options, "--password-file", "password"]

    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(config, folder, *by("SCRAM")))]
        workers[0].wait_until_it_says('"caught up"')  # so the user with the least rights makes the topics
        workers += [stack.enter_context(Worker(config, folder, *by(way))) for way in ("client certificate", "PLAIN")]
        for worker in workers:
            worker.wait_until_it_says('"caught up"')
        tools = [
            run(config, "publish", *INPUTS, *by("PLAIN")),
            run(config, "status", "--wait", 180, *by("SCRAM without TLS")),
            run(config, "tail", "--once", *by("client certificate")),
        ]
        server = stack.enter_context(ServeProcess(config, folder, *by("SCRAM")))
        editor, event = Editor(server), json_lines(tools[-1])[0]["event"]
        eventually(lambda: editor.page(f"/desk/events/{event}/search?q=spill").css(".results h3"))
        assert editor.send(Decision(action="veto", event=event, phrase="Quill")).status == 303
        assert "vetoed a phrase" in " ".join(editor.page("/desk/decisions").text().split())
        assert (
            not editor.page("/desk/").css_first("#trouble").text() and editor.post({}, "/desk/sign-out").status == 303
        )
    assert len(json_lines(tools[-1])) == 10
    said = b"".join([one.log.read_bytes() for one in (*workers, server)] + [one.stdout + one.stderr for one in tools])
    assert PASSWORD.encode() not in said
    assert b"Authorization" not in said


def test_a_user_without_rights_is_told_so(listeners, folder):
    login = {"ca_file": folder / "ca.crt", "username": USER, "password_file": folder / "password"}
    with pytest.raises(BrokerError, match="Authorization"):
        Publisher(KafkaConfig(broker=listeners["LOGIN"], prefix="forbidden", **login))


def user_and_administrator(listeners, folder, prefix):
    login = {"ca_file": folder / "ca.crt", "username": USER, "password_file": folder / "password"}
    user = KafkaConfig(broker=listeners["LOGIN"], prefix=prefix, partitions=3, **login)
    return user, KafkaConfig(broker=listeners["PLAINTEXT"], prefix=prefix)


def test_a_worker_that_may_not_mend_gives_all_the_commands_that_do(listeners, folder, caplog):
    user, administrator = user_and_administrator(listeners, folder, f"{PREFIX}-made")
    timeline, control, by_event = user.output("timeline"), user.input_topic("control"), user.internal("by-event")
    with open_admin(user) as limited, open_admin(administrator) as admin:
        assert ensure_all(limited, user) == 3
        admin.delete_topics([timeline, control, by_event])
        for topic, partitions in ((timeline, 3), (control, 1), (by_event, 2)):
            make_topic(admin, topic, partitions)
        assert ensure_inputs(limited, user)[control] == 1
        with pytest.raises(BrokerError, match=f"kafka-configs.sh --bootstrap-server {user.broker} --alter") as refusal:
            ensure_all(limited, user)
        assert obey(admin, str(refusal.value)) == [control, timeline, by_event, by_event]
        caplog.clear()
        assert ensure_all(limited, user) == 3  # slow erasure loses nothing, so it only gets a warning
        assert settings_of(admin, [control])[control]["retention.ms"] == "-1"
        for warning in [one.getMessage() for one in caplog.records if one.name == "socialtl"]:
            obey(admin, warning)
        assert settings_of(admin, [timeline])[timeline]["max.compaction.lag.ms"] == "3600000"


def test_a_producer_needs_only_the_right_to_write_its_own_topic(listeners, folder):
    user, administrator = user_and_administrator(listeners, folder, WRITE_ONLY)
    with open_admin(administrator) as admin:
        make_topic(admin, user.input_topic("comment"), 2)
    with Publisher(user) as publisher:
        publisher.send([comment("c", "The ferry was late again.")])
        with pytest.raises(BrokerError, match=f"{WRITE_ONLY}.articles is missing or hidden"):
            publisher.send([article("a", "The ferry was late.")])
    assert len(list(read_topics(administrator, user.inputs))) == 1


def test_a_strict_check_of_the_authority_gives_the_reason_of_openssl(listeners, folder, monkeypatch):
    def strict(**options):  # as from Python 3.13
        context = usual(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    usual = ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", strict)
    config = KafkaConfig(broker=listeners["TLS"], ca_file=folder / "lax.crt")
    with pytest.raises(BrokerError, match=r"CA cert does not include key usage extension$"), open_admin(config):
        pass


def test_the_password_can_come_from_the_environment(listeners, folder, monkeypatch):
    monkeypatch.setenv("SOCIALTL_PASSWORD", PASSWORD)
    config = KafkaConfig(broker=listeners["LOGIN"], ca_file=folder / "ca.crt", username=USER)
    with open_admin(config) as admin:
        assert admin.describe_cluster()["brokers"]
    assert PASSWORD not in repr(config)


@pytest.fixture(scope="module")
def failures(listeners, folder):
    """All at once, as each waits out the time allowed for connecting."""
    variables = environment(KafkaConfig()) | {"SOCIALTL_PASSWORD": WRONG_PASSWORD}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    started = {
        name: subprocess.Popen(
            [*COMMAND, command, "--broker", listeners[listener], *options], env=variables, cwd=folder, **pipes
        )
        for name, (command, listener, options, _) in MISTAKES.items()
    }
    try:
        return {name: (*process.communicate(timeout=120), process.returncode) for name, process in started.items()}
    finally:
        for process in started.values():
            process.kill()


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_gives_one_line_that_names_it(name, failures, listeners):
    _, listener, _, cause = MISTAKES[name]
    output, errors, status = failures[name]
    assert (output, status, errors.count("\n")) == ("", 1, 1), errors
    assert errors.startswith(f"socialtl: cannot connect to Kafka at {listeners[listener]}: ")
    assert cause in errors
    assert WRONG_PASSWORD not in errors and PASSWORD not in errors


@pytest.mark.parametrize(
    "address", ["", "kafka:abc", "kafka:99999", "kafka:0", "a:1,,b:2", "SASL_SSL://kafka:9093", "me:hunter2@kafka:9092"]
)
def test_a_malformed_address_is_refused_and_not_repeated(address):
    with pytest.raises(UsageError, match="broker: must be HOST:PORT") as refusal:
        load_section(KafkaConfig, None, "kafka", {"broker": address})
    assert "hunter2" not in str(refusal.value)


def test_several_addresses_are_taken():
    config = load_section(KafkaConfig, None, "kafka", {"broker": "kafka://a.example:9092, kafka_1,[::1]:9093"})
    assert config.servers == ["a.example:9092", "kafka_1", "[::1]:9093"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ca_file": "absent.crt"}, "absent.crt: No such file"),
        ({"ca_file": "password"}, "cannot load PEM certificates from password"),
        ({"cert_file": "client.crt"}, "certificate and its unencrypted key from client.crt"),
        ({"username": USER}, "needs a password: set SOCIALTL_PASSWORD"),
        ({"username": USER, "password_file": "absent"}, "cannot read the password from absent"),
    ],
)
def test_a_wrong_file_is_named(options, message, listeners, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.delenv("SOCIALTL_PASSWORD", raising=False)
    with pytest.raises(UsageError, match=message):
        KafkaConfig(**options).client_options()
