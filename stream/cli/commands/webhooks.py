"""The command that sends webhooks beside Kafka's workers. `run` sends its own."""

from socialtl.errors import UsageError
from stream.cli.options import SettingsFile
from stream.console import say
from stream.kafka.config import KafkaConfig
from stream.kafka.storage import KafkaStorage
from stream.page_settings import PageSettings
from stream.tasks import run_until_stopped
from stream.webhooks.delivery import Notifier
from stream.webhooks.settings import read_receivers


def webhooks(config: KafkaConfig, pages: PageSettings, settings_file: SettingsFile = None) -> None:
    if not (receivers := read_receivers(settings_file)):
        raise UsageError("there is no receiver: give --settings a file with a [webhooks.NAME] table")
    if not pages.public_url:
        raise UsageError("notifications link to the pages, so give their address with --public-url")
    notifier = Notifier(KafkaStorage(config), receivers)
    say(f"Notifying {', '.join(one.name for one in receivers)}.")
    run_until_stopped(notifier.run(pages.public_url))
