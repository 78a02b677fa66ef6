"""auxcord taste."""

import math
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated

import typer

from bot import charts
from bot.app import App
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.saved import check_picture_name
from bot.cli.songs import linked_title, print_suggestions, song_json, unique_json
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.taste import clustering as tastes
from bot.taste import mixes, words
from bot.taste.clustering import NamedTaste

commands = typer.Typer()


@commands.command()
def taste(
    chart: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the map, as .png.")] = None,
    elbow: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the elbow plot, as .png.")] = None,
    silhouette: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the silhouette plot, as .png.")] = None,
    mix: Annotated[
        str | None, typer.Option(metavar="CLUSTER", help="That cluster's daily mix: a number or name.")
    ] = None,
    count: CountOption = mixes.DEFAULT_SIZE,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """The clusters of your taste and its outliers, or one cluster's daily mix."""
    if mix is not None:
        if chart or elbow or silhouette:
            raise UserError("Choose either a mix or the pictures.")
        run_as(member, _print_mix, mix, count, as_json)
        return
    check_picture_name(chart, elbow, silhouette)
    found = run_as(member, tastes.taste)
    if as_json:
        print_json(_taste_json(found))
    else:
        _print_taste(found)
    for path, draw in ((chart, charts.taste_map), (elbow, charts.elbow), (silhouette, charts.silhouette)):
        if path:
            path.write_bytes(draw(found))
            note(f"Saved {path}.")


async def _print_mix(app: App, ctx: RequestContext, cluster: str, count: int, as_json: bool) -> None:
    mix = await mixes.daily_mix(app, ctx, await tastes.cluster_called(app, ctx, cluster), count)
    if not mix.suggestions:
        raise UserError(words.NO_MIX)
    print_suggestions(words.mix_title(mix), mix.suggestions, as_json)
    for sentence in words.mix_remarks(mix):
        note(sentence)
    note(f"`auxcord playlist create --cluster {mix.cluster.number}` saves it, and `playlist auto` schedules it.")


def _taste_json(found: NamedTaste) -> dict[str, object]:
    mapped = found.map
    clusters = [
        {
            "name": each.name,
            "genre": each.genre,
            "sounds": each.sounds,
            "share": each.share,
            "artists": each.artists,
            "songs": [*map(song_json, each.songs)],
        }
        for each in found.clusters
    ]
    curves = [
        {"k": k, "cost": cost, "silhouette": None if math.isnan(silhouette) else silhouette}
        for k, cost, silhouette in zip(mapped.ks, mapped.costs, mapped.silhouettes, strict=True)
    ]
    return {
        "basis": mapped.basis,
        "clusters": clusters,
        "outliers": unique_json(found.outliers, theirs=True),
        "curves": curves,
    }


def _print_taste(found: NamedTaste) -> None:
    rows = [(c.number, c.name, words.share(c), len(c.songs), ", ".join(c.artists)) for c in found.clusters]
    print_table("Your taste", ["", "Cluster", "Share", "Songs", "Led by"], rows)
    if found.outliers:
        lettered = zip(ascii_uppercase, found.outliers, strict=False)
        odd = [
            (letter, linked_title(e.song), e.song.artist, words.why_unique(e, theirs=True)) for letter, e in lettered
        ]
        print_table("Outliers", ["", "Song", "Artist", "Why"], odd)
    note(f"{words.basis(found)} `auxcord taste --mix 1` gives the first cluster's daily mix.")
