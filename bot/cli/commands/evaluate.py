"""auxcord evaluate."""

from typing import Annotated

import typer

from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run
from bot.recommend.evaluation import measure

commands = typer.Typer()


@commands.command()
def evaluate(
    cases: Annotated[int, typer.Option(min=1, help="The most test cases for each task.")] = 300,
    seed: Annotated[int, typer.Option(min=0, help="Draws other test cases.")] = 0,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure every method on your own data: on everyone's, or with --member on one person's."""
    note("Fitting on the earlier listening and testing on the later. This can take a few minutes.")
    figures = run(measure, member, cases, seed)
    if as_json:
        print_json(figures.to_dicts())
        return
    for task in figures.partition_by("task"):
        table = task.pivot("metric", index="method", values="value")
        rows = [
            [method, *("" if value is None else f"{value:.3f}" for value in values)] for method, *values in table.rows()
        ]
        print_table(f"{task['task'][0]} ({task['cases'][0]:,} cases)", table.columns, rows)
