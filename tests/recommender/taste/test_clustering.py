import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score

from recommender.taste.clustering import cluster, principal_components


@pytest.mark.parametrize("k", [2, 3, 5])
def test_finds_planted_clusters_and_their_number(k):
    truth = np.arange(200) % k
    points = 8 * np.eye(6)[truth] + np.random.default_rng(0).standard_normal((200, 6))
    found = cluster(points)
    assert adjusted_rand_score(truth, found.labels) == 1
    assert found.silhouettes[k] == pytest.approx(silhouette_score(points, found.labels))
    assert found.totals[k] == pytest.approx(((points - found.centres[found.labels]) ** 2).sum())


def test_an_unlike_category_costs_gamma_and_an_unknown_one_nothing():
    numbers, categories = np.array([[0.0], [2], [0], [2]]), np.array([[5], [5], [9], [0]])
    assert cluster(numbers, 1, categories).costs.tolist() == [1, 1, 1.5, 1]


def test_categories_alone_can_part_the_points():
    truth = np.arange(40) % 2
    assert adjusted_rand_score(truth, cluster(np.zeros((40, 0)), 2, truth[:, None] + 1).labels) == 1


def test_there_are_no_more_clusters_than_distinct_points():
    assert cluster(np.ones((50, 3))).k == cluster(np.ones((1, 3)), 4).k == 1
    with pytest.raises(ValueError, match="at least 1"):
        cluster(np.ones((5, 3)), 0)


def test_the_choice_can_be_held_above_the_elbow():
    points = 8 * np.eye(2)[np.arange(200) % 2] + np.random.default_rng(0).standard_normal((200, 2))
    assert cluster(points, min_k=5).k in {5, 6}
    assert cluster(np.ones((50, 3)), min_k=5).k == 1


def test_principal_components_are_those_of_scikit_learn():
    points = np.random.default_rng(0).standard_normal((50, 4)) * [1, 5, 2, 9] + 3
    np.testing.assert_allclose(principal_components(points, 3), PCA(3).fit_transform(points), atol=1e-8)
    assert not principal_components(points, 6)[:, 4:].any()
