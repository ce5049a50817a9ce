"""The newsroom's name and looks."""

from dataclasses import dataclass

_LUMINANCE = (0.2126, 0.7152, 0.0722)
_EVEN_CONTRAST = 0.179  # the luminance on which black and white read equally well, by WCAG 2


@dataclass(frozen=True)
class Brand:
    name: str | None = None
    link: str | None = None
    accent: str | None = None  # as #rrggbb
    styles: str = ""

    @property
    def css(self) -> str:
        """The rules that follow our own."""
        if not self.accent:
            return self.styles
        channels = (value / 255 for value in bytes.fromhex(self.accent[1:]))
        linear = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in channels)
        is_light = sum(one * weight for one, weight in zip(linear, _LUMINANCE, strict=True)) > _EVEN_CONTRAST
        return f":root {{ --accent: {self.accent}; --on-accent: {'#000' if is_light else '#fff'} }}\n{self.styles}"
