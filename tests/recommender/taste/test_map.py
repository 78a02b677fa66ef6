from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from recommender import Artist, Options, Recommender, World
from recommender.sparse import SparseVector
from recommender.taste.genres import genres_of
from recommender.taste.naming import Namer
from recommender.taste.space import TasteSpace

START = datetime(2026, 1, 5, tzinfo=UTC)
SIDE = np.arange(60) // 30
NAMES = pl.DataFrame({"song": range(60), "artist": [f"Band {n // 10}" for n in range(60)], "title": "Tune"})


def plays(days):
    """Two days in three are spent on the first thirty songs, and the third on the others."""
    rng = np.random.default_rng(0)
    rows = [
        (1, 30 * (day % 3 == 2) + int(song), START + timedelta(days=day, minutes=3 * step))
        for day in range(days)
        for step, song in enumerate(rng.permutation(30)[:20])
    ]
    return pl.DataFrame(rows, ["member", "song", "ended_at"], orient="row")


def described():
    noise = np.random.default_rng(0).normal(0, 0.02, (4, 60))
    return NAMES.with_columns(
        genres=pl.Series([["techno"]] * 30 + [["folk"]] * 30),
        tempo=140 - 60 * SIDE + 100 * noise[0],
        acousticness=0.1 + 0.8 * SIDE + noise[1],
        danceability=0.6 + noise[2],
        valence=0.5 + noise[3],
    )


def test_clusters_by_sound_are_described_and_drawn_apart():
    model = Recommender.fit(described().drop("genres"), plays=plays(30))
    taste = model.member_taste(1)
    loud, quiet = taste.clusters
    assert (taste.basis, set(loud.songs), loud.share) == ("sound", set(range(30)), pytest.approx(2 / 3))
    assert (quiet.genre, quiet.sounds, set(quiet.artists)) == (
        None,
        ("slow", "acoustic"),
        {"Band 3", "Band 4", "Band 5"},
    )
    assert {(trait.feature, trait.high) for trait in quiet.traits} == {("tempo", False), ("acousticness", True)}
    nearest = np.linalg.norm(taste.points[:, None] - taste.points, axis=2).argsort(1)[:, 1]
    assert (taste.labels[nearest] == taste.labels).mean() > 0.95
    assert taste.ks[np.nanargmax(taste.silhouettes)] == taste.k == 2
    assert taste.costs[0] > 5 * taste.costs[1]
    assert model.member_taste(1).points.tolist() == taste.points.tolist()


def test_without_features_listening_parts_the_songs():
    taste = Recommender.fit(NAMES, plays=plays(30)).taste_map(range(60), k=2)
    assert taste.basis == "listening"
    assert sorted(sorted(group.songs) for group in taste.clusters) == [list(range(30)), list(range(30, 60))]
    assert all(group.traits == () for group in taste.clusters)


def shuffled(tags):
    """Five songs by each of some artists, who have these tags. Each day mixes them all, so listening says nothing."""
    songs = pl.DataFrame(
        [(5 * a + n, f"Artist {a}", f"Tune {n}", own) for a, own in enumerate(tags) for n in range(5)],
        {"song": pl.Int64, "artist": pl.String, "title": pl.String, "genres": pl.List(pl.String)},
        orient="row",
    )
    rng = np.random.default_rng(0)
    rows = [
        (1, int(song), START + timedelta(days=day, minutes=3 * step))
        for day in range(6)
        for step, song in enumerate(rng.permutation(songs.height))
    ]
    return songs, pl.DataFrame(rows, ["member", "song", "ended_at"], orient="row")


def artists_in(cluster):
    return {song // 5 for song in cluster.songs}


def test_music_played_together_is_parted_by_genre_and_named_by_it():
    tags = [["black metal", "metal"]] * 10 + [["polish hip hop", "rap"]] * 8 + [["folk", "singer-songwriter"]] * 6
    taste = Recommender.fit(*shuffled([*tags, ["bossa nova"]])).member_taste(1)
    assert taste.basis == "genre"
    assert [(each.genre, artists_in(each), each.remainder) for each in taste.clusters] == [
        ("black metal", set(range(10)), False),
        ("polish hip hop", set(range(10, 18)), False),
        ("folk", set(range(18, 24)), False),
        (None, {24}, True),
    ]


@pytest.mark.parametrize(("tagged", "genre"), [(8, "folk"), (7, None)])
def test_a_name_must_be_true_of_two_thirds_of_the_plays_and_of_every_artist_shown(tagged, genre):
    songs, heard = shuffled([["folk"]] * tagged + [None] * (12 - tagged))
    weights = np.r_[1.002, np.ones(58), 1.001] if genre is None else np.r_[1.3, np.ones(58), 1.15]
    (cluster,) = Recommender.fit(songs, heard).taste_map(range(60), weights.tolist(), k=1).clusters
    assert cluster.genre == genre and ("Artist 11" in cluster.artists) == (genre is None)


def test_a_stray_tag_does_not_count_against_an_artists_other_tags():
    songs, heard = shuffled([["hip hop", "trap", "rap", "dance pop"]] * 6 + [["pop"]] * 6)
    assert Recommender.fit(songs, heard).taste_map(range(60), k=1).clusters[0].genre is None


def test_one_tag_among_many_does_not_show_an_artist_under_its_family():
    stray = ["kiwi rock", "portland hip hop", "neo-psychedelic", "indie soul", "art pop"]
    songs, heard = shuffled([["hip hop"]] * 11 + [stray])
    (cluster,) = Recommender.fit(songs, heard).taste_map(range(60), np.r_[1.1, np.ones(58), 1.05].tolist(), 1).clusters
    assert cluster.genre == "hip hop" and "Artist 11" not in cluster.artists and 59 not in cluster.typical


def in_sessions(tags, *sessions):
    """The same songs. Each session is a range of artists, and is played on six days."""
    rng = np.random.default_rng(0)
    rows = [
        (1, int(song), START + timedelta(days=day, minutes=3 * step))
        for day, artists in enumerate(6 * sessions)
        for step, song in enumerate(rng.permutation([5 * artist + n for artist in artists for n in range(5)]))
    ]
    return shuffled(tags)[0], pl.DataFrame(rows, ["member", "song", "ended_at"], orient="row")


def test_the_clusters_of_tagged_artists_do_not_depend_on_what_is_played_together():
    rng = np.random.default_rng(0)
    tags = [rng.choice(["punk", "folk", "jazz", "house", "soul", "blues"], 2, False).tolist() for _ in range(30)]
    first, second = (
        Recommender.fit(*in_sessions(tags, *sessions)).member_taste(1)
        for sessions in ([range(15), range(15, 30)], [range(0, 30, 2), range(1, 30, 2)])
    )
    assert first.k > 2
    assert {(c.genre, *sorted(c.songs)) for c in first.clusters} == {
        (c.genre, *sorted(c.songs)) for c in second.clusters
    }


def test_the_points_do_not_depend_on_how_the_catalog_numbers_artists_and_tags():
    rng = np.random.default_rng(0)
    songs, heard = shuffled([[f"style {n}" for n in rng.choice(50, 3, False)] for _ in range(40)])
    corpora = (Recommender.fit(listed, heard).corpus for listed in (songs, songs.reverse()))
    first, second = (TasteSpace(one, one.catalog.known(range(200)), {}).genre_points for one in corpora)
    assert np.allclose(first, second, atol=1e-4)


def test_artists_without_genres_join_whom_they_are_played_with_or_form_their_own_cluster():
    tags = [["punk"]] * 10 + [None] * 2 + [["jazz"]] * 10 + [None] * 4
    taste = Recommender.fit(*in_sessions(tags, range(12), range(12, 22), range(22, 26))).member_taste(1)
    assert [(each.genre, artists_in(each)) for each in taste.clusters[:2]] == [
        ("punk", set(range(12))),
        ("jazz", set(range(12, 22))),
    ]
    assert sum(each.share for each in taste.clusters if each.remainder) <= 0.1


def test_a_large_remainder_gives_up_its_genres():
    songs, heard = shuffled([["punk"]] * 16 + [["jazz"]] * 3 + [["reggae"]])
    corpus = Recommender.fit(songs, heard).corpus
    rows = corpus.catalog.known(range(100))
    namer = Namer(corpus.catalog, SparseVector(rows, np.ones(100)), TasteSpace(corpus, rows, {}))
    assert namer.regroup(np.repeat([0, -1], [80, 20])).tolist() == [0] * 80 + [1] * 15 + [-1] * 5


@pytest.mark.parametrize(
    ("tag", "has", "lacks"),
    [
        ("pop rap", "hip hop", "pop"),
        ("baroque pop", "baroque pop", "classical"),
        ("post-grunge", "post-grunge", "grunge"),
        ("dream pop", "dream pop", "pop"),
        ("rock en espanol", "rock", "latin"),
        ("rap", "hip hop", "rap"),
    ],
)
def test_a_tag_belongs_to_its_last_genre(tag, has, lacks):
    assert has in genres_of(tag) and lacks not in genres_of(tag)


def test_related_artists_part_the_songs_where_nothing_else_does():
    model = Recommender.fit(*shuffled([None] * 24))
    lookups = model.taste_lookups(1)
    assert len(lookups) == 24 and not any(lookup.urgent for lookup in lookups)
    sides = {lookup: int(lookup.artist.split()[1]) % 2 for lookup in lookups}
    world = World({one: tuple(Artist.named(f"Artist {n}") for n in range(side, 24, 2)) for one, side in sides.items()})
    found = [artists_in(each) for each in model.member_taste(1, 2, world=world).clusters]
    assert sorted(found, key=min) == [set(range(0, 24, 2)), set(range(1, 24, 2))]
    assert set(range(0, 24, 2)) not in [artists_in(each) for each in model.member_taste(1, 2).clusters]


def test_blocked_artists_are_off_the_map():
    taste = Recommender.fit(NAMES, plays(9)).member_taste(1, options=Options(blocked_artists=frozenset(["band 0"])))
    assert taste.songs.min() == 10


def test_the_days_songs_hold_all_day_change_overnight_and_favour_what_is_kept():
    heard = plays(30).with_columns(skipped=pl.col("song") < 5)
    model, noon = Recommender.fit(NAMES, heard), START + timedelta(days=31, hours=12)

    def drawn(at):
        return [pick.song for pick in model.daily_songs(1, range(30), at, 10)]

    today = drawn(noon)
    model.update(plays=pl.DataFrame({"member": 1, "song": today, "ended_at": noon}))
    assert drawn(noon + timedelta(hours=9)) == today != drawn(noon + timedelta(days=1))
    assert len(set(today)) == 10 and set(today) <= set(range(5, 30))


@pytest.mark.parametrize("count", [0, 1, 2, 10])
def test_a_first_day_gives_each_song_its_own_place(count):
    taste = Recommender.fit(NAMES, plays=plays(1).head(count)).member_taste(1)
    assert np.isfinite(taste.points).all()
    assert len(np.unique(taste.points, axis=0)) == sum(len(group.songs) for group in taste.clusters) == count


def test_songs_by_nobody_are_not_one_artist():
    credits = [("Anonymous", "Traditional", "[unknown]")[n % 3] if n % 2 else f"Band {n // 4}" for n in range(60)]
    songs = described().with_columns(artist=pl.Series(credits), title=pl.format("Tune {}", "song"))
    techno, folk = Recommender.fit(songs, plays=plays(30)).member_taste(1).clusters
    assert (techno.genre, folk.genre) == ("techno", "folk")
    assert set(techno.songs) >= set(range(1, 28, 2)) and set(folk.songs) >= set(range(33, 60, 2))
    assert all(artist.startswith("Band") for artist in techno.artists + folk.artists)
