from types import SimpleNamespace

from bot.taste.cluster_names import cluster_names


def test_a_name_does_not_repeat_its_genre():
    traits = [SimpleNamespace(feature=feature, high=True, value=0.9) for feature in ("valence", "danceability")]
    clusters = [SimpleNamespace(traits=traits, genres=[genre], artists=[]) for genre in ("dance pop", "house")]
    assert cluster_names(clusters) == ["Upbeat dance pop", "Upbeat, danceable house"]
