"""Answers that start from songs or artists."""

from collections import Counter

import pytest

from recommender import Kind, Playlist, Request, Shortfall, Track, Why
from tests.recommender import worlds
from tests.recommender.world.music import (
    FOLK_FAN,
    IDS,
    NOBODY,
    PLAYLISTS,
    SONGS,
    TAGGED,
    Asked,
    fit,
    genre_of,
    plays,
    reply,
)

BATCHED = {Kind.SIMILAR_SONGS, Kind.LISTENERS, Kind.FACTS, Kind.SOUND}


def test_a_song_that_nobody_has_played_starts_a_radio():
    asked = Asked(FOLK_FAN, request=Request().with_seeds([("Metal 1", "Tune 0")]))
    assert len(asked.picks) == 10
    assert asked.genres == {"Metal"}
    assert not {("Metal 1", "Tune 0"), ("Metal 1", "Tune 0 - Live")} & set(asked.songs)
    assert {asked.name(pick.reason.song) for pick in asked.picks if pick.reason.song} == {("Metal 1", "Tune 0")}


def test_a_reason_counts_only_the_playlists_that_have_the_seeds_artist(monkeypatch):
    for number in range(2):
        monkeypatch.setitem(PLAYLISTS, f"Others {number}", [song for song in SONGS if song[0] > "Rap 0"])

    def with_others(lookup):
        if lookup.kind is Kind.ARTIST_PLAYLISTS:
            return () if lookup.artist == "Folk 0" else tuple(Playlist(f"Others {n}", "Others") for n in range(2))
        return reply(lookup)

    monkeypatch.setattr("tests.recommender.world.music.reply", with_others)
    asked = Asked(NOBODY, request=Request(songs=(("Folk 0", "Tune 0"),)), n=30)
    assert Playlist("Others 0", "Others").lookup() in asked.world
    assert asked.genres == {"Folk"}


@pytest.mark.parametrize("text", ["", "not sad"])
def test_a_radio_leaves_out_similar_songs_of_other_genres(monkeypatch, text):
    def with_stranger(lookup):
        stranger = (Track.named("Rap 1", "Tune 0"),) if lookup.kind is Kind.SIMILAR_SONGS else ()
        return stranger + reply(lookup) if stranger else reply(lookup)

    monkeypatch.setattr("tests.recommender.world.music.reply", with_stranger)
    asked = Asked(NOBODY, request=Request.parse(text).with_seeds([("Metal 1", "Tune 0")]), n=30)
    assert asked.genres == {"Metal"}


def test_a_seed_that_leads_nowhere_gets_songs_of_its_genre(monkeypatch):
    monkeypatch.setitem(TAGGED, "black metal", "Metal")
    asked = Asked(NOBODY, "like Metal 1", down={Kind.SIMILAR_SONGS, Kind.RELATED_ARTISTS, Kind.ARTIST_PLAYLISTS})
    assert (len(asked.picks), asked.genres) == (10, {"Metal"})
    assert {pick.reason.genre for pick in asked.picks if pick.reason.kind is not Why.TOP_SONG} == {"black metal"}


def test_a_song_two_steps_away_is_explained_by_the_seed(monkeypatch):
    def in_a_chain(lookup):
        if lookup.kind is not Kind.SIMILAR_SONGS:
            return None
        return tuple(Track.named(f"Folk {n}", "Tune 0") for n in ((1, 2) if lookup.artist == "Folk 0" else (3,)))

    monkeypatch.setattr("tests.recommender.world.music.reply", in_a_chain)
    asked = Asked(NOBODY, request=Request(songs=(("Folk 0", "Tune 0"),)))
    reason = asked.picks[asked.artists.index("Folk 3")].reason
    assert (reason.kind, reason.count, asked.name(reason.song)) == (Why.INDIRECT, 2, ("Folk 0", "Tune 0"))


def test_songs_played_in_one_session_with_a_seed_must_share_its_genre():
    shuffled = fit(plays(1, ["Folk 5", "Metal 5", "Folk 6", "Metal 6"]), described=True)
    assert Asked(shuffled, request=Request(songs=(("Folk 5", "Tune 0"),)), down=set(Kind)).genres == {"Folk"}


def test_stored_ids_replace_the_negative_ones():
    answer = Asked(NOBODY, request=Request().with_seeds([("Metal 1", "Tune 0")])).answer
    picks = answer.with_ids({song: IDS[track.artist, track.title] for song, track in answer.tracks.items()})
    assert min(pick.song for pick in picks) >= 0
    assert IDS["Metal 1", "Tune 0"] in {pick.reason.song for pick in picks}


def test_names_after_like_are_settled_and_each_is_served():
    asked = Asked(NOBODY, "like Folk 1, Nemo and Tune 3 by Metal 3")
    assert (asked.answer.request.artists, asked.answer.request.songs) == (("Folk 1",), (("Metal 3", "Tune 3"),))
    assert asked.answer.unknown == ("Nemo",)
    assert min(Counter(map(genre_of, asked.artists))[genre] for genre in ("Folk", "Metal")) >= 3


def test_an_unknown_name_gives_nothing():
    asked = Asked(FOLK_FAN, "like Nemo")
    assert (asked.picks, asked.answer.unknown, asked.shortfall) == ([], ("Nemo",), Shortfall.NO_MATCH)


@pytest.mark.parametrize("down", [{Kind.SIMILAR_SONGS, Kind.LISTENERS, Kind.FACTS}, set(Kind) - BATCHED])
def test_either_service_alone_gives_a_radio(down):
    asked = Asked(NOBODY, request=Request().with_seeds([("Metal 1", "Tune 0")]), down=down)
    assert (len(asked.picks), asked.genres) == (10, {"Metal"})


def test_offline_a_radio_has_no_strangers():
    once = worlds.session(2, [IDS["Folk 1", "Tune 0"], IDS["Rap 1", "Tune 0"]])
    model = fit(plays(1, ["Folk 1", "Folk 2"]), once, plays(3, ["Metal 1", "Metal 2"]))
    for request in (Request().with_seeds([("Folk 1", "Tune 0")]), Request.parse("like Folk 1")):
        asked = Asked(model, request=request, down=set(Kind))
        assert set(asked.artists) == {"Folk 1", "Folk 2"}
        assert asked.shortfall is Shortfall.FEW_SIMILAR
