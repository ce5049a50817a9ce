"""A data folder and `socialtl run`, with the helpers that a deployment on Kafka has."""

import re

from stream.folder.storage import FolderStorage
from stream.storage.interface import send_records
from tests.stream.deployment import Deployment
from tests.web.serving import Client
from tests.workers import Worker


class Service(Worker):
    def __init__(self, storage, folder, *options):
        super().__init__(storage, folder, "--port", 0, "--refresh", 0, *options, command="run")

    @property
    def site(self):
        self.wait_until_it_says("desk/")
        return Client(re.search(r"Serving (\S+)", self.log.read_text())[1])


class FolderDeployment(Deployment):
    def __init__(self, folder):
        super().__init__(FolderStorage(folder / "data"), folder)
        self.storage.create()

    @property
    def storage(self):
        return self.config

    def start(self, *options):
        self.workers.append(Service(self.storage, self.folder, *options))
        return self.workers[-1]

    def send(self, records):
        self.records += records
        send_records(self.storage, records)

    def settle(self, seconds=180):
        assert self.storage.progress(seconds)[0]
        return self.entries()

    def holds(self, text):
        return any(text.encode() in path.read_bytes() for path in self.storage.path.glob("*.db"))
