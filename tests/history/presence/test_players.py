import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.history.presence import players
from bot.history.presence.players import PLAYERS, SPOTIFY_PLAYER
from tests.support.server import spotify_status
from tests.support.statuses import SHAPES, player_status

NOON = 1_780_000_000_000
NO_ALBUM = {"YouTube Music Desktop", "Apple Music (AMWin-RP)", "Jellyfin", "foobar2000"}
names = st.text(
    st.characters(categories=["L", "N"], exclude_characters="\u115f\u1160\u3164\uffa0"), min_size=1, max_size=40
)
values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(codec=None), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["start", "end", "large_text", "large_image"]), inner)
    ),
    max_leaves=4,
)


def read(activity):
    application = activity.get("application_id")
    player = players.identify(activity["type"], activity["name"], application and int(application))
    return player and players.read(player, activity)


def test_every_player_has_a_sample():
    assert SHAPES.keys() == {player.name for player in PLAYERS}


@given(st.sampled_from(sorted(SHAPES)), names, names, st.integers(1, 1800))
def test_each_player_gives_back_the_song_that_it_shows(player, artist, title, seconds):
    status = read(player_status(player, artist, title, NOON, seconds))
    assert (status.player, status.artist, status.title, status.length) == (player, artist, title, seconds * 1000)
    assert status.album == ("" if player in NO_ALBUM else "Harbour")


@pytest.mark.parametrize(
    "change",
    [{"timestamps": {}}, {"type": 3}, {"seconds": 3600}, {"details": "x" * 125 + "..."}, {"details": "\u3164\u3164"}],
    ids=["paused", "video", "podcast", "cut short", "only padding"],
)
def test_what_is_no_playing_song_is_not_read(change):
    assert not any(read(player_status(player, "Ivo", "Low Tide", NOON, **change)) for player in SHAPES)


@pytest.mark.parametrize(
    ("player", "change"),
    [
        ("Pear Desktop", {"assets": {"large_text": "⏸︎"}}),
        ("Pear Desktop", {"application_id": "77"}),
        ("Pear Desktop", {"application_id": "77", "name": "Spotify"}),
        ("YouTube Music (PreMiD)", {"name": "YouTube Music"}),
        ("Cider", {"state": "Harbour · Ivo"}),
        ("Plex", {"type": 0}),
    ],
)
def test_a_pause_mark_an_unknown_app_or_another_template_is_not_read(player, change):
    assert not read(player_status(player, "Ivo", "Low Tide", NOON, **change))


def test_times_in_seconds_are_read():
    times = {"start": NOON // 1000, "end": NOON // 1000 + 200}
    status = read(player_status("Feishin", "Ivo", "Low Tide", NOON, timestamps=times))
    assert (status.start, status.length) == (NOON, 200_000)


def test_only_a_spotify_picture_id_is_kept_as_the_cover():
    def cover(image):
        return read(spotify_status("Ivo", "Low Tide", NOON, assets={"large_image": image})).cover

    assert [cover("spotify:ab67616d"), cover("spotify:../x"), cover("mp:external/x")] == [
        "spotify:ab67616d",
        None,
        None,
    ]


@given(
    st.sampled_from([SPOTIFY_PLAYER, *PLAYERS]),
    st.dictionaries(
        st.sampled_from(["name", "details", "state", "assets", "timestamps", "sync_id"]), values, max_size=2
    ),
)
def test_any_fields_give_a_storable_song_or_nothing(player, changes):
    usual = player_status(player.name, "A", "B", NOON) if player.name in SHAPES else spotify_status("A", "B", NOON)
    if status := players.read(player, usual | changes):
        assert status.title and 0 < status.start < status.end < 2**63
        assert min(f"{status.artist}{status.title}{status.album}".encode()) >= 0x20
