"""The settings of the readers' pages and the exports: the newsroom's name, looks and address."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from socialtl.formats.write import Brand, link_of, one_line
from socialtl.text import read_text

_HEX = set("0123456789abcdef")


def _check_address(address: str) -> str:
    if not (link := link_of(address)):
        raise ValueError("must be an http or https address, such as https://example.org/timelines/")
    return link


def _check_colour(colour: str) -> str:
    digits = colour.strip().lower().removeprefix("#")
    if len(digits) not in (3, 6) or not _HEX.issuperset(digits):
        raise ValueError("must be a colour in hexadecimal, such as #b5121b")
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


Address = Annotated[str, AfterValidator(_check_address)]
Colour = Annotated[str, AfterValidator(_check_colour)]


class PageSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    site_name: str | None = Field(default=None, description="The newsroom's name, for the masthead and the feeds.")
    site_link: Address | None = Field(default=None, description="Where the masthead leads.")
    accent: Colour | None = Field(default=None, description="The masthead's colour, such as #b5121b.")
    stylesheet: Path | None = Field(default=None, description="A CSS file whose rules follow ours.")
    public_url: Address | None = Field(default=None, description="The address at which readers find the pages.")

    def brand(self) -> Brand:
        styles = read_text(self.stylesheet, "the style sheet") if self.stylesheet else ""
        return Brand(one_line(self.site_name or "") or None, self.site_link, self.accent, styles)
