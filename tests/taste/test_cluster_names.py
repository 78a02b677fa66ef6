from types import SimpleNamespace

from bot.taste.cluster_names import cluster_names


def cluster(genre=None, sounds=(), artists=(), remainder=False):
    return SimpleNamespace(genre=genre, sounds=sounds, artists=list(artists), remainder=remainder)


def test_a_name_does_not_repeat_its_genre():
    clusters = [cluster(genre, ("upbeat", "danceable")) for genre in ("dance pop", "uk house")]
    assert cluster_names(clusters) == ["Upbeat dance pop", "Upbeat, danceable UK house"]


def test_a_cluster_with_no_true_name_or_a_taken_one_goes_by_its_artists():
    clusters = [cluster("r&b"), cluster("r&b", artists="AB"), cluster(artists="CDE"), cluster(remainder=True)]
    assert cluster_names(clusters) == ["R&B", "A and B", "C, D and more", "Everything else"]
