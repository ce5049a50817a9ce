"""Prints the CPU seconds that one more record costs on a busy day. It uses the public API, so any release runs it.

python benchmarks/one_more.py DAY.jsonl MORE.jsonl
"""

import sys
import time
from datetime import UTC, datetime
from statistics import median

import socialtl


def cost(engine, record):
    started = time.process_time()
    engine.add([record])
    engine.advance(datetime.now(UTC))
    return time.process_time() - started


if __name__ == "__main__":
    engine = socialtl.Engine()
    engine.add(socialtl.read_files(sys.argv[1]))
    engine.advance(datetime.now(UTC))
    print(median(cost(engine, record) for record in socialtl.read_files(sys.argv[2])))
