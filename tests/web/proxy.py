"""A sign-on proxy that serves a site under a path, and names its one user in a header."""

import asyncio
import threading
from contextlib import contextmanager, suppress

from aiohttp import ClientError, ClientSession, ClientTimeout, DummyCookieJar, web
from yarl import URL

PATH, HEADER = "/news/timelines", "X-Forwarded-User"


@contextmanager
def proxy(port, upstream_port, user):
    async def forward(request):
        address = URL(f"http://127.0.0.1:{upstream_port}{request.raw_path.removeprefix(PATH)}", encoded=True)
        headers = {**request.headers, HEADER: user}
        options = {"cookie_jar": DummyCookieJar(), "auto_decompress": False, "timeout": ClientTimeout()}
        response = web.Response(status=502)
        with suppress(ClientError, ConnectionError):
            async with ClientSession(**options) as client:
                sending = {"headers": headers, "data": await request.read(), "allow_redirects": False}
                answer = await client.request(request.method, address, **sending)
                response = web.StreamResponse(status=answer.status, headers=answer.headers)
                await response.prepare(request)
                async for chunk in answer.content.iter_any():
                    await response.write(chunk)
        return response

    async def start():
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", port).start()

    app, loop = web.Application(), asyncio.new_event_loop()
    app.router.add_route("*", PATH + "/{rest:.*}", forward)
    runner, thread = (
        web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True),
        threading.Thread(target=loop.run_forever),
    )
    thread.start()
    asyncio.run_coroutine_threadsafe(start(), loop).result()
    try:
        yield f"http://127.0.0.1:{port}{PATH}/"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
