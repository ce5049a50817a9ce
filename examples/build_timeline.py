from datetime import UTC, datetime

import socialtl

story = "stream/demo_story"
engine = socialtl.Engine(socialtl.Settings(words=60))
engine.add([socialtl.Event(id="tessel-spill", keywords=("Tessel", "Corvane"), timezone="America/New_York")])
engine.add(socialtl.read_files(f"{story}/articles.jsonl", comments=f"{story}/comments.jsonl"))
engine.advance(datetime.now(UTC))
for entry in engine.entries():
    print(entry.day, *(sentence.text for sentence in entry.sentences))
    print("  A reader:", entry.comments[0].text if entry.comments else "none")
