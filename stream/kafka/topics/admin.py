"""Creates, mends and grows topics, as far as the broker allows."""

import re
import shlex
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, errors
from kafka.admin import ConfigResource, ConfigResourceType

from stream.kafka.clients import BrokerError
from stream.kafka.config import KafkaConfig
from stream.kafka.topics.rules import HOUR, TopicRule, TopicRules, TopicSetting
from stream.logs import log
from stream.storage.interface import wait_for

Values = dict[str, str]
Actual = dict[str, TopicSetting]
_HOURS_TO_TRY = (1, 24, 7 * 24, 30 * 24, 365 * 24)
_SET_ON_TOPIC = "DYNAMIC_TOPIC_CONFIG"
_SPREAD_SECONDS = 5  # for a change to reach the broker that is asked


class Denial(NamedTuple):
    """A change that the broker did not let us make."""

    need: str
    command: str | None = None


class _Refusal(NamedTuple):
    reason: str
    for_want_of_rights: bool


def partition_counts(admin: KafkaAdminClient, topics: Iterable[str]) -> dict[str, int]:
    """Return the number of partitions of each of these topics that exists."""
    present = sorted(set(topics) & set(admin.list_topics()))
    return {topic["name"]: len(topic["partitions"]) for topic in admin.describe_topics(present)} if present else {}


def settings_of(admin: KafkaAdminClient, topics: Iterable[str]) -> dict[str, Values]:
    """Return each topic's settings. One that is missing, or whose settings the user may not read, has none."""
    described = describe(admin, topics).items()
    return {topic: {name: one.value for name, one in settings.items()} for topic, settings in described}


def describe(admin: KafkaAdminClient, topics: Iterable[str]) -> dict[str, dict[str, TopicSetting]]:
    resources = [ConfigResource(ConfigResourceType.TOPIC, topic) for topic in topics]
    described = admin.describe_configs(resources, config_filter="all")["topic"] if resources else {}
    return {topic: _settings(configs) for topic, configs in described.items()}


def _settings(configs: Mapping[str, Any]) -> dict[str, TopicSetting]:
    return {name: TopicSetting(one["value"], one["config_source"] == _SET_ON_TOPIC) for name, one in configs.items()}


def create(
    admin: KafkaAdminClient, config: KafkaConfig, topic: str, rules: TopicRules, partitions: int
) -> Denial | None:
    """Create a topic with its settings, since a user who may create it often may not alter it."""
    replicas = config.replication or min(3, len(admin.describe_cluster()["brokers"]))
    needed = {name: rule for name, rule in rules.items() if rule.needed}
    base = {name: str(rule.value) for name, rule in needed.items() if rule.how in ("exactly", "unless set")}
    base["min.insync.replicas"] = "2" if replicas > 2 else "1"

    def request(values: Values, *, trial: bool) -> dict[str, Any]:
        wanted = {topic: {"num_partitions": partitions, "replication_factor": replicas, "configs": base | values}}
        answer: dict[str, Any] = admin.create_topics(wanted, validate_only=trial, raise_errors=False)["topics"][0]
        return answer

    def attempt(values: Values, *, trial: bool = True) -> _Refusal | None:
        answer = request(values, trial=trial)
        another_was_first = answer["error_code"] == errors.TopicAlreadyExistsError.errno
        return None if another_was_first else _refusal(answer["error_code"], answer["error_message"])

    defaults = _settings(request({}, trial=True).get("configs", {}))
    if refusal := attempt(_negotiate(attempt, rules, defaults), trial=False):
        if not refusal.for_want_of_rights:
            raise BrokerError(f"Kafka at {config.broker} refused to create the topic {topic}: {refusal.reason}")
        return Denial(f"the topic {topic} is missing or hidden, and this user may not create it ({refusal.reason})")
    admin.wait_for_topics([topic])
    wait_for(lambda: not defaults or bool(describe(admin, [topic])[topic]), _SPREAD_SECONDS)
    return None


def mend(admin: KafkaAdminClient, config: KafkaConfig, topic: str, rules: TopicRules, actual: Actual) -> Denial | None:
    """Change the settings that break the rules. Only a needed setting gives a denial."""

    def attempt(values: Values, *, trial: bool = True) -> _Refusal | None:
        resource = ConfigResource(ConfigResourceType.TOPIC, topic, values)
        answers = admin.alter_configs([resource], validate_only=trial, raise_on_unknown=False, incremental=True)
        # kafka-python gives "OK", or the error as text.
        error = re.match(r"\[Error (-?\d+)\] \w+:? ?(.*)", answers["topic"][topic], re.DOTALL)
        return _refusal(int(error[1]), error[2]) if error else None

    def denial(values: Values, refusal: _Refusal) -> Denial:
        now = ", ".join(f"{name}={actual[name].value}" for name in values)
        need = f"the topic {topic} has {now}, and Kafka denied the change ({refusal.reason})"
        return Denial(need, alter_command(config, topic, values))

    if not (changes := _negotiate(attempt, rules, actual)):
        return None
    if refusal := attempt(changes, trial=False):
        if needed := {name: value for name, value in changes.items() if rules[name].needed}:
            return denial(needed, refusal)
        log.warning("%s. An administrator can run: %s", *denial(changes, refusal))
        return None
    made = ", ".join(f"{name} from {actual[name].value} to {value}" for name, value in changes.items())
    log.warning("changed the topic %s: %s", topic, made)
    wait_for(lambda: changes.items() <= settings_of(admin, [topic])[topic].items(), _SPREAD_SECONDS)
    return None


def grow(admin: KafkaAdminClient, config: KafkaConfig, topic: str, count: int, partitions: int) -> Denial | None:
    [answer] = admin.create_partitions({topic: partitions}, raise_errors=False).results
    another_was_first = answer.error_code == errors.InvalidPartitionsError.errno
    if not another_was_first and (refusal := _refusal(answer.error_code, answer.error_message)):
        need = f"the topic {topic} needs {partitions} partitions and has {count}, and Kafka denied more"
        command = _command("kafka-topics.sh", config, topic, "--partitions", str(partitions))
        return Denial(f"{need} ({refusal.reason})", command)
    if not wait_for(lambda: partition_counts(admin, [topic])[topic] >= partitions, _SPREAD_SECONDS):
        raise BrokerError(f"Kafka at {config.broker} has not grown the topic {topic} to {partitions} partitions")
    admin.wait_for_topics([topic])
    log.warning("changed the topic %s: partitions from %d to %d", topic, count, partitions)
    return None


def _negotiate(attempt: Callable[[Values], _Refusal | None], rules: TopicRules, actual: Actual) -> Values:
    """Return the changes to ask for: all that are needed, and as much of the rest as the broker's policy allows."""
    broken = {name: rule for name, rule in rules.items() if not rule.is_met(actual.get(name))}
    changes = {name: str(rule.value) for name, rule in broken.items()}
    if not changes or not (refusal := attempt(changes)) or refusal.for_want_of_rights:
        return changes
    changes = {name: value for name, value in changes.items() if broken[name].needed}

    def allows(name: str, value: int) -> bool:
        return not attempt(changes | {name: str(value)})

    for name, rule in broken.items():
        if not rule.needed and (value := _best_allowed(partial(allows, name), rule, actual.get(name))):
            changes[name] = str(value)
    return changes


def _best_allowed(allows: Callable[[int], bool], rule: TopicRule, setting: TopicSetting | None) -> int | None:
    """Find by trials the least time that the broker's policy allows, to the hour. No protocol tells its bounds."""
    if rule.how != "at most":
        return int(rule.value) if allows(int(rule.value)) else None
    most = (int(setting.value) - 1) // HOUR if setting else _HOURS_TO_TRY[-1]  # more would be no better than now
    refused = 0
    for hours in sorted({min(hours, most) for hours in _HOURS_TO_TRY}):
        if allows(hours * HOUR):
            return bisect_left(range(hours), True, refused + 1, key=lambda fewer: allows(fewer * HOUR)) * HOUR
        refused = hours
    return None


def _refusal(code: int, message: str | None) -> _Refusal | None:
    if (error := errors.for_code(code)) is errors.NoError:
        return None
    if issubclass(error, errors.RetriableError):  # a broker in trouble has refused nothing
        raise error(message)
    for_want_of_rights = issubclass(error, errors.AuthorizationError)
    return _Refusal(" ".join((message or error.__name__).split()).rstrip("."), for_want_of_rights)


def alter_command(config: KafkaConfig, topic: str, values: Values) -> str:
    return _command("kafka-configs.sh", config, topic, "--add-config", ",".join(map("=".join, values.items())))


def _command(tool: str, config: KafkaConfig, topic: str, *options: str) -> str:
    return shlex.join([tool, "--bootstrap-server", ",".join(config.servers), "--alter", "--topic", topic, *options])
