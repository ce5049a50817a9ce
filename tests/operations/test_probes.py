import asyncio

import pytest
from aiohttp import ClientSession

from socialtl.errors import SocialtlError
from stream.worker.metrics import serve_metrics
from tests.broker import free_port


def test_a_worker_that_is_catching_up_is_alive_but_not_ready_and_its_port_is_taken():
    async def check(port):
        server = await serve_metrics("127.0.0.1", port, lambda: False)
        try:
            async with ClientSession(f"http://127.0.0.1:{port}") as client:
                assert [(await client.get(path)).status for path in ("/healthz", "/readyz")] == [200, 503]
            with pytest.raises(SocialtlError, match=f"port {port}: .*in use"):
                await serve_metrics("127.0.0.1", port, lambda: True)
        finally:
            await server.cleanup()

    asyncio.run(check(free_port()))
