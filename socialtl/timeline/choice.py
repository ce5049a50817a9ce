"""Chooses a day's sentences in three steps that each leave the one before in place, and then its comments.

The optimiser chooses from what was published by the end of the day. Later articles add to that, and editors' decisions
apply on top. Later days remember the first step alone.
"""

from dataclasses import dataclass, replace

from socialtl.model import Model
from socialtl.settings import Settings
from socialtl.timeline.day import CommentOptions, Memory, PreparedDay
from socialtl.timeline.objective.problem import Problem, pose_problem
from socialtl.timeline.optimiser import Choice, fill, fitting, optimise, with_comments


@dataclass(frozen=True)
class DayChoice:
    automatic: tuple[int, ...]  # the lead first
    choice: Choice  # its sentences have the lead or the pins first
    pinned: tuple[int, ...]
    options: CommentOptions  # what the comments were chosen from
    problem: Problem


def choose(prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> DayChoice:
    problem = pose_problem(prepared, memory, settings, model)
    automatic = _automatic(prepared, problem)
    unedited = _with_late(prepared, problem, automatic)
    rows, pinned = _with_decisions(prepared, problem, unedited)
    options = prepared.latest
    choice = _with_comments(problem, rows, options)
    lost_one = any(options.comments[place].forbidden for place in choice.comments)
    if prepared.edited and (rows != unedited or lost_one or any(one.pinned for one in prepared.edited.comments)):
        options = prepared.edited
        choice = _with_comments(problem, rows, options)
    return DayChoice(tuple(automatic), choice, tuple(pinned), options, problem.with_options(options))


def _automatic(prepared: PreparedDay, problem: Problem) -> list[int]:
    """Run Algorithm 1 around the day's lead. With no sentence fit to lead, the day has no news."""
    rows = [row for row, one in enumerate(prepared.sentences) if one.role == "automatic"]
    if not (lead := problem.lead_among(rows)):
        return []
    limits = problem.limits_among(rows)
    if prepared.is_recap:  # its values come from hindsight, and already say what leads
        chosen = optimise(problem.objective, limits).sentences or tuple(lead)
        needs = {row: prepared.sentences[row].supporters for row in chosen}
        alone = [row for row, supporters in needs.items() if supporters is None]
        return [*alone, *(row for row, supporters in needs.items() if supporters and supporters & {*alone})]
    chosen = optimise(problem.objective, replace(limits, pinned_sentences=tuple(lead))).sentences
    return [*lead, *(row for row in chosen if row not in lead)]


def _with_late(prepared: PreparedDay, problem: Problem, automatic: list[int]) -> list[int]:
    """Add later articles' sentences in order of time, so that none displaces an earlier one."""
    chosen = list(automatic)
    for row in (row for row, one in enumerate(prepared.sentences) if one.role == "late"):
        limits = problem.limits_among([row])
        if not chosen:
            chosen = problem.lead_among([row])
        elif fitting(problem.objective, limits, chosen)[row] and problem.objective.gains(chosen)[row] > 0:
            chosen.append(row)
    return chosen


def _with_decisions(prepared: PreparedDay, problem: Problem, chosen: list[int]) -> tuple[list[int], list[int]]:
    """Return the sentences with the pins in front and the gaps of vetoes filled, and the pins among them."""
    sentences, costs, room = prepared.sentences, problem.limits.costs, problem.limits.budget
    pinned = []
    for row in (row for row, one in enumerate(sentences) if one.pinned):
        if costs[row] <= room:
            pinned.append(row)
            room -= costs[row]
        else:
            problem.obstacles[row] = "pinned, but other pins take the room"
    free = [row for row, one in enumerate(sentences) if not one.forbidden]
    kept = list(pinned)
    for row in (row for row in chosen if row in free):
        if fitting(problem.objective, problem.limits, kept)[row]:
            kept.append(row)
    if not any(sentences[row].forbidden for row in chosen):
        return kept, pinned
    if not pinned and sentences[chosen[0]].forbidden:
        fits = fitting(problem.objective, problem.limits, kept)
        lead = problem.lead_among([row for row in free if row in kept or fits[row]])
        kept = [*lead, *(row for row in kept if row not in lead)]
    return fill(problem.objective, problem.limits_among(free), kept, ()) if kept else [], pinned


def _with_comments(problem: Problem, rows: list[int], options: CommentOptions) -> Choice:
    """Choose the best comments, from those that have a place beside the summary."""
    problem = problem.with_options(options)
    places = [place for place in range(len(options.comments)) if options.has_place(place, rows)]
    return replace(with_comments(problem.objective, problem.limits, rows, places), sentences=tuple(rows))
