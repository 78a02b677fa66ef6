import asyncio

import polars as pl
import pytest

from bot.app import open_app
from tests.support.insights import as_csv, history, listens_to, punk_with_one_jazz_song

PUNK = punk_with_one_jazz_song()


@pytest.fixture
def listener(settings):
    async def listen():
        async with open_app(settings) as app:
            await listens_to(app, 0, PUNK)
            await history(app, 0, {("Foxglen", "Tin Orchard"): "k" * 6 + "s" * 30})

    asyncio.run(listen())


def test_a_file_is_judged_with_no_database_and_its_broken_row_is_bad_data(auxcord, tmp_path):
    broken = PUNK.head(1).with_columns(title=pl.lit("Failed Analysis"), tempo=0.0, energy=0.0)
    (tmp_path / "punk.csv").write_bytes(as_csv(pl.concat([broken, PUNK, PUNK.tail(1)], how="diagonal")))
    for method in (["--method", "company"], ["--method", "k-prototypes", "-k", 2]):
        found = auxcord("unique", "punk.csv", "--json", *method).json
        titles = [song["title"] for song in found["unique"]]
        assert titles[0] == "Slow Snow" and titles.count("Slow Snow") == 1 and "Failed Analysis" not in titles
        assert [song["title"] for song in found["bad_data"]] == ["Failed Analysis"]
    assert "bad data" in auxcord("unique", "punk.csv").err
    assert not (tmp_path / "data").exists()


def test_a_catalog_of_several_playlists_is_judged_whole_or_by_one_of_them(auxcord, tmp_path):
    (tmp_path / "all.csv").write_bytes(as_csv(PUNK.with_columns(playlist_name=pl.Series(["A"] * 10 + ["B"] * 15))))
    assert auxcord("unique", "all.csv", "--json").json["compared"] == 25
    assert auxcord("unique", "all.csv", "--playlist", "B", "--json").json["compared"] == 15


def test_the_published_outliers_of_the_2010s(auxcord, real_data):
    found = auxcord("unique", real_data / "top10s.csv", "--method", "k-prototypes", "-k", 7, "--json").json
    titles = [song["title"].partition(" (")[0] for song in found["unique"]]
    assert (
        len(set(titles)) == 10
        and len({"Walk On Water", "Love Yourself", "Monster", "Hard", "Memories"} & {*titles}) >= 3
    )
    assert [song["title"] for song in found["bad_data"]] == ["Million Years Ago"]


def test_skips_reports_checks_and_copies(auxcord, listener, tmp_path):
    report = auxcord("skips", "report", "--chart", "skips.png", "--json").json
    assert [song["title"] for song in report["tired_of"]] == ["Tin Orchard"] and len(report["never_skipped"]) == 10
    assert (tmp_path / "skips.png").read_bytes().startswith(b"\x89PNG")
    assert "Tin Orchard" in auxcord("skips").out
    assert auxcord("skips", "--song", "tin orchard", "--json").json["likely_skip"]
    assert "Likely skip" in auxcord("skips", "check", "--song", "tin orchard").out

    (tmp_path / "mix.txt").write_text("Band 1 - Riot 1\nFoxglen - Tin Orchard\nNobody - Nothing\n")
    risks = auxcord("skips", "check", "mix.txt", "--copy", "clean.m3u", "--json").json
    assert [(risk["title"], risk["risk"] is None) for risk in risks] == [
        ("Tin Orchard", False),
        ("Riot 1", False),
        ("Nothing", True),
    ]
    assert "No likely skips" in auxcord("skips", "clean.m3u").err
    assert "exists already" in auxcord("skips", "check", "mix.txt", "--copy", "clean.m3u").err


def test_taste_saves_its_three_plots(auxcord, listener, tmp_path):
    found = auxcord("taste", "--chart", "a.png", "--elbow", "b.png", "--silhouette", "c.png", "--json").json
    assert sum(cluster["share"] for cluster in found["clusters"]) == pytest.approx(1)
    assert len({(tmp_path / name).read_bytes() for name in ("a.png", "b.png", "c.png")}) == 3
    assert "Fast punk" in auxcord("taste").out and "Slow Snow" in auxcord("unique").out


def test_a_daily_mix_is_logged_for_the_record_and_for_evaluate(auxcord, listener):
    mix = auxcord("taste", "--mix", "fast punk", "-n", 6, "--json").json
    assert len(mix) == 6 and all(song["artist"].startswith("Band") for song in mix)
    assert auxcord("settings", "--json").json["record"]["familiar"]["suggested"] == 6
    tried = {"task": "real use: daily mix, known songs", "method": "ranker", "metric": "tried", "value": 0, "cases": 6}
    assert tried in auxcord("evaluate", "--real-use", "--json").json
    assert "daily mix" in auxcord("evaluate", "--real-use").out
    assert "no such cluster" in auxcord("taste", "--mix", "polka").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("skips", "No plays yet"),
        ("skips mix.csv --copy mix.csv", "overwrite"),
        ("skips --copy out.csv", "needs a playlist"),
        ("skips check", "one thing"),
        ("skips check mix.csv --song tide", "one thing"),
        ("skips check mix.csv --copy out.txt", ".csv or .m3u"),
        ("taste --chart mix.csv", ".png"),
        ("taste --elbow nowhere/elbow.png", "no folder"),
        ("unique -k 3", "k-prototypes"),
        ("unique", "It takes 5 songs"),
    ],
)
def test_a_mistake_gets_a_sentence(auxcord, arguments, cause):
    outcome = auxcord(*arguments.split())
    assert outcome.code == 1 and cause in outcome.err
