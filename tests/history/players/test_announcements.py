from hypothesis import given
from hypothesis import strategies as st

from bot.history.players.announcements import announce, listen
from bot.history.players.submissions import Listen, SentSong


def sent(title, second, length=200):
    return Listen(SentSong("Foxglen", title, duration_ms=length and length * 1000), "Player", second * 1000)


def skips(*events):
    """Each event is a token and an announcement, or None and a listen."""
    state, found = None, {}
    for token, event in events:
        if token:
            state, skip = announce(state, event, token)
            found |= {skip.started_ms: skip} if skip else {}
        elif state:
            state, disproved = listen(state, event)
            found.pop(disproved and disproved.started_ms, None)
    return [(skip.song.title, (skip.ended_ms - skip.started_ms) // 1000) for skip in found.values()]


def test_two_devices_and_a_corrected_name_are_no_skips():
    assert skips(("phone", sent("A", 0)), ("desk", sent("B", 10)), ("desk", sent("B (live)", 10))) == []


def test_skipping_a_song_and_then_hearing_it_keeps_the_skip():
    events = ("t", sent("A", 0)), ("t", sent("B", 5)), ("t", sent("A", 9)), (None, sent("A", 9))
    assert skips(*events) == [("A", 5), ("B", 4)]


def test_an_old_listen_from_an_offline_queue_hides_no_skip():
    assert skips(("t", sent("A", 9000)), (None, sent("A", 0)), ("t", sent("B", 9010)), (None, sent("A", 0))) == [
        ("A", 10)
    ]


@st.composite
def evenings(draw):
    """A client that may announce a song again, and sends its listen half way, at its end, or in the next song."""
    timing, gives_length = draw(st.sampled_from(["half", "end", "late"])), draw(st.booleans())
    now, events, truth, owed = 0, [], [], []
    for number in range(draw(st.integers(1, 6))):
        title, length = f"Song {number}", draw(st.integers(30, 400))
        played = draw(st.just(length) | st.integers(1, length))
        unseen = draw(st.integers(0, played - 1)) if number == 0 and played == length else 0
        given_length = length if gives_length else None
        events += [("t", sent(title, now + unseen, given_length)), *owed]
        scrobble = [(None, sent(title, now, given_length))] * (played >= length / 2)
        again = [("t", sent(title, now + draw(st.integers(unseen, played)), given_length))] * draw(st.integers(0, 1))
        events += {"half": scrobble + again, "end": again + scrobble, "late": again}[timing]
        owed = scrobble * (timing == "late")
        truth += [(title, played)] * (played < min(60, length / 2))
        now += played
    return [*events, ("t", sent("Last", now)), *owed], truth


@given(evenings())
def test_any_evening_gives_the_true_skips(evening):
    events, truth = evening
    assert skips(*events) == truth
