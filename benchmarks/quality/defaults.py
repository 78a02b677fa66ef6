"""Asks the library what the bot asks it, for members with no likes, blocks or earlier suggestions, and no services."""

from dataclasses import replace

from bot.recommend.recommending import NEW_SHARE
from bot.recommend.suggestions import ARTIST_CAP
from recommender import Mode, Options, Question

OPTIONS = Options(artist_cap=ARTIST_CAP, one_version=True)


def answer(model, mode, members, at, n):
    """The song ids of /recommend, /discover or /group."""
    options = replace(OPTIONS, new_share=NEW_SHARE) if mode is Mode.NEXT else OPTIONS
    return ids(model.answer(Question(mode, tuple(members), at, n, options)).picks)


def ids(picks):
    return [pick.song for pick in picks]
