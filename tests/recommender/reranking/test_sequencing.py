import random
from collections import Counter
from itertools import pairwise

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from recommender import Recommender
from recommender.reranking.sequencing import order_for_flow


def corpus_of(count, **columns):
    songs = {"song": range(1, count + 1), "artist": [f"Band {n}" for n in range(count)], "title": ["Tune"] * count}
    return Recommender.fit(pl.DataFrame(songs | columns)).corpus


ENERGIES = corpus_of(20, energy=random.Random(0).choices([None, 0.1, 0.3, 0.6, 0.9], k=20))


@given(st.lists(st.sampled_from("aaabbcd"), max_size=30))
def test_an_artist_follows_themselves_only_when_that_cannot_be_helped(artists):
    order = order_for_flow(ENERGIES, range(len(artists)), artists)  # some of these songs are unknown
    assert sorted(order) == list(range(len(artists)))
    most = max(Counter(artists).values(), default=0)
    assert sum(artists[a] == artists[b] for a, b in pairwise(order)) == max(0, 2 * most - len(artists) - 1)


def test_a_fair_list_flows_without_letting_one_taste_go_first():
    corpus, artists = corpus_of(30, genres=[[f"genre {n % 5}"] for n in range(30)]), [str(n) for n in range(30)]
    assert len({place % 5 for place in order_for_flow(corpus, range(1, 31), artists)[:10]}) == 2
    order = order_for_flow(corpus, range(1, 31), artists, fair=True)
    assert [place // 10 for place in order] == [place // 10 for place in range(30)]
    assert sum(a % 5 == b % 5 for a, b in pairwise(order)) >= 15


def test_energy_changes_by_small_steps():
    energy = [0.0, *random.Random(1).sample([n / 20 for n in range(1, 20)], 19)]
    order = order_for_flow(corpus_of(20, energy=energy), range(1, 21), [str(n) for n in range(20)])
    assert [energy[place] for place in order] == sorted(energy)


def test_without_audio_features_genres_stay_together():
    genres = ["folk", "punk", "jazz"] * 4
    order = order_for_flow(
        corpus_of(12, genres=[[genre] for genre in genres]), range(1, 13), [str(n) for n in range(12)]
    )
    assert sum(genres[a] != genres[b] for a, b in pairwise(order)) == 2


def test_with_no_description_songs_heard_together_stay_together():
    songs = pl.DataFrame({"song": range(12), "artist": [f"Band {n}" for n in range(12)], "title": ["Tune"] * 12})
    rows = [(list_, place, 2 * place + list_ % 2) for list_ in range(8) for place in range(6)]
    model = Recommender.fit(songs, playlists=pl.DataFrame(rows, ["playlist", "position", "song"], orient="row"))
    order = order_for_flow(model.corpus, range(12), songs["artist"].to_list())
    assert sum(a % 2 != b % 2 for a, b in pairwise(order)) == 1
