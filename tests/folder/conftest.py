import pytest

from tests.folder.deployment import FolderDeployment


@pytest.fixture
def deployment(tmp_path):
    with FolderDeployment(tmp_path) as fresh:
        yield fresh


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with FolderDeployment(tmp_path_factory.mktemp("live")) as shared:
        shared.start().wait_until_it_says("Serving")
        yield shared
