"""Names for taste clusters. They are made here, not by a front, because playlists take them too."""

from collections.abc import Sequence

from recommender import TasteCluster

REMAINDER = "Everything else"
CAPITALS = {"edm": "EDM", "idm": "IDM", "r&b": "R&B", "uk": "UK", "us": "US", "mpb": "MPB", "atl": "Atlanta"}


def cluster_names(clusters: Sequence[TasteCluster]) -> list[str]:
    """A different name for each: by what is true of it, such as "Calm, acoustic jazz", or else by its artists."""
    names: list[str] = []
    for number, cluster in enumerate(clusters, 1):
        choices = _choices(cluster)
        names.append(next((name for name in choices if name not in names), f"{choices[0]} {number}"))
    return names


def genre_name(genre: str) -> str:
    return " ".join(CAPITALS.get(word, word) for word in genre.split())


def _choices(cluster: TasteCluster) -> list[str]:
    names, kind = [], cluster.genre or "songs"
    if cluster.genre or cluster.sounds:
        sounds = [word for word in cluster.sounds if word.removesuffix("able") not in kind]  # no "danceable dance pop"
        name = f"{', '.join(sounds)} {genre_name(kind)}".strip()
        names.append(name[0].upper() + name[1:])
    if cluster.remainder:
        names.append(REMAINDER)
    leading = cluster.artists
    return [
        *names,
        f"{leading[0]}, {leading[1]} and more" if len(leading) > 2 else " and ".join(leading) or "Other songs",
    ]
