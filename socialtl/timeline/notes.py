"""Why a candidate is not in the entry."""

from socialtl.records import DayNotes
from socialtl.timeline.day import PreparedDay, runner_up
from socialtl.timeline.objective.problem import Problem
from socialtl.timeline.optimiser import SAME_NEWS, Choice

_RUNNERS_UP = 6  # sentences, and comments


def write_notes(prepared: PreparedDay, problem: Problem, choice: Choice) -> DayNotes | None:
    sentences = [
        runner_up(one.shown, one.importance, why_not_sentence(row, problem, choice))
        for row, one in [item for item in enumerate(prepared.sentences) if item[0] not in choice.sentences][
            :_RUNNERS_UP
        ]
    ]
    comments = [
        runner_up(one.shown, one.importance, why_not_comment(place, prepared, choice))
        for place, one in [item for item in enumerate(prepared.comments) if item[0] not in choice.comments][
            :_RUNNERS_UP
        ]
    ]
    others = sorted([*sentences, *comments, *prepared.set_aside], key=lambda one: (one.type != "sentence", -one.score))
    pinned = [prepared.sentences[row].shown.id for row in problem.limits.pinned_sentences]
    pinned += [prepared.comments[place].shown.id for place in problem.limits.pinned_comments]
    if not (others or choice.sentences or choice.comments):
        return None
    return DayNotes(event=prepared.event, day=prepared.day, runners_up=tuple(others), pinned=tuple(pinned))


def why_not_sentence(row: int, problem: Problem, choice: Choice) -> str:
    if row in problem.obstacles:
        return problem.obstacles[row]
    if clashes(row, problem, choice):
        return "too like a sentence in the entry"
    costs = problem.limits.costs
    if costs[row] + costs[list(choice.sentences)].sum() > problem.limits.budget:
        return "no room: the chosen sentences add more"
    return "adds nothing to the entry"


def clashes(row: int, problem: Problem, choice: Choice) -> list[int]:
    return [chosen for chosen in choice.sentences if problem.objective.likeness(chosen)[row] >= SAME_NEWS]


def why_not_comment(place: int, prepared: PreparedDay, choice: Choice) -> str:
    if not choice.sentences:
        return "the day has no summary"
    if not prepared.has_place(place, choice.sentences):
        return "speaks to no sentence in the entry"
    if any(prepared.comments[chosen].author == prepared.comments[place].author for chosen in choice.comments):
        return "its author has a comment in the entry"
    return "others score higher, or speak more closely to the summary"
