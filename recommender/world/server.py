"""Candidates from the server's own listening. Only songs with a real tie to the member or the request pass."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from recommender.arrays import isin, top_indices
from recommender.explain.highlights import Highlights
from recommender.names import song_key
from recommender.options import Method
from recommender.picks import Highlight, Pick, Reason, Why
from recommender.query import Query, Task
from recommender.request.parser import read_terms
from recommender.retrieval.ties import tied
from recommender.sparse import SparseVector
from recommender.world.candidates import Candidate, place_weight, to_weights
from recommender.world.conditions import Descriptions
from recommender.world.context import Context
from recommender.world.question import Mode
from recommender.world.taste import Taste
from recommender.world.titles import key_terms, narrowing_words, title_match

Recommend = Callable[[Query, int], list[Pick]]

ARTIST_SONGS = 5  # the best-known songs that stand for a seed artist
CLOSE_TITLE = 0.5


def from_picks(context: Context, picks: Iterable[Pick]) -> list[Candidate]:
    """The picks that may be offered, weighted by their place, since methods' scores have no common scale."""
    picks = list(picks)
    rows = context.corpus.catalog.rows(pick.song for pick in picks).tolist()
    return _candidates(context, ((row, place_weight(at), picks[at].reason) for at, row in enumerate(rows)))


def tied_picks(context: Context, query: Query, picks: Sequence[Pick], anchors: SparseVector) -> list[Candidate]:
    """Those of the picks that the member has played or that are tied to the anchors."""
    if (method := context.options.method) is not Method.RANKER:  # it was asked for by name, so only its filling goes
        return from_picks(context, (p for p in picks if method is Method.POPULAR or p.reason.kind is not Why.POPULAR))
    rows = context.corpus.catalog.rows(pick.song for pick in picks)
    keep = tied(context.corpus, rows, anchors) | (query.personal & ~query.unheard(rows))
    return from_picks(context, (pick for pick, kept in zip(picks, keep.tolist(), strict=True) if kept))


def like_seeds(context: Context, recommend: Recommend) -> list[list[Candidate]]:
    """For each of the request's songs and artists that the audience knows, the songs that go with it."""
    request, catalog = context.request, context.corpus.catalog
    rankings = []
    for artist, title in (*request.songs, *((artist, None) for artist in request.artists)):
        by_artist = context.songs_by(artist)
        key = None if title is None else song_key(artist, title)
        exact = [row for row in by_artist.tolist() if catalog.keys[row] == key][:1]
        if rows := exact or by_artist[:ARTIST_SONGS].tolist():
            options = replace(context.options, seed_song=int(catalog.ids[rows[0]]) if exact else None)
            query = replace(context.tastes[0].query, options=options, task=Task.PLAYLIST, songs=tuple(rows))
            picks = [] if exact else [_by_artist(context, row, artist) for row in rows]
            picks += [_true_of_seed(pick, artist) for pick in recommend(query, context.size // 2)]
            rankings.append(tied_picks(context, query, picks, SparseVector.accumulate(np.array(rows))))
    return rankings


def meeting_conditions(context: Context, taste: Taste) -> list[Candidate]:
    """Songs known to have the wanted genres, years and moods: the member's own first, then their artists', then any."""
    corpus, catalog, wanted = context.corpus, context.corpus.catalog, context.request.wanted
    rows = np.flatnonzero(context.conditions.verified(Descriptions.of_rows(catalog, np.arange(len(catalog)))))
    rows = rows[taste.query.audience.can_see(rows)]
    own = taste.kept
    by_artist = SparseVector.accumulate(catalog.artist.take(own.rows), own.values).at(catalog.artist.take(rows))
    scores = np.log(own.at(rows) + 0.3) + 0.5 * np.log1p(by_artist) + 0.5 * np.log1p(corpus.popularity_score(rows))
    if context.question.only_new:
        scores[isin(rows, context.eligibility.known)] = -np.inf
    best = top_indices(scores, 2 * context.size)
    best = best[np.isfinite(scores[best])]
    own_reasons = map(Highlights(taste.query, rows[best]).reason, range(len(best)))
    matches = Reason(Why.MATCHES, genre=wanted.genres[0] if len(wanted.genres) == 1 else None)
    reasons = (own if own and own.highlight is not Highlight.FIRST_PLAYED else matches for own in own_reasons)
    return _candidates(context, zip(rows[best].tolist(), to_weights(scores[best]).tolist(), reasons, strict=True))


def on_named_playlists(context: Context) -> list[Candidate]:
    """The songs of the member's own playlists, and the server's public ones, whose titles match the request."""
    found, owners = [], [] if context.question.mode is Mode.GROUP else context.members
    wanted, narrowing = context.request.wanted, narrowing_words(context.request)
    for playlist in context.corpus.playlists:
        if not playlist.title or playlist.owner not in (None, *owners):
            continue
        title = read_terms(playlist.title)
        if (match := title_match(wanted, title)) >= CLOSE_TITLE and narrowing <= key_terms(title):
            reason = Reason(Why.PLAYLISTS if playlist.owner is None else Why.SAVED, count=1, playlist=playlist.title)
            found += [(row, match, reason) for row in playlist.songs[: context.size].tolist()]
    return _candidates(context, found)


def saved_songs(context: Context, taste: Taste) -> list[Candidate]:
    """The member's liked and saved songs, by weight."""
    catalog = context.corpus.catalog
    saved = SparseVector(taste.saved, taste.kept.at(taste.saved)).top(context.size)
    reasons = (Reason(Why.SAVED, song) for song in catalog.ids[saved.rows].tolist())
    return _candidates(context, zip(saved.rows.tolist(), saved.values.tolist(), reasons, strict=True))


def begun(context: Context) -> list[Candidate]:
    """The songs that open a group's mix, unless they have been rested or blocked since.

    Some came from the world, so the audience's listening cannot vouch for them. The caller does.
    """
    catalog = context.corpus.catalog
    rows = catalog.known(dict.fromkeys(context.question.begun))
    rows = rows[Query(context.corpus, replace(context.options, audience=None)).allowed(rows)]
    return [_candidate(catalog.keys[row], row, 0, Reason(Why.MATCHES)) for row in rows.tolist()]


def _by_artist(context: Context, row: int, artist: str) -> Pick:
    return Pick(int(context.corpus.catalog.ids[row]), 0, Reason(Why.TOP_SONG, artist=artist))


def _true_of_seed(pick: Pick, artist: str) -> Pick:
    """ARTIST would say that the member plays the artist, where it is only the seed's."""
    return pick._replace(reason=Reason(Why.TOP_SONG, artist=artist)) if pick.reason.kind is Why.ARTIST else pick


def _candidate(key: str, row: int, weight: float, reason: Reason) -> Candidate:
    return Candidate(key, key.partition("|")[0], weight, reason, row=row)


def _candidates(context: Context, scored: Iterable[tuple[int, float, Reason]]) -> list[Candidate]:
    keys = context.corpus.catalog.keys
    return [
        _candidate(keys[row], row, weight, reason)
        for row, weight, reason in scored
        if context.eligibility.allows_row(row)
    ]
