"""The choices that shape a timeline. With the records, the model and the clock, they decide every entry."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Variant = Literal["basic", "thread", "opt-encoder", "opt-tfidf", "opt-wordnet", "opt-wordvec"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    words: int = Field(default=100, ge=10, le=1000, description="Most words in a day's summary.")
    featured: int = Field(default=5, ge=0, le=50, description="Most comments in an entry.")
    comment_words: int = Field(default=200, ge=10, le=20_000, description="Most words in an entry's comments.")
    variant: Variant = Field(default="opt-encoder", description="Which system of Wang et al. to run.")
    settle_days: int = Field(default=7, ge=0, le=60, description="How long later items can improve a day.")
    shortlist: int = Field(default=8, ge=0, description="The scale of the search on each day. 0 parses everything.")
    source_priority: tuple[str, ...] = Field(default=(), description="Sources to prefer among duplicates, best first.")
    unquoted_sources: tuple[str, ...] = Field(default=(), description="Sources that count, but are never quoted.")
    novelty: Literal["figures", "paper"] = Field(default="figures", description="`paper` drops new figures too.")
    cohesion: Literal["recent", "paper"] = Field(default="recent", description="`paper` uses all of a thread's days.")
    window: Literal["margin", "paper"] = Field(default="margin", description="`paper` tracks by the SVM alone.")
    spacy_model: str | None = Field(default=None, description="A local spaCy pipeline, by name or folder.")
    encoder: str | None = Field(default=None, description="A folder with a copy of the sentence encoder.")
    wordnet: str | None = Field(default=None, description="WordNet's folder, for the `opt-wordnet` variant.")

    @property
    def parses_comments(self) -> bool:
        return self.variant in ("opt-wordnet", "opt-wordvec")
