"""Suggestions in words: why each was picked, how the request was read, and what fell short."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.errors import BRING_HISTORY, UserError
from bot.recommend.answering import Notes
from bot.recommend.recommending import Recommendations
from bot.recommend.rediscovering import Rediscovery
from bot.recommend.releases import Release, Releases
from bot.recommend.requests import Interpretation
from bot.recommend.suggestions import Suggestion
from bot.words import counted, listed, quoted, times
from recommender import Highlight, Method, Mode, Reason, Shortfall, Why
from recommender.names.keys import artist_key, split_notes

SPANS = ((366, "year"), (31, "month"), (7, "week"), (1, "day"))
AN_OUTAGE_EXPLAINS = (Shortfall.NO_MATCH, Shortfall.FEW_SIMILAR, Shortfall.CONDITIONS)


def why(suggestion: Suggestion, *, for_playlist: bool = False) -> str:
    """The reason for a suggestion, as one line to show after the song's name."""
    song, reason, related = suggestion.song, suggestion.pick.reason, suggestion.related
    other = quoted(split_notes(related.title)[0]) if related else "a song of yours"
    unfamiliar = reason.kind is Why.SIMILAR and not (reason.genre or reason.artist)  # the member may not know it
    if related and related.artist != song.artist and (unfamiliar or other == quoted(split_notes(song.title)[0])):
        other += f" by {related.artist}"
    if favourite := suggestion.favourite:
        own = artist_key(favourite) in map(artist_key, (song.artist, *song.artists))
        return f"{'By' if own else 'For fans of'} {favourite}, one of your favourite artists"
    match reason.kind:
        case Why.AFTER:
            return f"You have played it {times(reason.count)} soon after {other}"
        case Why.TOGETHER if reason.count == 1:
            return f"Shares a listening session or playlist with {other}"
        case Why.TOGETHER:
            return f"Turns up alongside {other} in {reason.count:,} sessions or playlists"
        case Why.FAVOURITE:
            return _highlight(reason, song.artist)
        case Why.HOUR:
            some = "All" if reason.count == reason.figure else f"{reason.count:,} of"
            return f"{some} your {reason.figure:,} plays of it were at about this time of day"
        case Why.ARTIST:
            holder = "The playlist has" if for_playlist else "You have played"
            others = "another song" if reason.count == 1 else f"{reason.count:,} other songs"
            return f"{holder} {others} by {reason.artist}"
        case Why.LISTENERS:
            return f"{counted(reason.count, 'other person here has', 'other people here have')} played it"
        case Why.SIMILAR if reason.artist:
            return f"By the same artist as {other}"
        case Why.SIMILAR:
            return f"Shares a genre with {other}: {reason.genre}" if reason.genre else f"Similar to {other}"
        case Why.LIKED:
            return "You liked it" if related == song else f"Because you liked {other}"
        case Why.SAVED if reason.playlist:
            return f"On your playlist {quoted(reason.playlist.strip())}"
        case Why.SAVED:
            return "On one of your playlists" if related == song else f"You saved {other}, by the same artist"
        case Why.RELATED:
            return f"For fans of {reason.artist}" if reason.artist else "By a related artist"
        case Why.PLAYLISTS if reason.artist:
            return f"On {counted(reason.count, 'public playlist')} with {reason.artist}"
        case Why.PLAYLISTS if reason.playlist and reason.count == 1:
            return f"On the public playlist {quoted(reason.playlist.strip())}"
        case Why.PLAYLISTS if reason.playlist:
            return f"On {reason.count:,} public playlists, such as {quoted(reason.playlist.strip())}"
        case Why.PLAYLISTS:
            return f"On {counted(reason.count, 'public playlist')}"
        case Why.INDIRECT if reason.playlist:
            return f"Similar to {counted(reason.count, 'song')} on playlists such as {quoted(reason.playlist.strip())}"
        case Why.INDIRECT if reason.genre:
            return f"Similar to {counted(reason.count, 'song')} tagged {reason.genre}"
        case Why.INDIRECT:
            return (
                f"Similar to {counted(reason.count, 'song that goes', 'songs that go')} with {reason.artist or other}"
            )
        case Why.GENRE:
            return f"Well known, and tagged {reason.genre}"
        case Why.TOP_SONG:
            return f"One of the best-known songs by {reason.artist}"
        case Why.MATCHES:
            return f"Tagged {reason.genre}" if reason.genre else "Fits your request"
        case Why.POPULAR if reason.count:
            return f"Played by {counted(reason.count, 'person', 'people')} here"
        case _:
            return "A long shot: nobody here has played it yet"


def _highlight(reason: Reason, artist: str) -> str:
    plays = counted(reason.count, "play")
    match reason.highlight:
        case Highlight.LAPSED:
            return f"You played it {times(reason.count)}, but not in the last {_span(reason.figure)}"
        case Highlight.RECENT_FIND:
            return f"A new find: {plays} since you first played it {_ago(reason.figure)}"
        case Highlight.TOP:
            return f"One of your {reason.figure} most played songs, with {plays}"
        case Highlight.BEST_OF_ARTIST:
            return f"Your most played of {reason.figure:,} songs by {artist}, with {plays}"
        case Highlight.NEVER_SKIPPED:
            return f"{plays}, and you have never skipped it"
        case Highlight.SURGING:
            return f"On a run: {reason.this_week:,} of its {plays} came in the past week"
        case Highlight.LASTING:
            return f"Still with you after {_span(reason.figure)} and {plays}"
        case Highlight.SELDOM_OF_ARTIST:
            return f"One to get to know: only {reason.count} of your {reason.figure:,} plays of {artist}"
        case _ if reason.count == 1:
            return f"Worth a second listen: your one play was {_ago(reason.figure)}"
        case _:
            return f"You found it {_ago(reason.figure)}, and came back to it {times(reason.count - 1)}"


def _span(days: int) -> str:
    """Rounded down, so that "not in the last 3 months" is true."""
    size, unit = next((size, unit) for size, unit in SPANS if days >= 2 * size or size == 1)
    return counted(days // size, unit)


def _ago(days: int) -> str:
    return f"{_span(days)} ago" if days else "less than a day ago"


def gone_quiet(seen: str, method: Method) -> str:
    """Says when the last play was seen and, for the ranker, that the picks follow habits instead."""
    habits = ", so these follow the hour and your recent habits" * (method is Method.RANKER)
    return f"Your last play was seen {seen}{habits}."


def heading(found: Recommendations) -> str:
    understood = found.notes.understood
    if found.notes.mode is Mode.DISCOVER:
        return "New to you"
    if _only_song(understood):
        start = f"Starting from {understood.seeds[0].title_by_artist}"
    else:
        start = "Picked for you" if understood.request.has_topic else "For you right now"
    return start if found.method is Method.RANKER else f"{start} · {found.method}"


def understood_as(notes: Notes) -> str:
    """How the request was read. Empty if there was none."""
    described = notes.understood.request.describe()
    return f"Understood as: {described}" if described else ""


def remarks(notes: Notes, found: int) -> list[str]:
    """Sentences on what was passed over, why a list of `found` songs is short, and which services were missed."""
    understood, said = notes.understood, []
    if understood.ignored:
        said.append("That request names nothing to go by. Try a mood, a genre, a decade or “like” and an artist.")
    if understood.unknown:
        said.append(f"Nothing was found for {listed([quoted(name) for name in understood.unknown])}.")
    if not found and (notes.down or notes.slow) and notes.shortfall in AN_OUTAGE_EXPLAINS:
        said.append("No songs.")  # the request is not to blame
    elif notes.shortfall and not (found and notes.shortfall is Shortfall.NO_TASTE):
        said.append(
            f"{'Only ' + counted(found, 'song') if found else 'No songs'}: {_why_short(notes, notes.shortfall)}"
        )
    elif notes.shortfall:
        said.append("These are this server's most played, as there are no plays or likes to go by yet.")
    if notes.down:
        rest = "these come from the other services and this server" if found else "try again in a minute"
        said.append(f"{listed(sorted(notes.down))} could not be reached, so {rest}.")
    if slow := sorted(notes.slow - notes.down):
        said.append(f"{listed(slow)} did not answer in time. Asking again may give better picks.")
    if notes.offline and (understood.request.has_topic or notes.shortfall):
        said.append("This Auxcord is set to look nothing up, so it draws only on what is known here.")
    return said


def nothing_found(notes: Notes, method: Method = Method.RANKER) -> UserError:
    """The error to show in place of an empty list."""
    if method is not Method.RANKER:
        return UserError("That method has too little to go on yet. Leave the method out, or import a history.")
    read = [f"{line}." for line in [understood_as(notes)] if line]
    sentences = " ".join([*read, *remarks(replace(notes, shortfall=notes.shortfall or Shortfall.EXHAUSTED), 0)])
    return UserError(sentences, None if notes.understood.request.has_topic else BRING_HISTORY)


def once_loved(found: Rediscovery, zone: ZoneInfo) -> str:
    first, last = (f"{moment.astimezone(zone):%b %Y}" for moment in (found.past.first_at, found.past.last_at))
    period = f"in {last}" if first == last else f"from {first} to {last}"
    return f"{counted(found.past.plays, 'play')} {period}, and none since"


def release_kind(release: Release) -> str:
    return "EP" if release.kind == "ep" else release.kind.capitalize()


def releases_checked(found: Releases) -> str:
    if found.checked < found.artists:
        return f"From Deezer, for {found.checked} of {found.artists} artists. Asking again checks more."
    return f"From Deezer, for {counted(found.artists, 'artist')}."


def _why_short(notes: Notes, shortfall: Shortfall) -> str:
    request, group = notes.understood.request, notes.mode is Mode.GROUP
    match shortfall:
        case Shortfall.NO_TASTE:
            return "there is too little to go on yet. Play or like a few songs, or ask for a mood, genre or artist."
        case Shortfall.NO_MATCH if request.own_songs and not request.artists:
            return "no artist of that name is known. Check the spelling, or give a Spotify link to them."
        case Shortfall.NO_MATCH | Shortfall.FEW_SIMILAR if request.own_songs:
            return "little of theirs was found for that. “like” and their name brings other artists too."
        case Shortfall.NO_MATCH if request.wanted.genres and request.wanted.words:
            return f"little was found for that style. {quoted(request.wanted.genres[0])} alone would bring more."
        case Shortfall.NO_MATCH if request.may_be_name:
            return "little was found for that. If it is a song, add its artist. Or try a mood, a genre or a decade."
        case Shortfall.NO_MATCH:
            return "little was found for that. Try a mood, a genre, a decade or “like” and an artist."
        case Shortfall.FEW_SIMILAR if request.has_topic:
            return "little else is known to be like that. Another song or artist to start from would bring more."
        case Shortfall.FEW_SIMILAR:
            return f"little else is known to be like {'what this group plays' if group else 'your music'}."
        case Shortfall.CONDITIONS:
            return "little meets all of that. Leaving out a condition would bring more."
        case Shortfall.EXHAUSTED:
            return "the others that fit were already played or suggested, are blocked, or would repeat an artist."


def _only_song(understood: Interpretation) -> bool:
    request = understood.request
    return len(understood.seeds) == len(request.songs) == 1 and not (request.wanted or request.artists)
