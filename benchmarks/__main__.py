import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from benchmarks import feeds, files, pages, producers, rates, recap, service, shortlist, stories

BENCHMARKS = {
    run.__name__: run
    for run in (
        *(files.start_up, files.timeline17, files.large_story, files.one_more),
        *(files.scaling, files.other_commands, files.revisions, files.live_blog),
        *(shortlist.shortlist, recap.recap, pages.pages),
        *(rates.throughput, rates.latency, rates.many_events),
        *(stories.covid, stories.long_event, stories.large_worker, stories.busy_day),
        *(service.service, service.old_days, feeds.unmatched_feed, feeds.orphans),
        *(producers.transactions, producers.removals),
    )
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Run them on an idle Linux machine.")
parser.add_argument("data", type=Path, help="the data folder")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(BENCHMARKS):
    parser.error(f"no benchmark is called {', '.join(unknown)}")
with TemporaryDirectory() as folder:
    for name in arguments.names or BENCHMARKS:
        BENCHMARKS[name](arguments.data.resolve(), Path(folder))
