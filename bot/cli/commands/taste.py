"""auxcord unique and taste."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.common import CountOption, JsonOption, MemberOption, note, print_json, print_table, run_as
from bot.errors import UserError

if TYPE_CHECKING:
    from bot.app import App
    from bot.catalog.sql.songs import Song
    from bot.members.context import RequestContext
    from bot.taste.clustering import Taste
    from bot.taste.unique import Unique
    from recommender import Standout

commands = typer.Typer()


@commands.command()
def unique(
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="A playlist or catalog, judged alone, with no database."),
    ] = None,
    of: Annotated[Literal["me", "server"] | None, typer.Option(help="Whose listening. Default: yours.")] = None,
    playlist: Annotated[
        str | None,
        typer.Option(help="A file, Spotify link or imported playlist, judged with the database; or one of FILE's."),
    ] = None,
    method: Annotated[
        Literal["company", "k-prototypes"], typer.Option(case_sensitive=False, help="How to find them.")
    ] = "company",
    clusters: Annotated[
        int | None, typer.Option("--clusters", "-k", min=1, max=50, help="For k-prototypes. Default: by the elbow.")
    ] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """The songs that stand out from your history, the server, a playlist or a file."""
    from bot.playlists import song_lists
    from bot.taste import unique as uniques
    from bot.taste.words import CHOOSE_ONE
    from recommender import OutlierMethod

    if of and (file or playlist):
        raise UserError(CHOOSE_ONE)
    if clusters and method != "k-prototypes":
        raise UserError("--clusters belongs to --method k-prototypes.")
    how = uniques.OutlierOptions(OutlierMethod(method), clusters)

    async def of_playlist(app: "App", ctx: "RequestContext", text: str) -> tuple[str, "Unique"]:
        given = await song_lists.named(app, ctx, text)
        return given.name, await uniques.of_list(app, ctx, given, count, how)

    if file:
        name, found = playlist or file.name, uniques.of_file(file, playlist, count, how)
    elif playlist:
        name, found = run_as(member, of_playlist, playlist)
    elif of == "server":
        name, found = "the server's listening", run_as(member, uniques.of_server, count, how)
    else:
        name, found = "your listening", run_as(member, uniques.of_history, count, how)
    if as_json:
        print_json(_unique_json(found))
    else:
        _print_unique(f"What stands out in {name}", found)
    if file and not found.standouts:
        note("Give the file as --playlist to draw on what the database knows of its songs.")


@commands.command()
def taste(
    chart: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the map, as .png.")] = None,
    elbow: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the elbow plot, as .png.")] = None,
    silhouette: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the silhouette plot, as .png.")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """The clusters of your taste, and its outliers."""
    from bot import charts
    from bot.cli.saved import check_picture_name
    from bot.taste import clustering as tastes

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


def _standouts_json(standouts: list[tuple["Song", "Standout"]]) -> list[dict[str, object]]:
    from bot.cli.songs import song_json
    from bot.taste.words import why_unique

    return [
        song_json(song) | {"score": each.score, "percentile": each.percentile, "reason": why_unique(each)}
        for song, each in standouts
    ]


def _unique_json(found: "Unique") -> dict[str, object]:
    from bot.cli.songs import played_json, song_json

    return {
        "compared": found.compared,
        "unique": _standouts_json(found.standouts),
        "bad_data": [song_json(song) for song in found.bad_data],
        "yours_alone": played_json(found.theirs_alone or ()),
    }


def _print_unique(title: str, found: "Unique") -> None:
    from bot.cli.songs import linked_title, print_played
    from bot.taste import words

    if found.standouts:
        rows = [(linked_title(s), s.artist, words.percentile(x), words.why_unique(x)) for s, x in found.standouts]
        print_table(title, ["Song", "Artist", "Beyond", "Why"], rows)
    else:
        note(words.NOTHING_STANDS_OUT)
    if found.theirs_alone:
        print_played("Favourites that nobody else here plays", found.theirs_alone)
    note(words.compared(found))
    if found.bad_data:
        note(words.bad_data(found))


def _taste_json(found: "Taste") -> dict[str, object]:
    from bot.cli.songs import song_json

    mapped = found.map
    clusters = [
        {"name": each.name, "share": each.share, "artists": each.artists, "songs": [*map(song_json, each.songs)]}
        for each in found.clusters
    ]
    curves = [
        {"k": k, "cost": cost, "silhouette": None if math.isnan(silhouette) else silhouette}
        for k, cost, silhouette in zip(mapped.ks, mapped.costs, mapped.silhouettes, strict=True)
    ]
    return {"basis": mapped.basis, "clusters": clusters, "outliers": _standouts_json(found.outliers), "curves": curves}


def _print_taste(found: "Taste") -> None:
    from string import ascii_uppercase

    from bot.cli.songs import linked_title
    from bot.taste import words

    rows = [(c.number, c.name, words.share(c), len(c.songs), ", ".join(c.artists)) for c in found.clusters]
    print_table("Your taste", ["", "Cluster", "Share", "Songs", "Led by"], rows)
    if found.outliers:
        lettered = zip(ascii_uppercase, found.outliers, strict=False)
        odd = [(letter, linked_title(song), song.artist, words.why_unique(each)) for letter, (song, each) in lettered]
        print_table("Outliers", ["", "Song", "Artist", "Why"], odd)
    note(words.basis(found))
