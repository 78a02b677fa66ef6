"""Runs plans. A plan yields rounds of look-ups, reads their replies from the world, and returns a result."""

from collections.abc import Generator, Sequence
from typing import TypeVar

from recommender.world.knowledge import Lookup, World

T = TypeVar("T")
Plan = Generator[list[Lookup], None, T]


def next_round(plan: Plan[T], world: World) -> list[Lookup]:
    """The first round's look-ups that the world lacks, once each and the urgent first. Empty when none is left."""
    for lookups in plan:
        if missing := [lookup for lookup in lookups if lookup not in world]:
            return list(dict.fromkeys(sorted(missing, key=lambda lookup: not lookup.urgent)))
    return []


def result(plan: Plan[T]) -> T:
    """What the plan makes of the replies that the world has now."""
    while True:
        try:
            next(plan)
        except StopIteration as end:
            value: T = end.value
            return value


def together(plans: Sequence[Plan[T]]) -> Plan[list[T]]:
    """Run plans side by side, so that they share their rounds."""
    running, results = dict(enumerate(plans)), {}
    while running:
        lookups = []
        for number, plan in list(running.items()):
            try:
                lookups += next(plan)
            except StopIteration as end:
                results[number] = end.value
                del running[number]
        yield lookups
    return [results[number] for number in range(len(plans))]
