"""auxcord evaluate."""

from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run
from bot.outcomes.records import Use
from bot.recommend.evaluation import measure, real_use

commands = typer.Typer()


@commands.command()
def evaluate(
    cases: Annotated[int, typer.Option(min=1, help="The most test cases for each task.")] = 300,
    seed: Annotated[int, typer.Option(min=0, help="Draws other test cases.")] = 0,
    only_use: Annotated[bool, typer.Option("--real-use", help="Only what came of real suggestions. Instant.")] = False,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure every method on your own data: on everyone's, or with --member on one person's."""
    uses = run(real_use, member)
    if not as_json:
        _print_use(uses)
    if only_use:
        if as_json:
            print_json(_use_rows(uses))
        return
    note("Fitting on the earlier listening and testing on the later. This can take a few minutes.")
    figures = run(measure, member, cases, seed)
    if as_json:
        print_json(figures.to_dicts() + _use_rows(uses))
        return
    for task in figures.partition_by("task"):
        table = task.pivot("metric", index="method", values="value")
        rows = [
            [method, *("" if value is None else f"{value:.3f}" for value in values)] for method, *values in table.rows()
        ]
        print_table(f"{task['task'][0]} ({task['cases'][0]:,} cases)", table.columns, rows)


def _shares(use: Use) -> dict[str, float]:
    counts = asdict(use.outcomes)
    suggested = counts.pop("suggested")
    return {outcome: count / suggested for outcome, count in counts.items()}


def _sort(use: Use) -> str:
    return "new" if use.new_songs else "known"


def _use_rows(uses: list[Use]) -> list[dict[str, object]]:
    """In the shape of the other figures."""
    return [
        {"task": f"real use: {use.source}, {_sort(use)} songs", "method": use.method, "metric": outcome}
        | {"value": share, "cases": use.outcomes.suggested}
        for use in uses
        for outcome, share in _shares(use).items()
    ]


def _print_use(uses: list[Use]) -> None:
    rows = [
        [use.source, use.method, _sort(use), use.outcomes.suggested, *(f"{one:.0%}" for one in _shares(use).values())]
        for use in uses
    ]
    if rows:
        print_table("Real use", ["Source", "Method", "Songs", "Number", "Tried", "Kept", "Liked", "Refused"], rows)
    else:
        note("No suggestions have been logged yet.")
