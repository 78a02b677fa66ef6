"""What holds for every answer, whatever is asked and whichever services are down."""

from collections import Counter
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Kind, Method, Mode, Nudge, Request
from tests.recommender.world.music import IDS, OPTIONS, Asked, fit, plays

LIKED = ("Rap 4", "Tune 2")
PLAYS = plays(1, ["Folk 0", "Folk 1", "Metal 0"]), plays(2, ["Metal 0", "Metal 1"], ["Tune 0", "Tune 3"])
MODELS = [fit(), fit(*PLAYS, also=[LIKED]), fit(*PLAYS, also=[LIKED], described=True)]
TEXTS = ["", "calm", "90s folk", "workout, no rap", "no folk", "like Metal 0, sad", "like , and", "zither", "folk 1"]


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    model=st.sampled_from(MODELS),
    mode=st.sampled_from(Mode),
    members=st.lists(st.sampled_from([1, 2, 9]), unique=True).map(tuple),
    text=st.sampled_from(TEXTS),
    nudge=st.none() | st.sampled_from(Nudge),
    down=st.sets(st.sampled_from(Kind)),
    n=st.sampled_from([0, 1, 10, 60]),
    fresh=st.booleans(),
    liked=st.booleans(),
    method=st.sampled_from([Method.RANKER, Method.RANKER, Method.POPULAR]),
)
def test_any_answer_keeps_the_rules(model, mode, members, text, nudge, down, n, fresh, liked, method):
    request = Request.parse(text).nudged(nudge) if nudge else Request.parse(text)
    options = replace(
        OPTIONS, liked=frozenset([IDS[LIKED]] * liked), method=method, blocked_artists=frozenset({"Folk 1"})
    )
    members, fresh = (members, fresh) if mode is Mode.GROUP else (members[:1], False)
    asked = Asked(model, mode=mode, members=members, down=down, request=request, n=n, fresh=fresh, options=options)
    assert len(set(asked.songs)) == len(asked.songs) <= n
    assert len(asked.songs) == n or asked.shortfall
    assert max(Counter(asked.artists).values(), default=0) <= 2
    assert "Folk 1" not in asked.artists
    assert not {"Interlude", "Christmas Tune"} & asked.titles
    assert all(asked.name(pick.reason.song) for pick in asked.picks if pick.reason.song is not None)
    if members and (fresh or mode is Mode.DISCOVER):
        assert all(pick.new for pick in asked.picks)
