import polars as pl
import pytest

from recommender import Mode, Question, Request, Rounds, Shortfall, World
from tests.recommender.world.music import NOW, OPTIONS, fit, plays, reply


@pytest.mark.parametrize("growing", [False, True])
@pytest.mark.parametrize("text", ["", "calm folk"])
def test_rounds_ask_what_starting_again_asks_even_as_songs_are_added(text, growing):
    model = fit(plays(1, ["Folk 0", "Folk 1"]))
    question = Question(Mode.DISCOVER, (1,), NOW, options=OPTIONS, request=Request.parse(text))
    rounds, world, count = Rounds(question), World(), 0
    while lookups := model.lookups(question, world):
        assert rounds.lookups(model.corpus, world) == lookups
        world.update({lookup: reply(lookup) for lookup in lookups})
        count += 1
        if growing:
            model.update(pl.DataFrame({"song": [90_000 + count], "artist": ["Rua"], "title": [f"Late {count}"]}))
    assert count > 2 and not rounds.lookups(model.corpus, world)
    assert model.answer_after(rounds, world).picks == model.answer(question, world).picks != []


def test_plays_erased_during_the_rounds_do_not_shape_the_answer():
    model = fit(plays(1, ["Folk 0", "Folk 1"]))
    rounds, world = Rounds(Question(Mode.DISCOVER, (1,), NOW, options=OPTIONS)), World()
    while lookups := rounds.lookups(model.corpus, world):
        world.update({lookup: reply(lookup) for lookup in lookups})
    assert model.answer_after(rounds, world).picks
    model.forget(1)
    assert model.answer_after(rounds, world).shortfall is Shortfall.NO_TASTE
