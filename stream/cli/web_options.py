"""The options of the commands that serve the pages and the desk."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from socialtl.errors import UsageError
from stream.page_settings import PageSettings
from stream.web.desk.app import Desk
from stream.web.desk.backend import Backend
from stream.web.desk.session import TOKEN_VARIABLE, SignOn, read_token
from stream.web.site import Site


@dataclass(frozen=True)
class WebOptions:
    pages: PageSettings
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1"
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")] = 8080
    allow_host: Annotated[list[str] | None, Option(help="Another host name that editors use. Repeatable.")] = None
    desk_token_file: Annotated[Path | None, Option(help=f"Holds the desk's token. Or set {TOKEN_VARIABLE}.")] = None
    editor_header: Annotated[str | None, Option(help="The header in which a sign-on proxy names the editor.")] = None
    trusted_proxy: Annotated[list[str] | None, Option(help="That proxy's IP address or network. Repeatable.")] = None

    def site(self) -> Site:
        return Site(self.host, self.port, self.pages.public_url, tuple(self.allow_host or ()), self.pages.brand())

    def desk(self, backend: Backend) -> Desk | None:
        token, sign_on = read_token(self.desk_token_file), SignOn.of(self.editor_header, self.trusted_proxy or ())
        if sign_on and not token:
            raise UsageError("--editor-header needs the desk's token too, which signs its forms")
        return Desk(token, backend, sign_on) if token else None
