import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.history.presence.tracker import Status, StatusEvent, advance

NOON = 1_780_000_000_000


def track(name, start, seconds=200):
    return Status(name, "Foxglen", name, "", NOON + start * 1000, NOON + (start + seconds) * 1000)


def at(second, playing=None, after_gap=False):
    return StatusEvent(NOON + second * 1000, playing, after_gap)


def replay(events, now=0):
    """The plays as they would stand in the database: a later report of a play replaces the earlier."""
    current, plays = None, {}
    for event in events:
        current, play = advance(current, event, now=max(event.at, now))
        if play:
            plays[play.ref] = play
    return list(plays.values())


def outcomes(*events):
    return [(play.status.title, play.played // 1000, play.skipped) for play in replay(events)]


def test_the_skip_mark_is_a_minute_or_half_of_a_short_song():
    def left_at(second, seconds):
        return outcomes(at(0, track("A", 0, seconds)), at(second, track("B", second)))[0][2]

    assert [left_at(59, 200), left_at(60, 200), left_at(44, 90), left_at(45, 90)] == [True, False, True, False]


def test_a_vanished_status_is_never_a_skip_even_if_another_song_follows():
    assert outcomes(at(0, track("A", 0)), at(20), at(21, track("B", 21))) == [("A", 20, None)]


def test_a_skip_after_a_pause_updates_the_play():
    events = at(0, track("A", 0)), at(20), at(500, track("A", 480)), at(510, track("B", 510))
    assert outcomes(*events) == [("A", 30, True)]


def test_seeking_back_keeps_the_furthest_position():
    assert outcomes(at(0, track("A", 0)), at(120, track("A", 120)), at(130, track("B", 130))) == [("A", 120, False)]


def test_a_crossfaded_repeat_is_a_second_play():
    assert outcomes(at(0, track("A", 0)), at(190, track("A", 190)), at(390)) == [("A", 190, False), ("A", 200, False)]


def test_playing_a_finished_song_again_later_is_a_second_play():
    assert len(outcomes(at(0, track("A", 0)), at(200), at(260, track("A", 260)), at(460))) == 2


@pytest.mark.parametrize("stopped_at", [100, 190, 200])
@pytest.mark.parametrize("first_seen", [0, 20, 50])
def test_a_song_that_is_started_over_later_is_a_second_play_though_first_seen_some_way_in(stopped_at, first_seen):
    events = at(0, track("A", 0)), at(stopped_at), at(800 + first_seen, track("A", 800)), at(1000)
    assert outcomes(*events) == [("A", stopped_at, False), ("A", 200, False)]


def test_after_a_song_was_heard_out_it_is_a_second_play_wherever_it_is_first_seen():
    assert len(outcomes(at(0, track("A", 0)), at(200), at(920, track("A", 800)), at(1000))) == 2


def test_a_seek_while_paused_continues_the_play():
    assert outcomes(at(0, track("A", 0)), at(150), at(200, track("A", 110)), at(310)) == [("A", 200, False)]


@pytest.mark.parametrize("ahead", [300, 7200, 400 * 86_400, -7200])
@pytest.mark.parametrize("stops", [False, True])
def test_no_song_is_lost_after_our_clock_was_wrong_for_one(ahead, stops):
    events = [at(ahead, track("odd", 0)), *[at(200)] * stops]
    events += [at(200 * number, track(str(number), 200 * number)) for number in range(1, 31)]
    plays = replay([*events, at(6200)])
    assert [(play.status.title, play.skipped) for play in plays[1:]] == [(str(n), False) for n in range(1, 31)]
    assert [play.ended for play in plays[1:]] == [NOON + 200_000 * (n + 1) for n in range(1, 31)]
    assert ahead < 0 or (plays[0].ended, plays[0].played) == (NOON + 200_000, 200_000)


def test_a_backlog_that_another_process_has_already_handled_adds_nothing():
    events = [at(200 * number, track(str(number), 200 * number)) for number in range(30)]
    assert replay(events + events, now=NOON + 6000_000) == replay(events)


def test_a_song_that_changed_unseen_has_an_unknown_outcome():
    assert outcomes(at(0, track("A", 0)), at(900, track("B", 850), after_gap=True)) == [("A", 0, None)]
    assert outcomes(at(0, track("A", 0)), at(900, after_gap=True)) == [("A", 0, None)]


def test_a_slower_server_relaying_the_song_before_changes_nothing():
    first, second = track("A", 0), track("B", 30)
    events = at(0, first), at(30, second), at(31, first), at(31, second), at(230)
    assert outcomes(*events) == [("A", 30, True), ("B", 200, False)]


def test_a_slower_server_relaying_a_status_from_before_a_seek_changes_nothing():
    first, sought, second = track("A", 0), track("A", -90), track("B", 12)
    events = at(0, first), at(10, sought), at(12, second), at(13, first), at(13, sought), at(13, second), at(212)
    assert outcomes(*events) == [("A", 102, False), ("B", 200, False)]


def test_statuses_that_arrive_late_and_together_are_timed_by_their_own_starts():
    events = at(1000, track("A", 0)), at(1000, track("B", 100)), at(1000, track("C", 130))
    assert outcomes(*events) == [("A", 100, False), ("B", 30, True)]


def test_a_status_a_little_past_its_end_was_heard_out():
    assert outcomes(at(210, track("A", 0)), at(210)) == [("A", 200, False)]


def test_a_song_that_ran_out_before_recording_began_is_no_play():
    assert outcomes(at(900, track("A", 0), after_gap=True), at(901)) == []


@st.composite
def evenings(draw):
    """A simulated player: what Discord would relay, by a clock that may be wrong, and what truly happened."""
    skew = draw(st.sampled_from([0, 1, -1, 45, -45, 90, 3600, -3600]))
    now, events, truth = 0, [], []

    def show(name, position, seconds):
        for _server in range(draw(st.integers(1, 3))):
            events.append(at(now, track(name, now - position - skew, seconds)))

    show("opening", 0, 200)
    now += 20
    truth.append(("opening", 20, True))
    for number in range(draw(st.integers(1, 6))):
        name, seconds = f"song {number}", draw(st.integers(40, 400))
        played = draw(st.just(seconds) | st.integers(6, seconds))
        show(name, 0, seconds)
        interruption = draw(st.sampled_from(["none", "pause", "seek"]))
        before = 0 if interruption == "none" else draw(st.integers(1, played - 1))
        now += before
        if interruption == "pause":
            events.append(at(now))
            now += draw(st.integers(1, 20_000))
        elif interruption == "seek":
            before = draw(st.integers(before, played - 1))
        show(name, before, seconds)
        now += played - before
        truth.append((name, played, played < min(60, seconds / 2)))
    show("last", 0, 200)
    return events, truth


@given(evenings())
def test_any_evening_of_pauses_seeks_duplicates_and_clock_error_gives_the_true_plays(evening):
    events, truth = evening
    assert outcomes(*events) == truth


statuses = st.none() | st.builds(track, st.sampled_from("AB"), st.integers(-500, 2000), st.integers(1, 400))


@given(st.lists(st.builds(at, st.integers(0, 2000), statuses, st.booleans()), max_size=20))
def test_any_events_give_possible_plays_and_repeating_each_changes_nothing(events):
    events.sort(key=lambda event: event.at)
    plays = replay(events)
    for play in plays:
        assert 0 <= play.played <= play.status.duration
        assert play.ended <= events[-1].at
        assert play.skipped is False or play.played < 60_000
    assert replay([each for each in events for _ in range(2)]) == plays
