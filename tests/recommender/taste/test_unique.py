"""A punk listener's year, with a few songs that are unlike the rest in known ways."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from recommender import Apart, Options, Recommender

START = datetime(2025, 1, 1, 12, tzinfo=UTC)
PUNK = range(120)
BOSSA, OLD, OBSCURE, LOOPED, HEARD_TWICE = range(200, 205)
SOUNDTRACK = range(210, 215)


def songs():
    def song(number, artist, genre="punk", year=None, popularity=0.7):
        year = year or 2012 + number % 8
        return {"song": number, "artist": artist, "title": f"Song {number}", "genres": [genre]} | {
            "year": year,
            "popularity": popularity,
        }

    return pl.DataFrame(
        [song(number, f"Band {number // 6}") for number in PUNK]
        + [song(BOSSA, "Maré", "bossa nova"), song(OLD, "Elders", year=1962), song(OBSCURE, "Nobodies", popularity=0.1)]
        + [song(LOOPED, "Loop"), song(HEARD_TWICE, "Passer-by", "reggae")]
        + [song(number, f"Composer {number}", "soundtrack") for number in SOUNDTRACK]
    )


def plays(member=1):
    rng = np.random.default_rng(0)
    sessions = {day: rng.permutation(PUNK)[:25].tolist() for day in range(0, 300, 5)}
    for place, song in enumerate((BOSSA, OLD, OBSCURE), 1):
        sessions |= {day + place: [song] for day in range(0, 300, 30)}
    sessions |= {4: [LOOPED] * 5, 104: [LOOPED] * 5, 9: [HEARD_TWICE], 109: [HEARD_TWICE]}
    sessions |= {64: [*SOUNDTRACK], 69: [*SOUNDTRACK]}
    rows = [
        (member, song, START + timedelta(days=day, minutes=3 * step), False)
        for day, session in sessions.items()
        for step, song in enumerate(session)
    ]
    rows += [(member, BOSSA, START + timedelta(days=14), True)]
    return pl.DataFrame(rows, ["member", "song", "ended_at", "skipped"], orient="row")


@pytest.fixture(scope="module")
def model():
    return Recommender.fit(songs(), plays())


@pytest.fixture(scope="module")
def found(model):
    return {entry.standout.song: entry.contrast for entry in model.unique_songs(1, 10)}


def test_each_song_comes_with_what_sets_it_apart_counted_without_skips(found):
    assert found[BOSSA][:4] == (Apart.GENRE, (BOSSA,), 10, "bossa nova")
    assert (found[OLD].kind, found[OLD].traits) == (Apart.YEAR, (("year", 1962, 2013),))
    assert found[OBSCURE].kind is Apart.OBSCURE
    assert (found[LOOPED].kind, found[LOOPED].times, found[LOOPED].plays) == (Apart.REPEAT, 8, 10)


def test_an_episode_is_one_entry(found):
    (episode,) = (contrast for song, contrast in found.items() if song in SOUNDTRACK)
    assert (episode.kind, episode.genre, episode.month) == (Apart.EPISODE, "soundtrack", date(2025, 3, 1))
    assert (set(episode.songs), episode.plays) == (set(SOUNDTRACK), 10)


def test_a_play_in_another_month_ends_the_episode():
    later = pl.DataFrame({"member": 1, "song": 210, "ended_at": START + timedelta(days=99), "skipped": False})
    entries = Recommender.fit(songs(), pl.concat([plays(), later], how="vertical_relaxed")).unique_songs(1, 10)
    assert not any(entry.contrast.month for entry in entries)


def test_a_song_heard_twice_and_a_blocked_one_are_left_out(model, found):
    assert HEARD_TWICE not in found
    entries = model.unique_songs(1, 10, Options(blocked_songs=frozenset([BOSSA])))
    assert BOSSA not in [entry.standout.song for entry in entries]


def test_no_kind_of_contrast_takes_over_half_of_the_list():
    plain = Recommender.fit(songs().select("song", "artist", "title"), plays())
    kinds = Counter(entry.contrast.kind for entry in plain.unique_songs(1, 4))
    assert kinds.total() == 4 and max(kinds.values()) == 2
    kinds = Counter(entry.contrast.kind for entry in plain.unique_songs(1, 50))
    assert max(kinds.values()) <= kinds.total() / 2


def test_the_two_weakest_contrasts_together_take_no_more_than_half():
    numbers = range(300, 320)
    strays = pl.DataFrame({"song": numbers, "artist": [f"Stray {n // 2 if n < 310 else n}" for n in numbers]})
    heard = [
        (1, song, START + timedelta(days=10 * day + 2, minutes=3 * step), False)
        for day in range(20)
        for step, song in enumerate(np.roll(numbers, day).tolist())
    ]
    named = pl.concat([songs().select("song", "artist", "title"), strays.with_columns(title=pl.lit("Tune"))])
    model = Recommender.fit(named, pl.concat([plays(), pl.DataFrame(heard, plays().schema, orient="row")]))
    kinds = Counter(entry.contrast.kind for entry in model.unique_songs(1, 10))
    assert 0 < kinds[Apart.ONLY_OF_ARTIST] + kinds[Apart.SELDOM_TOGETHER] <= kinds.total() / 2


def test_listening_alone_finds_a_song_that_opens_sessions_and_one_for_quiet_hours():
    late, heard = 300, []
    for day in range(0, 300, 60):
        night = START + timedelta(days=day, hours=15)
        heard += [(1, 0, night, False), (1, late, night + timedelta(minutes=3), False)]
    named = songs().select("song", "artist", "title")
    named = pl.concat([named, pl.DataFrame({"song": [late], "artist": "Owl", "title": "Tune"})])
    model = Recommender.fit(named, pl.concat([plays(), pl.DataFrame(heard, plays().schema, orient="row")]))
    found = {entry.standout.song: entry.contrast for entry in model.unique_songs(1, 20)}
    openers = {song: (each.times, each.plays) for song, each in found.items() if each.kind is Apart.OPENER}
    assert openers and openers.items() <= dict.fromkeys((BOSSA, OLD, OBSCURE), (10, 10)).items()
    assert (found[late].kind, found[late].times, found[late].plays) == (Apart.QUIET_HOURS, 5, 5)


def test_a_song_that_follows_a_skip_did_not_open_the_session():
    before = plays().filter(pl.col("song").is_in([BOSSA, OLD, OBSCURE]))
    skips = before.with_columns(pl.col("ended_at") - timedelta(minutes=3), song=pl.lit(0, pl.Int64), skipped=True)
    model = Recommender.fit(songs().select("song", "artist", "title"), pl.concat([plays(), skips]))
    assert Apart.OPENER not in [entry.contrast.kind for entry in model.unique_songs(1, 20)]


def test_mainstream_goes_by_popularity_or_else_by_shared_artists_within_the_audience():
    niche = plays(2).with_columns(song=pl.lit(OBSCURE, pl.Int64))
    heard = pl.concat([plays(1), niche, plays(3)])
    rated = Recommender.fit(songs(), heard)
    found = rated.mainstream(1, {1, 2})
    assert (found.basis, found.typical, found.below, found.others) == ("popularity", pytest.approx(0.1), 1, 1)
    found = Recommender.fit(songs().drop("popularity"), heard).mainstream(1, {1, 2})
    assert (found.basis, found.value, found.typical) == ("audience", pytest.approx(10 / (len(plays()) - 1)), 1)
    assert rated.mainstream(1, {1}) is None
