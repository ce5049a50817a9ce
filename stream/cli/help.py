"""Lays out a command's `--help`: its own options first, then those that it shares with others."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand

_OWN = "Options"
_SHARED = {
    "Reading input": "comments_on date_order encoding column",
    "Polling": "interval timeout max_mb",
    "Coral": "coral coral_token_file coral_site coral_days coral_sweep",
    "Who may use the desk": "allow_host desk_token_file editor_header trusted_proxy",
    "The newsroom's pages": "site_name site_link accent stylesheet public_url",
    "Settings": "settings_file words featured comment_words",
    "Kafka": "broker prefix group partitions replication retention_days tls ca_file cert_file sasl_mechanism "
    "username password_file",
    "Models and research": "model_file spacy_model encoder variant shortlist",
}
_HEADINGS = {name: heading for heading, names in _SHARED.items() for name in names.split()}


class GroupedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = defaultdict(list)
        for parameter in self.get_params(ctx):
            is_option = parameter.param_type_name == "option"
            parameter.show_envvar = False  # type: ignore[attr-defined]
            if row := parameter.get_help_record(ctx):
                rows[_HEADINGS.get(parameter.name or "", _OWN) if is_option else "Arguments"].append(row)
        for heading in filter(rows.__contains__, ("Arguments", _OWN, *_SHARED)):
            with formatter.section(heading):
                formatter.write_dl(rows[heading])
        formatter.write_paragraph()
        formatter.write_text("Most options have a variable of their name, such as SOCIALTL_DATA for --data.")
