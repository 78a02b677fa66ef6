import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.history.players.submissions import AHEAD_S, EARLIEST_S, Listen, SentSong, parse
from tests.support.scrobblers import listen_of

NOW = 1_780_000_000
EXTRAS = [
    "duration_ms",
    "duration",
    "duration_played",
    "artist_names",
    "spotify_id",
    "submission_client",
    "media_player",
]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(["nan", "1e999"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=1),
    max_leaves=4,
)


def parsed(listen, kind="single"):
    (found,) = parse(json.dumps({"listen_type": kind, "payload": [listen]}).encode(), NOW * 1000).listens
    return found


def test_what_a_client_adds_is_read():
    track = "1rrgWMXGCGHru5bIRxGFV0"
    extras = {"duration": 200, "duration_played": 150, "artist_names": ["Ivo", "Rua"], "media_player": "Poweramp"}
    sent = listen_of("Low\x1b Tide", NOW, "Ivo & Rua", spotify_id=f"https://open.spotify.com/track/{track}", **extras)
    song = SentSong("Ivo & Rua", "Low Tide", "", track, 200_000, ("Ivo", "Rua"))
    assert parsed(sent) == Listen(song, "Poweramp", NOW * 1000, 150_000)


def test_an_announcement_is_dated_by_our_clock():
    assert parsed(listen_of("A", 5), "playing_now").started_ms == NOW * 1000


@pytest.mark.parametrize("at", [None, 0, EARLIEST_S - 1, NOW + AHEAD_S + 1, "soon", "nan"])
def test_an_impossible_time_is_refused(at):
    with pytest.raises(UserError, match="listened_at"):
        parsed(listen_of("A", at))


@given(st.dictionaries(st.sampled_from(EXTRAS), values))
def test_any_extras_give_a_storable_listen_or_a_refusal(extras):
    with suppress(UserError):
        found = parsed(listen_of("A", NOW, **extras))
        assert all(0 < length < 2**31 for length in (found.song.duration_ms, found.played_ms) if length is not None)
        assert found.client.isprintable() and len(found.client) <= 40


@given(st.binary(max_size=40) | st.just(b'{"x":' + b"[" * 100_000) | st.just(b'{"listen_type":"\xff"}'))
def test_any_other_body_is_refused(body):
    with pytest.raises(UserError):
        parse(body, NOW * 1000)
