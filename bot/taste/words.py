"""Why songs stand out, and what a taste is made of."""

import math

from bot.taste.clustering import Cluster, Taste
from bot.taste.unique import Unique
from bot.words import counted, listed, minutes
from recommender import Standout, Trait

# For each feature: the comparative when low and when high, and the gap from the typical value that counts as far.
COMPARATIVES = {
    "tempo": ("slower", "faster", 40),
    "energy": ("calmer", "more intense", 0.4),
    "loudness": ("quieter", "louder", 8),
    "valence": ("gloomier", "more cheerful", 0.45),
    "acousticness": ("less acoustic", "more acoustic", 0.6),
    "danceability": ("less danceable", "more danceable", 0.35),
    "instrumentalness": ("more vocal", "more instrumental", 0.6),
    "speechiness": ("less wordy", "wordier", 0.3),
    "liveness": ("more studio-sounding", "more live-sounding", 0.6),
    "year": ("older", "newer", 25),
    "duration_ms": ("shorter", "longer", 150_000),
}
BAD_DATA_NAMED = 3
NOTHING_STANDS_OUT = (
    "Nothing stands out: these songs are much alike, or too little is known of them yet. "
    "Audio features, genres and more listening all sharpen this."
)
NOTHING_ALONE = "None: someone else here has played each of your favourites."


def percentile(standout: Standout) -> str:
    """How many of the other songs it is beyond. Rounded down, so that none is beyond 100%."""
    if standout.percentile >= 100:
        return "all"
    steps = 10 if standout.percentile >= 99 else 1
    return f"{math.floor(standout.percentile * steps) / steps:g}%"


def why_unique(standout: Standout) -> str:
    """Such as "the only jazz here; far slower (62 bpm) and more acoustic than the rest"."""
    reasons = []
    if standout.only_genre:
        reasons.append(f"the only {standout.only_genre} here")
    if standout.traits:
        first = standout.traits[0]
        far = "far " * (abs(first.value - first.typical) >= COMPARATIVES[first.feature][2])
        reasons.append(f"{far}{listed([_comparative(trait) for trait in standout.traits])} than the rest")
    if standout.apart:
        reasons.append("seldom heard with the others")
    if standout.only_of_artist and len(reasons) < 2:
        reasons.append("the only song by its artist")
    return "; ".join(reasons) or "far from the centre of its cluster"


def _comparative(trait: Trait) -> str:
    figures = {
        "tempo": f" ({trait.value:.0f} bpm)",
        "year": f" ({trait.value:.0f})",
        "duration_ms": f" ({minutes(int(trait.value))})",
    }
    low, high, _ = COMPARATIVES[trait.feature]
    return (high if trait.high else low) + figures.get(trait.feature, "")


def bad_data(found: Unique) -> str:
    names = [f"“{song.title}” by {song.artist}" for song in found.bad_data[:BAD_DATA_NAMED]]
    if others := len(found.bad_data) - len(names):
        names.append(counted(others, "other song"))
    return f"Left out as bad data, for impossible audio features such as 0 bpm: {listed(names)}."


def share(cluster: Cluster) -> str:
    return f"{cluster.share:.0%}" if cluster.share >= 0.01 else "<1%"


def basis(taste: Taste) -> str:
    """What the map was made from, and what would improve it."""
    how = "how they sound" if taste.map.basis == "sound" else "artist, genre and what gets played together"
    sentences = [f"Your {len(taste.map.songs) + taste.map.left_out:,} most played songs, grouped by {how}."]
    if taste.map.left_out:
        sentences.append(f"The map leaves out {taste.map.left_out:,} whose sound is unknown.")
    if taste.thin:
        sentences.append("It will sharpen as you play more, or import a history.")
    return " ".join(sentences)


def taste_alt_text(taste: Taste) -> str:
    parts = [f"{each.number}, {each.name}, {share(each)}" for each in taste.clusters]
    words = f"A map of {counted(len(taste.map.songs), 'song')} in {counted(len(parts), 'cluster')}: {'; '.join(parts)}."
    outliers = listed([song.title_by_artist for song, _ in taste.outliers])
    return f"{words} Marked as outliers: {outliers}." if outliers else words


def compared(found: Unique) -> str:
    among = f"Among {found.compared:,} {'most played' if found.from_listening else 'different'} songs."
    return among + " Beyond is the share of them that stand out less." * bool(found.standouts)


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]
