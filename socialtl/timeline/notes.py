"""Tells the desk which candidates lost, and why."""

from socialtl.records import DayNotes
from socialtl.timeline.choice import DayChoice
from socialtl.timeline.day import CommentCandidate, PreparedDay, SentenceCandidate, runner_up

_SAME_POINT = 0.25
_RUNNERS_UP = 6  # sentences, and comments


def write_notes(prepared: PreparedDay, chosen: DayChoice) -> DayNotes | None:
    choice, comments = chosen.choice, chosen.options.comments
    rows = [row for row, one in enumerate(prepared.sentences) if row not in choice.sentences and not one.forbidden]
    places = [place for place, one in enumerate(comments) if place not in choice.comments and not one.forbidden]
    losers: list[tuple[SentenceCandidate | CommentCandidate, str]] = [
        *((prepared.sentences[row], why_not_sentence(row, chosen)) for row in rows[:_RUNNERS_UP]),
        *((comments[place], why_not_comment(place, chosen)) for place in places[:_RUNNERS_UP]),
    ]
    others = [*(runner_up(loser.shown, loser.importance, reason) for loser, reason in losers), *prepared.set_aside]
    others.sort(key=lambda one: (one.type != "sentence", -one.score))
    pinned = [prepared.sentences[row].shown.id for row in chosen.pinned]
    pinned += [one.shown.id for one in comments if one.pinned]
    if not (others or choice.sentences or choice.comments or chosen.automatic):
        return None
    return DayNotes(event=prepared.event, day=prepared.day, runners_up=tuple(others), pinned=tuple(pinned))


def why_not_sentence(row: int, chosen: DayChoice) -> str:
    problem = chosen.problem
    if row in problem.obstacles:
        return problem.obstacles[row]
    if clashes(row, chosen):
        return "too like a sentence in the entry"
    costs = problem.limits.costs
    if costs[row] + costs[list(chosen.choice.sentences)].sum() > problem.limits.budget:
        return "no room: the chosen sentences add more"
    return "adds nothing to the entry"


def clashes(row: int, chosen: DayChoice) -> list[int]:
    likeness, bar = chosen.problem.objective.likeness, chosen.problem.limits.same_news
    return [one for one in chosen.choice.sentences if likeness(one)[row] >= bar]


def why_not_comment(place: int, chosen: DayChoice) -> str:
    choice, comments = chosen.choice, chosen.options.comments
    if not choice.sentences:
        return "the day has no summary"
    if not chosen.options.has_place(place, choice.sentences):
        return "speaks to no sentence in the entry"
    if any(comments[other].author == comments[place].author for other in choice.comments):
        return "its author has a comment in the entry"
    if chosen.options.overlap[place, list(choice.comments)].max(initial=0) >= _SAME_POINT:
        return "makes the same point as a comment in the entry"
    limits = chosen.problem.limits
    is_over = sum(limits.comment_words[one] for one in (*choice.comments, place)) > limits.comment_budget
    if is_over and len(choice.comments) < limits.featured:
        return "no room: the chosen comments add more"
    return "others score higher, or speak more closely to the summary"
