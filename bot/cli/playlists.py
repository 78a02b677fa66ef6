"""Playlists in the terminal and as JSON."""

import typer

from bot.app import App
from bot.cli.output import COMMAND, note, print_json, print_table
from bot.cli.songs import print_songs, song_json
from bot.clock import time_text
from bot.members.context import RequestContext
from bot.playlists import listing
from bot.playlists.delivery import Delivery
from bot.playlists.listing import ListedPlaylist
from bot.playlists.words import about, changes, standing, when


def delivery_json(delivery: Delivery) -> dict[str, object]:
    matched = delivery.matched
    lists = {
        "songs": delivery.songs,
        "left_out": matched.not_found + matched.not_searched,
        "added": matched.replacements,
    }
    outcome = {"name": delivery.name, "url": delivery.url, "obstacle": delivery.obstacle or None}
    songs = {name: [song_json(song) for song in listed] for name, listed in lists.items()}
    return {**outcome, "retry_at": delivery.retry_at, **songs}


def print_delivery(delivery: Delivery, as_json: bool) -> None:
    for sentence in about(delivery):
        note(sentence)
    if as_json:
        print_json(delivery_json(delivery))
        return
    print_songs(delivery.name, delivery.songs)
    for change in changes(delivery):
        note(change)
    if delivery.url:
        typer.echo(delivery.url)
        return
    pasting = " Those to a track can be pasted into a playlist." * any(song.spotify_id for song in delivery.songs)
    note(f"{delivery.obstacle} Here are the songs as links.{pasting}")
    typer.echo("\n".join(song.url for song in delivery.songs))
    if delivery.retry_at:
        note(f"`auxcord run` or `auxcord playlist refresh` tries again after {time_text(delivery.retry_at)}.")


async def print_playlists(app: App, ctx: RequestContext, as_json: bool) -> None:
    found = [await listing.describe(app, each) for each in await listing.within_reach(app, ctx.id, ctx.guild)]
    if as_json:
        print_json([_listed_json(each) for each in found])
    elif found:
        rows = [(each.playlist.id, each.playlist.name, " · ".join(standing(each)), each.url or "") for each in found]
        print_table("Playlists", ["#", "Name", "State", "Link"], rows)
    else:
        note((await listing.why_none(app)).worded(COMMAND))


def _listed_json(listed: ListedPlaylist) -> dict[str, object]:
    return {
        "id": listed.playlist.id,
        "name": listed.playlist.name,
        "schedule": listed.timing and when(listed.timing),
        "url": listed.url,
        "pending": listed.playlist.pending,
        "paused": listed.paused,
    }
