"""The commands, by module, with their help. Only the module of the command that is run is imported."""

COMMANDS = {
    "demo": {"demo": "Stream an invented story, and watch its timeline grow. It needs no broker."},
    "run": {"run": "Run the whole service on a data folder: sources, engine, pages and desk. It needs no broker."},
    "files": {
        "build": "Build timelines from files.",
        "recap": "The best days of each event, chosen with hindsight.",
        "score": "Score each sentence and comment as a worker does on arrival, from its record alone.",
        "track": "List the articles that each event takes, with their subjects and key paragraphs.",
    },
    "explain": {"explain": "Say why a sentence or comment is, or is not, in an entry. With no target, all shown."},
    "convert": {"convert": "Print the input, in any supported format, as native records."},
    "events": {
        "follow": "Define an event, or change the options given. It is then filled from the stored input.",
        "discover": "List the stories that no event follows, as definitions. With no FILE, among the stored articles.",
    },
    "learning": {
        "train": "Learn a model from abstracts, editors' picks and reference timelines, whichever there are.",
        "evaluate": "Print figures beside the baselines'. Models are trained fold by fold, unless --model names one.",
    },
    "worker": {"worker": "Run the stream processor on Kafka. Start several to share the events."},
    "storage": {
        "publish": "Send files to the input topics, or to a data folder.",
        "tail": "Print the current entries, then changes as they come.",
        "status": "Show the events, the lag, the number of dead letters and the time that erasure takes.",
        "replay": "Rebuild timelines from the stored records and seals.",
        "export": "Print every record and seal, for `publish`, without what has been erased, deleted or canceled.",
    },
    "dead_letters": {"dead-letters": "List the records that Kafka's workers refused, or send them again."},
    "editorial": {
        "decide": "Send an editor's decision: pin, veto, clear, freeze, erase or approve.",
        "decisions": "List who decided what, and why.",
    },
    "editing": {
        "drafts": "List the drafts that wait for approval, with what each would change.",
        "edit": "Send an editor's edit of a headline, note, order, sentence, thread or subject.",
    },
    "sources": {
        "poll": "Follow feeds into the articles topic, or into a data folder.",
        "coral": "Follow Coral's comments, and their moderation, into the comments topic or a data folder.",
    },
    "serve": {"serve": "Serve the timelines as web pages, feeds and a JSON API."},
    "webhooks": {"webhooks": "Notify the settings file's receivers of what Kafka's workers publish."},
}
