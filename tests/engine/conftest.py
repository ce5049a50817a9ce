from tests.engine.desk import start  # noqa: F401 (a fixture)
