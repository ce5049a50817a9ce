"""Faust's own limit: an agent that only counts. Prints the messages a second.

python -m benchmarks.counting_agent BROKER TOPIC MESSAGES
"""

import asyncio
import os
import sys
import time
from tempfile import mkdtemp
from uuid import uuid4

import faust


async def count(broker, topic, messages):
    app = faust.App(
        uuid4().hex, broker=f"kafka://{broker}", web_enabled=False, topic_disable_leader=True, datadir=mkdtemp()
    )

    @app.agent(app.topic(topic, value_serializer="raw"))
    async def counter(stream):
        async for number, _ in stream.enumerate(1):
            if number == 1:
                started = time.monotonic()
            elif number == messages:
                print(messages / (time.monotonic() - started), flush=True)
                os._exit(0)

    await app.start()
    await app.wait_until_stopped()


if __name__ == "__main__":
    asyncio.run(count(sys.argv[1], sys.argv[2], int(sys.argv[3])))
