"""Why a song was suggested."""

from textwrap import shorten

from bot.features.suggestions import Suggestion
from bot.wording import counted, times
from recommender import Why


def why(suggestion: Suggestion, *, for_playlist: bool = False) -> str:
    """One true line, to follow the song's name."""
    reason, related = suggestion.pick.reason, suggestion.related
    other = f"“{shorten(related.title, 50, placeholder='…')}”" if related else "a song of yours"
    match reason.kind:
        case Why.AFTER:
            return f"You have played it {times(reason.count)} soon after {other}"
        case Why.TOGETHER:
            return f"Heard alongside {other} in {counted(reason.count, 'session or playlist', 'sessions or playlists')}"
        case Why.FAVOURITE:
            return f"You have played it {times(reason.count)} without skipping"
        case Why.HOUR:
            return f"You have played it {times(reason.count)} at about this time of day"
        case Why.ARTIST:
            holder = "The playlist has" if for_playlist else "You play"
            return f"{holder} {counted(reason.count, 'other song')} by {reason.artist}"
        case Why.LISTENERS:
            return f"{counted(reason.count, 'person here keeps', 'people here keep')} it"
        case Why.SIMILAR:
            return f"Like {other}, it is {reason.genre}" if reason.genre else f"Similar to {other}"
        case Why.LIKED:
            return "You liked it" if related == suggestion.song else f"Because you liked {other}"
        case Why.POPULAR:
            return f"Played by {counted(reason.count, 'person', 'people')} here" if reason.count else "From the catalog"
