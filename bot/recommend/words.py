"""Why songs were suggested."""

from bot.catalog.sql.songs import Song
from bot.recommend.suggestions import Suggestion
from bot.words import counted, quoted, times
from recommender import Method, Why
from recommender.names.keys import split_notes


def why(suggestion: Suggestion, *, for_playlist: bool = False) -> str:
    """The reason for a suggestion, as one line to show after the song's name."""
    song, reason, related = suggestion.song, suggestion.pick.reason, suggestion.related
    other = quoted(split_notes(related.title)[0]) if related else "a song of yours"
    if related and related.artist != song.artist and other == quoted(split_notes(song.title)[0]):
        other += f" by {related.artist}"
    match reason.kind:
        case Why.AFTER:
            return f"You have played it {times(reason.count)} soon after {other}"
        case Why.TOGETHER if reason.count == 1:
            return f"Has turned up alongside {other}"
        case Why.TOGETHER:
            return f"Turns up alongside {other} in {reason.count:,} sessions or playlists"
        case Why.FAVOURITE if reason.this_week == reason.count:
            return f"You have let it play {times(reason.count)} in the past week"
        case Why.FAVOURITE if reason.this_week:
            return f"You have let it play {times(reason.count)}, {times(reason.this_week)} in the past week"
        case Why.FAVOURITE:
            return f"You have let it play {times(reason.count)}"
        case Why.HOUR:
            return f"You have played it {times(reason.count)} at about this time of day"
        case Why.ARTIST:
            holder = "The playlist has" if for_playlist else "You play"
            others = "another song" if reason.count == 1 else f"{reason.count:,} other songs"
            return f"{holder} {others} by {reason.artist}"
        case Why.LISTENERS:
            return f"{counted(reason.count, 'person here listens', 'people here listen')} to it"
        case Why.SIMILAR if reason.artist:
            return f"By the same artist as {other}"
        case Why.SIMILAR:
            return f"Shares a genre with {other}: {reason.genre}" if reason.genre else f"Similar to {other}"
        case Why.LIKED:
            return "You liked it" if related == song else f"Because you liked {other}"
        case Why.POPULAR if reason.count:
            return f"Played by {counted(reason.count, 'person', 'people')} here"
        case _:
            return "A long shot: nobody here has played it yet"


def gone_quiet(seen: str, method: Method) -> str:
    """Says when the last play was seen and, for the ranker, that the picks follow habits instead."""
    habits = ", so these follow the hour and your recent habits" * (method is Method.RANKER)
    return f"Your last play was seen {seen}{habits}."


def heading(seed: Song | None, method: Method) -> str:
    start = f"Starting from {seed.title_by_artist}" if seed else "For you right now"
    return start if method is Method.RANKER else f"{start} · {method}"
