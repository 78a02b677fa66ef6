"""What speaks for a song that a member has not heard: features for its score, and the reason to give."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.picks import Reason, Why
from recommender.world.candidates import Candidate, Votes, to_weights
from recommender.world.context import Context
from recommender.world.knowledge import Kind, Lookup, Track, World
from recommender.world.popularity import log_odds, stated_popularity
from recommender.world.related_artists import RelatedArtists
from recommender.world.taste import OwnArtist, OwnSong, Taste

UNHEARD_PER_ARTIST = 12  # deeper songs are candidates only when they are similar to the member's
SONGS_PER_NEW_ARTIST = 8
CLOSE = 5  # the places in a list of similar songs that are worth naming as a reason
LAST_RESORT = 0.02  # the weight of songs that only lists of similar songs speak for


class Songs(NamedTuple):
    """Candidates of one sort, with a value of each feature for each."""

    tracks: list[Track]
    features: dict[str, Floats]


class Evidence:
    """The votes of the member's songs for similar songs, and of their artists for related artists."""

    def __init__(self, context: Context, taste: Taste, artists: Sequence[OwnArtist]) -> None:
        self._context, self._taste = context, taste
        self.related = RelatedArtists(context.world, taste)
        self._similar, self._similar_lately, self._artist_similar = Votes(), Votes(), Votes()
        self._tracks: dict[str, Track] = {}
        self._close_to: dict[str, OwnSong] = {}
        self._similar_to: dict[str, list[OwnSong]] = {}
        self._popularities: dict[str, float] = {}
        tops = ((artist, own_tracks(context.world, Lookup(Kind.TOP_SONGS, artist.key))) for artist in artists)
        self._own_tops = [(artist, top) for artist, top in tops if top]

    def add_similar(self, song: OwnSong, tracks: tuple[Track, ...]) -> None:
        known = self._taste.known
        for place, track in enumerate(tracks):
            if (key := track.key) in known:
                continue
            closeness = 20 / (20 + place)
            self._similar_lately[key] += song.novelty * closeness
            if track.artist_key != song.artist_key:
                self._similar[key] += song.weight * closeness
                self._artist_similar[track.artist_key] += song.weight * closeness
                self._similar_to.setdefault(key, []).append(song)
                self._tracks[key] = track
                if place < CLOSE:
                    self._close_to.setdefault(key, song)

    def by_own_artists(self) -> Songs:
        tracks, rows = [], []
        for artist, top in self._own_tops:
            unheard = [place for place, track in enumerate(top) if track.key not in self._taste.known]
            for before, place in enumerate(unheard):
                if before < UNHEARD_PER_ARTIST or top[place].key in self._similar_lately:
                    deeper = len(top) - place
                    heard = deeper - (len(unheard) - before)
                    tracks.append(top[place])
                    rows.append((artist.finds, artist.recent, artist.days, artist.keep_rate, place, heard, deeper))
        finds, recent, days, keep_rate, places, deeper_heard, deeper_songs = np.array(rows, float).reshape(-1, 7).T
        features = self._song_features(tracks, places) | {
            "finds": np.log(finds + 0.3),
            "recent": np.log(recent + 0.3),
            "days": np.log(days + 7),
            "keep_rate": keep_rate,
            "deeper_heard": np.log((deeper_heard + 0.3) / (deeper_songs + 3)),
            "similar_lately": self._similar_lately.log((track.key for track in tracks), 0.2),
        }
        return Songs(tracks, features)

    def by_new_artists(self, tops: Sequence[Lookup]) -> Songs:
        world = self._context.world
        placed = [pair for top in tops for pair in enumerate(own_tracks(world, top)[:SONGS_PER_NEW_ARTIST])]
        tracks, places = [track for _, track in placed], np.array([place for place, _ in placed], float)
        artists = [track.artist_key for track in tracks]
        features = self._song_features(tracks, places) | self.new_artist_features(artists)
        return Songs(tracks, features | self.related.played_features(artists))

    def new_artist_features(self, artists: list[str]) -> dict[str, Floats]:
        return self.related.vote_features(artists) | {"artist_similar": self._artist_similar.log(artists, 2)}

    def similar_heard(self, tracks: Sequence[Track], checks: int) -> Floats:
        """The log of the share of each song's similar songs that the member knows, counting rare ones for more.

        An unchecked song gets the lower quartile.
        """
        shares, rarity = np.full(len(tracks), np.nan), self._taste.rarity
        for place, track in enumerate(tracks[:checks]):
            if similar := self._context.world.tracks(Lookup(Kind.SIMILAR_SONGS, track.key)):
                shares[place] = sum(rarity.get(other.key, 0) for other in similar) / (len(similar) + 5)
        usual = np.nanquantile(shares, 0.25) if np.isfinite(shares).any() else 0
        logs: Floats = np.log(np.nan_to_num(shares, nan=usual) + 0.03)
        return logs

    def last_resorts(self, taken: set[str]) -> list[Candidate]:
        """Songs similar to several of the member's, or closely to one, for when artists' lists are missing."""
        keys = [key for key, songs in self._similar_to.items() if len(songs) > 1 or key in self._close_to]
        tracks = [self._tracks[key] for key in keys if key not in taken]
        weights = to_weights(self._similar.log((track.key for track in tracks), 0.5))
        wanted = max(self._context.size - len(taken), 0)
        best = self._context.shortlist(tracks, weights, wanted) if wanted else ()
        return [self.candidate(tracks[place], LAST_RESORT * float(weights[place])) for place in best]

    def candidate(self, track: Track, weight: float) -> Candidate:
        own = self._taste.artists.get(track.artist_key)
        if track.artist_key in self.related.new:
            reason = self.related.reason(track.artist_key)
        elif track.key in self._close_to or not own:
            reason = Reason(Why.SIMILAR, (self._close_to.get(track.key) or self._similar_to[track.key][0]).song)
        elif own.kept_songs:
            reason = Reason(Why.ARTIST, count=own.kept_songs, artist=own.name)
        else:
            reason = Reason(Why.SAVED, own.song)
        return Candidate(track.key, track.artist_key, weight, reason, track)

    def _song_features(self, tracks: Sequence[Track], places: Floats) -> dict[str, Floats]:
        """`places` are in the list of the artist's best-known songs."""
        artists = [track.artist_key for track in tracks]
        artist_popularity = np.array([self._artist_popularity(artist) for artist in artists], float)
        return self.related.unplayed_features(artists) | {
            "popularity": log_odds(stated_popularity(tracks)),
            "artist_popularity": artist_popularity,
            "excess_popularity": np.maximum(artist_popularity - self._usual_popularity, 0),
            "place": np.log1p(places),
            "similar": self._similar.log((track.key for track in tracks), 0.5),
        }

    @cached_property
    def _usual_popularity(self) -> float:
        """Of the member's own artists. Scores fall above it, so that world-famous hits do not crowd out a niche."""
        if not self._own_tops:
            return np.inf
        popularities = [self._artist_popularity(artist.key) for artist, _ in self._own_tops]
        return float(np.average(popularities, weights=[artist.share for artist, _ in self._own_tops]))

    def _artist_popularity(self, artist: str) -> float:
        """The log of the summed odds of the artist's best-known songs."""
        if artist not in self._popularities:
            top = own_tracks(self._context.world, Lookup(Kind.TOP_SONGS, artist))
            self._popularities[artist] = float(np.log(np.exp(log_odds(stated_popularity(top))).sum() + 0.5))
        return self._popularities[artist]


def own_tracks(world: World, top: Lookup) -> list[Track]:
    """An artist's best-known songs, without those on which they are only a guest."""
    return [track for track in world.tracks(top) if track.artist_key == top.key]
