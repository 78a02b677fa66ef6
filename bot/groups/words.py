"""Whom a song in a group mix is for, and how alike two tastes are."""

from collections.abc import Callable, Container, Sequence

from bot.errors import UserError
from bot.groups.mixing import NOTHING_FRESH, Mix
from bot.recommend.suggestions import Suggestion
from bot.recommend.words import nothing_found, why
from bot.words import listed
from recommender import Why

# For scale: a listener scores about 0.5 against their own earlier months, and two strangers about 0.05.
LIKENESS = ((0.5, "near twins"), (0.3, "very close"), (0.15, "close"), (0.05, "some common ground"), (0, "far apart"))
# The reasons that a channel may see: those about the song alone, and those that may name what a member loves.
IMPERSONAL = {Why.INDIRECT, Why.GENRE, Why.TOP_SONG, Why.MATCHES}
FROM_TASTE = {Why.RELATED, Why.PLAYLISTS, Why.SIMILAR}


def for_whom(
    suggestion: Suggestion,
    name: Callable[[int], str],
    most: int = 3,
    escape: Callable[[str], str] = str,
    private: Container[int] = (),
) -> str:
    """The reason for a song in a mix. It names up to `most` members, none of them `private`.

    Other names pass through `escape`.
    """
    pick = suggestion.pick
    whom, verb = named(pick.suits, name, most, private), "has played" if len(pick.suits) == 1 else "have played"
    if pick.reason.kind is Why.ARTIST and whom:
        return f"For {whom}, who {verb} the artist"
    if pick.reason.kind is Why.LISTENERS and whom:
        return f"For {whom}, who {verb} {'it' if pick.reason.members == pick.suits else 'it or its artist'}"
    if pick.reason.kind is Why.POPULAR:
        return f"A long shot for {whom or 'the group'}"
    shown = IMPERSONAL if any(member in private for member in pick.suits) else IMPERSONAL | FROM_TASTE
    about_song = escape(why(suggestion)) if pick.reason.kind in shown else ""
    return " · ".join(filter(None, [whom and f"For {whom}", about_song])) or "For the group"


def who_plays(members: Sequence[int], name: Callable[[int], str], most: int = 2) -> str:
    return f"{named(members, name, most)} {'has' if len(members) == 1 else 'have'} played it"


def closeness(likeness: float) -> str:
    words = next(words for least, words in LIKENESS if round(likeness, 2) >= least)
    return f"{likeness:.0%} alike, {words}"


def named(members: Sequence[int], name: Callable[[int], str], most: int, private: Container[int] = ()) -> str:
    """Up to `most` names, and a count of the rest. The `private` members are only counted."""
    names = [name(member) for member in members if member not in private][:most]
    if not (rest := len(members) - len(names)):
        return listed(names)
    return listed([*names, f"{rest:,} more"]) if names else f"{'one' if rest == 1 else f'{rest:,}'} of you"


def nothing_for(mix: Mix) -> UserError:
    """The error to show in place of an empty mix."""
    return UserError(NOTHING_FRESH) if mix.fresh and not mix.notes.understood.request else nothing_found(mix.notes)
