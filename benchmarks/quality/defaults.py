"""Asks the library what the bot asks it, for members with no likes, blocks or earlier suggestions, and no services."""

from dataclasses import replace

from bot.recommend.recommending import NEW_SHARE
from bot.recommend.suggestions import ARTIST_CAP
from recommender import Mode, Options, Question

OPTIONS = Options(artist_cap=ARTIST_CAP, one_version=True)


def next_songs(model, member, at, n, new_share=NEW_SHARE):
    return ids(model.answer(Question(Mode.NEXT, (member,), at, n, replace(OPTIONS, new_share=new_share))).picks)


def discover(model, member, at, n, adventure=None):
    return ids(model.answer(Question(Mode.DISCOVER, (member,), at, n, OPTIONS, adventure=adventure)).picks)


def group(model, members, at, n):
    return ids(model.answer(Question(Mode.GROUP, tuple(members), at, n, OPTIONS)).picks)


def ids(picks):
    return [pick.song for pick in picks]
