import numpy as np
import pytest

from recommender.ranking.listwise import Batch, fit_network


@pytest.fixture(scope="module")
def trained():
    """The right candidate has the highest product of two features, which no fixed weights could express."""
    rng = np.random.default_rng(0)
    features = rng.standard_normal((1200, 8, 3), np.float32)
    right = (features[..., 0] * features[..., 1]).argmax(1)
    examples = Batch(features[:1000], np.eye(8, dtype="f4")[right[:1000]], np.zeros((1000, 8), "f4"))
    network = fit_network(examples, (32, 16), 20, rng)
    return network, features[1000:].reshape(-1, 3), right[1000:]


def test_learns_an_interaction(trained):
    network, features, right = trained
    assert (network.scores(features).reshape(-1, 8).argmax(1) == right).mean() > 0.75


def test_input_gradients_match_small_steps(trained):
    network, features, _ = trained
    steps = np.stack(
        [(network.scores(features + 1e-5 * axis) - network.scores(features + 0 * axis)) / 1e-5 for axis in np.eye(3)], 1
    )
    assert np.median(abs(network.input_gradients(features) - steps)) < 1e-3
