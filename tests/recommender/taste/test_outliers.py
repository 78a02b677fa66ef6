import numpy as np
import polars as pl
import pytest

from recommender import OutlierMethod, Recommender
from recommender.taste.clustering import cluster
from recommender.taste.prototypes import scale_and_reduce


def dance_songs(**odd):
    """Thirty alike songs by five bands. The given values replace those of song 7."""
    rng = np.random.default_rng(0)
    songs = pl.DataFrame(
        {
            "song": range(30),
            "artist": [f"Band {n % 5}" for n in range(30)],
            "title": [f"Tune {n}" for n in range(30)],
            "genres": [["dance pop"], ["acid house"]] * 15,
            "year": rng.integers(2015, 2020, 30),
            "tempo": rng.normal(125, 4, 30),
            "energy": rng.normal(0.8, 0.04, 30),
            "acousticness": rng.uniform(0, 0.1, 30),
        }
    )
    return songs.with_columns(
        pl.when(pl.col("song") == 7).then(pl.lit(value)).otherwise(name).alias(name) for name, value in odd.items()
    )


@pytest.mark.parametrize("method", list(OutlierMethod))
def test_a_ballad_among_dance_songs_stands_out_with_true_reasons(method):
    songs = dance_songs(tempo=62, acousticness=0.95, genres=["vocal jazz"], artist="Rua")
    first, *rest = Recommender.fit(songs).standouts([*range(30), 7, 7], method=method)
    assert (first.song, first.percentile, len(rest)) == (7, 100, 29)
    assert {(trait.feature, trait.high) for trait in first.traits} == {("tempo", False), ("acousticness", True)}
    assert (first.only_genre, first.only_of_artist, first.apart) == ("vocal jazz", True, False)
    assert not any(standout.explained for standout in rest)


def test_a_genre_is_not_the_only_one_of_its_kind_beside_its_relatives():
    standouts = Recommender.fit(dance_songs(genres=["indie pop"])).standouts(range(30))
    assert not any(standout.only_genre for standout in standouts)


@pytest.mark.parametrize("method", list(OutlierMethod))
def test_a_failed_analysis_is_bad_data_and_no_outlier(method):
    standouts = Recommender.fit(dance_songs(tempo=0, energy=0)).standouts(range(30), method=method)
    assert [standout.song for standout in standouts if standout.broken] == [7] == [standouts[-1].song]
    assert standouts[-1].traits == ()
    assert standouts[-1].percentile < 90


@pytest.mark.parametrize("saved", [False, True], ids=["a new list", "a list that the model knows"])
def test_company_finds_a_stranger_without_any_features(saved):
    rng = np.random.default_rng(0)
    songs = pl.DataFrame({"song": range(120), "artist": [f"Band {n}" for n in range(120)], "title": "Tune"})
    mixed = [*range(20), 100]
    lists = [40 * (number % 3) + rng.permutation(40)[:12] for number in range(150)] + [mixed] * saved
    rows = [(number, position, int(song)) for number, own in enumerate(lists) for position, song in enumerate(own)]
    model = Recommender.fit(songs, playlists=pl.DataFrame(rows, ["playlist", "position", "song"], orient="row"))
    first, *rest = model.standouts(mixed)
    assert (first.song, first.apart) == (100, True)
    assert not any(standout.apart for standout in rest)


@pytest.mark.parametrize("method", list(OutlierMethod))
@pytest.mark.parametrize("songs", [[], [3], [3, 3], [3, 999], list(range(30)), list(range(900, 920))])
@pytest.mark.parametrize("columns", [["song", "artist", "title"], pl.all()], ids=["bare", "described"])
def test_any_list_gets_a_finite_score_for_each_song(method, songs, columns):
    model = Recommender.fit(dance_songs(tempo=None, genres=None, year=None).select(columns))
    scores = model.oddness(songs, method=method)
    assert len(scores) == len(songs) and np.isfinite(scores).all()
    assert model.oddness(songs[::-1], method=method)[::-1].tolist() == scores.tolist()
    assert len(model.standouts(songs, method=method)) == len(set(songs))


def test_the_published_clustering_of_the_2010s_hits(real_data):
    path = next(folder / "top10s.csv" for folder in (real_data, real_data.parent) if (folder / "top10s.csv").exists())
    hits = pl.read_csv(path, encoding="cp1252")
    numbers = scale_and_reduce(
        hits["bpm", "nrgy", "dnce", "dB", "live", "val", "dur", "acous", "spch", "pop"].to_numpy()
    )
    categories = hits.select(pl.col("artist", "top genre", "year", "title").rank("dense")).to_numpy()
    assert cluster(numbers, 7, categories[:, :3], restarts=10).costs.sum() == pytest.approx(172, rel=0.03)
    assert cluster(numbers, 7, categories, restarts=10).costs.sum() == pytest.approx(227, rel=0.03)


def test_a_view_knows_further_songs_and_leaves_the_model_alone():
    model = Recommender.fit(dance_songs())
    blanks = dance_songs().select("song", "artist", "title", tempo=None, genres=None)
    guest = pl.DataFrame({"song": [-1], "artist": "Rua", "title": "Slow", "tempo": 60.0, "genres": [["jazz"]]})
    first = model.knowing(pl.concat([blanks, guest], how="vertical_relaxed")).standouts(range(-1, 30))[0]
    assert (first.song, first.traits[0].feature, first.only_genre) == (-1, "tempo", "jazz")
    assert model.corpus.catalog.rows([-1]).tolist() == [-1]


def test_a_minority_taste_in_a_long_history_is_no_outlier():
    rng, number = np.random.default_rng(0), np.arange(600)
    quiet = number < 70
    songs = pl.DataFrame({"song": number, "artist": [f"Band {n // 10}" for n in number], "title": "Tune"}).with_columns(
        instrumentalness=0.9 * quiet + rng.uniform(0, 0.05, 600),
        liveness=np.where(number == 200, 0.7, 0.1),
        tempo=np.where(number == 300, 190, rng.normal(110, 8, 600)),
    )
    standouts = Recommender.fit(songs).standouts(number, member=1)
    assert standouts[0].song == 300
    assert {trait.feature for standout in standouts for trait in standout.traits} == {"tempo"}


def test_a_files_failed_analysis_is_bad_data_even_for_a_song_with_a_known_tempo():
    view = Recommender.fit(dance_songs()).knowing(dance_songs(tempo=None, energy=0))
    assert [standout.song for standout in view.standouts(range(30)) if standout.broken] == [7]
