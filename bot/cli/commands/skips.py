"""auxcord skips report and check."""

from pathlib import Path
from typing import Annotated

import typer

from bot import charts
from bot.app import App
from bot.cli.options import CountOption, JsonOption, MemberOption, implying
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.saved import check_picture_name, check_playlist_name, write_songs
from bot.cli.songs import linked_title, played_json, print_played, song_json
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.playlists import song_lists
from bot.skips import checks, reports, words
from bot.skips.checks import SkipCheck
from bot.skips.reports import SkipReport
from bot.skips.risks import SkipRisk
from bot.skips.words import evidence, summary, verdict
from bot.words import counted

commands = typer.Typer()


def _implied(arguments: list[str]) -> str:
    """`auxcord skips` is the report, unless it is given something to check."""
    playlist_first = bool(arguments) and not arguments[0].startswith("-")
    return "check" if playlist_first or any(word.startswith(("--song", "--copy")) for word in arguments) else "report"


skips = typer.Typer(cls=implying(_implied), help="What you skip, and what you are likely to.")
commands.add_typer(skips, name="skips")


@skips.command()
def report(
    chart: Annotated[Path | None, typer.Option(dir_okay=False, help="Save the chart by hour and day, as .png.")] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Songs you have tired of, songs you never skip, and when you skip. The default."""
    check_picture_name(chart)
    found = run_as(member, reports.report, count)
    _print_report(found, as_json)
    if chart:
        chart.write_bytes(charts.skip_week(found.week))
        note(f"Saved {chart}.")


@skips.command()
def check(
    playlist: Annotated[
        str | None, typer.Argument(help="A Spotify playlist link, an imported playlist's name, or a file.")
    ] = None,
    song: Annotated[str | None, typer.Option(help="One song.")] = None,
    copy: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Save the playlist without its likely skips, as .csv or .m3u.")
    ] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """How likely you are to skip a song, or the songs of a playlist."""
    if copy and not playlist:
        raise UserError("--copy needs a playlist to check.")
    if copy and copy.resolve() == Path(playlist or "").resolve():
        raise UserError("The copy would overwrite the playlist. Give it another name.")
    check_playlist_name(copy)
    checks.require_one_subject(song, playlist)
    if song:
        risk = run_as(member, checks.check_song, song)
        if as_json:
            print_json(_risk_json(risk))
        else:
            _print_risks("Skip check", [risk])
    elif playlist:
        checked = run_as(member, _check_list, playlist)
        _print_check(checked, count, as_json)
        if copy:
            write_songs(copy, copy.stem, checked.copy)
            note(f"Saved {counted(len(checked.copy), 'song')} to {copy}.")


async def _check_list(app: App, ctx: RequestContext, text: str) -> SkipCheck:
    return await checks.check_list(app, ctx, await song_lists.named(app, ctx, text))


def _risk_json(risk: SkipRisk) -> dict[str, object]:
    return song_json(risk.song) | {"risk": risk.chance, "likely_skip": risk.warn, "evidence": evidence(risk)}


def _print_risks(title: str, risks: list[SkipRisk]) -> None:
    rows = [(linked_title(risk.song), risk.song.artist, verdict(risk), evidence(risk)) for risk in risks]
    print_table(title, ["Song", "Artist", "Risk", "Evidence"], rows)


def _print_check(checked: SkipCheck, count: int, as_json: bool) -> None:
    if as_json:
        print_json([_risk_json(risk) for risk in checked.risks])
    elif judged := [risk for risk in checked.risks if not risk.thin]:
        _print_risks(f"Skip check of {checked.name}", judged[: max(count, len(checked.likely))])
    note(summary(checked))


def _print_report(report: SkipReport, as_json: bool) -> None:
    week = report.week
    if as_json:
        tired = [song_json(t.song) | {"evidence": words.tiring(t), "playlists": t.playlists} for t in report.tired]
        loved = played_json(report.never_skipped)
        by_hour = {"timezone": week.zone, "plays": week.plays.tolist(), "skips": week.skips.tolist()}
        print_json({"tired_of": tired, "never_skipped": loved, "skip_rate": week.rate, "by_day_and_hour": by_hour})
        return
    if rows := [(linked_title(each.song), each.song.artist, words.tiring(each)) for each in report.tired]:
        print_table("Tired of", ["Song", "Artist", "Evidence"], rows)
    else:
        typer.echo(f"Tired of: {words.NOTHING_TIRED}")
    if report.never_skipped:
        print_played("Never skipped", report.never_skipped)
    else:
        typer.echo(f"Never skipped: {words.NOTHING_UNSKIPPED}")
    typer.echo(f"{words.habits(week)} Hours are in {week.zone}.")
    if week.zone == "UTC":
        note("`auxcord settings --timezone CITY` sets your own time zone.")
