"""Why songs stand out, and what a taste is made of."""

from collections.abc import Sequence

from bot.recommend.words import remarks
from bot.taste.cluster_names import genre_name
from bot.taste.clustering import Cluster, NamedTaste
from bot.taste.mixes import DailyMix
from bot.taste.unique import Unique, UniqueEntry
from bot.words import counted, listed, minutes
from recommender import Apart, Mainstream, Standout, Trait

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
NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
BASES = {
    "genre": "genre, related artists, sound and what gets played together",
    "sound": "how they sound",
    "listening": "what gets played together, since few of their genres are known",
}
NO_MIX = "Every song of that cluster is resting or marked Not for me."
MIX_CHANGES = "Your own songs of this kind, with new ones like them. It changes at midnight."
ALONE = "Favourites that nobody else here plays"
BAD_DATA_NAMED = 3
NOTHING_STANDS_OUT = (
    "Nothing stands out: these songs are much alike, or too little is known of them yet. "
    "Audio features, genres and more listening all sharpen this."
)
NOTHING_ALONE = "None: someone else here has played each of your favourites."


def why_unique(entry: UniqueEntry, *, theirs: bool) -> str:
    """What sets the entry apart from the member's own listening (`theirs`), or from a server's or a list."""
    contrast, where = entry.contrast, " among the most played" if entry.among_top else " here"
    if contrast is None:
        return _why_stands_out(entry.standout, where)
    count, genre, plays = len(contrast.songs), genre_name(contrast.genre or ""), counted(contrast.plays, "play")
    your, here = ("your", "") if theirs else ("the", where)
    match contrast.kind:
        case Apart.GENRE if count == 1:
            why = f"{your} only {genre}{here}"
        case Apart.GENRE if all(song.artist == entry.song.artist for song in entry.others):
            return f"{your} only {genre} artist{here}: {_number(count)} songs, {plays}"
        case Apart.GENRE:
            return f"one of only {_number(count)} {genre} songs {here.strip() or 'you play'}, with {plays} between them"
        case Apart.EPISODE if count == 1:
            return f"{plays}, all in {contrast.month:%B %Y}"
        case Apart.EPISODE:
            what = f"{genre} songs" if genre else f"songs by {entry.song.artist}"
            return f"{_number(count)} {what}: {plays}, all in {contrast.month:%B %Y}"
        case Apart.YEAR:
            year = contrast.traits[0]
            side = "earlier" if year.high else "later"
            why = f"from {year.value:.0f}, when most of the rest is from {year.typical:.0f} or {side}"
        case Apart.SOUND:
            why = _unlike_the_rest(contrast.traits)
        case Apart.OBSCURE:
            why = "little known anywhere"
        case Apart.REPEAT:
            return f"you play it on repeat: {_some_of(contrast.times, contrast.plays)} came straight after itself"
        case Apart.OPENER:
            return f"you start with it: {_some_of(contrast.times, contrast.plays)} opened a listening session"
        case Apart.QUIET_HOURS:
            return f"{_some_of(contrast.times, contrast.plays)} came at hours when you seldom listen"
        case Apart.ONLY_OF_ARTIST:
            why = f"{your} only song by this artist{here}"
        case Apart.SELDOM_TOGETHER:
            why = "seldom heard with the rest"
    return f"{why} · {plays}"


def _some_of(some: int, plays: int) -> str:
    return f"{'all' if some == plays else f'{some:,}'} of its {plays:,} plays"


def _number(count: int) -> str:
    return NUMBERS[count - 2] if 2 <= count < 2 + len(NUMBERS) else f"{count:,}"


def _why_stands_out(standout: Standout, where: str) -> str:
    """Such as "the only jazz here; far slower (62 bpm) and more acoustic than the rest"."""
    reasons = []
    if standout.only_genre:
        reasons.append(f"the only {standout.only_genre}{where}")
    if standout.traits:
        reasons.append(_unlike_the_rest(standout.traits))
    if standout.apart:
        reasons.append("seldom heard with the others")
    if standout.only_of_artist and len(reasons) < 2:
        reasons.append(f"the only song by its artist{where}")
    return "; ".join(reasons) or "far from the centre of its cluster"


def _unlike_the_rest(traits: Sequence[Trait]) -> str:
    far = "far " * (abs(traits[0].value - traits[0].typical) >= COMPARATIVES[traits[0].feature][2])
    return f"{far}{listed([_comparative(trait) for trait in traits])} than the rest"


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


def basis(taste: NamedTaste) -> str:
    """What the map was made from, and what would improve it."""
    sentences = [f"Your {len(taste.map.songs):,} most played songs, grouped by {BASES[taste.map.basis]}."]
    if taste.thin:
        sentences.append("It will sharpen as you play more, or import a history.")
    return " ".join(sentences)


def mix_title(mix: DailyMix) -> str:
    return f"Daily mix: {mix.cluster.name}"


def mix_remarks(mix: DailyMix) -> list[str]:
    """Why the mix has no new songs, and which services were missed."""
    none_new = not any(each.pick.new for each in mix.suggestions)
    missed = remarks(mix.notes, len(mix.suggestions)) if mix.notes and (none_new or not mix.notes.offline) else []
    return ["No new songs like these were found."] * none_new + missed


def taste_alt_text(taste: NamedTaste) -> str:
    parts = [f"{each.number}, {each.name}, {share(each)}" for each in taste.clusters]
    words = f"A map of {counted(len(taste.map.songs), 'song')} in {counted(len(parts), 'cluster')}: {'; '.join(parts)}."
    outliers = listed([entry.song.title_by_artist for entry in taste.outliers])
    return f"{words} Marked as outliers: {outliers}." if outliers else words


def compared(found: Unique) -> str:
    return f"Among {found.compared:,} {'different' if found.of == 'list' else 'most played'} songs."


def how_mainstream(found: Mainstream) -> str:
    if found.basis == "audience":
        others = "the other listener" if found.others == 1 else "a typical listener"
        return (
            f"{found.value:.0%} of your recent plays are by artists that someone else here plays too. "
            f"For {others} here it is {found.typical:.0%}."
        )
    above = found.others - found.below
    how, count = ("more", found.below) if found.below > above else ("less", above)
    if found.others == 1:
        whom = "the other listener"
    else:
        whom = f"{'all' if count == found.others else f'{count:,} of'} the {found.others:,} other listeners"
    return f"By how popular your songs are worldwide, you are {how} mainstream than {whom} here."


def about(cluster: Cluster) -> str:
    songs = counted(len(cluster.songs), "song")
    return f"{songs}, led by {listed(cluster.artists)}" if cluster.artists else songs


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]
