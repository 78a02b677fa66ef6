"""Names for taste clusters. They are made here, not by a front, because playlists take them too."""

from collections.abc import Sequence

from recommender import TasteCluster, Trait

# For each feature: its word when low, the value that it must be under, and the same for high.
# Being slower than the rest of a punk collection does not make a cluster slow.
ADJECTIVES: dict[str, tuple[str | None, float, str | None, float]] = {
    "energy": ("calm", 0.45, "energetic", 0.7),
    "loudness": ("quiet", -11, "loud", -6),
    "tempo": ("slow", 100, "fast", 135),
    "valence": ("moody", 0.36, "upbeat", 0.6),
    "acousticness": (None, 0, "acoustic", 0.5),
    "danceability": (None, 0, "danceable", 0.68),
    "instrumentalness": (None, 0, "instrumental", 0.5),
    "speechiness": (None, 0, "wordy", 0.18),
    "liveness": (None, 0, "live-sounding", 0.5),
}
SPOKEN_ORDER = [word for low, _, high, _ in ADJECTIVES.values() for word in (low, high)]
ALIKE = {"quiet": "calm", "loud": "energetic"}


def cluster_names(clusters: Sequence[TasteCluster]) -> list[str]:
    """A different name for each, such as "Calm, acoustic jazz"."""
    names: list[str] = []
    for number, cluster in enumerate(clusters, 1):
        choices = _choices(cluster)
        names.append(next((name for name in choices if name not in names), f"{choices[0]} {number}"))
    return names


def _choices(cluster: TasteCluster) -> list[str]:
    words = [word for trait in cluster.traits if (word := _adjective(trait))]
    strongest = [word for word in words if ALIKE.get(word) not in words][:2]
    sound = sorted(strongest, key=SPOKEN_ORDER.index)
    by_sound = [_described(kind, sound) for kind in cluster.genres or ["songs"] * bool(sound)]
    by_artist = [f"Around {artist}" for artist in cluster.artists]
    return [name[0].upper() + name[1:] for name in [*by_sound, *by_artist, "Other songs"]]


def _described(kind: str, sound: list[str]) -> str:
    """Without saying a thing twice, as "danceable dance pop" would."""
    return f"{', '.join(word for word in sound if word.removesuffix('able') not in kind)} {kind}".strip()


def _adjective(trait: Trait) -> str | None:
    if trait.feature not in ADJECTIVES:
        return None
    low, under, high, over = ADJECTIVES[trait.feature]
    if trait.high:
        return high if trait.value >= over else None
    return low if trait.value <= under else None
