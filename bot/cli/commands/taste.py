"""auxcord taste."""

import math
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated

import typer

from bot import charts
from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.saved import check_picture_name
from bot.cli.songs import linked_title, song_json, unique_json
from bot.taste import clustering as tastes
from bot.taste import words
from bot.taste.clustering import Taste

commands = typer.Typer()


@commands.command()
def taste(
    chart: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the map, as .png.")] = None,
    elbow: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the elbow plot, as .png.")] = None,
    silhouette: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the silhouette plot, as .png.")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """The clusters of your taste, and its outliers."""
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


def _taste_json(found: Taste) -> dict[str, object]:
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


def _print_taste(found: Taste) -> None:
    rows = [(c.number, c.name, words.share(c), len(c.songs), ", ".join(c.artists)) for c in found.clusters]
    print_table("Your taste", ["", "Cluster", "Share", "Songs", "Led by"], rows)
    if found.outliers:
        lettered = zip(ascii_uppercase, found.outliers, strict=False)
        odd = [
            (letter, linked_title(e.song), e.song.artist, words.why_unique(e, theirs=True)) for letter, e in lettered
        ]
        print_table("Outliers", ["", "Song", "Artist", "Why"], odd)
    note(words.basis(found))
