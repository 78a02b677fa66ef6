"""The genres, moods and filler words that a request may hold."""

from functools import lru_cache
from math import inf

from recommender.names.keys import lowered, words
from recommender.request.places import ORIGINS


def _listed(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


# A genre takes in every tag that holds its name, so "rock" needs no entry for "indie rock". These are the rest.
SUBGENRES = {
    "rock": _listed("grunge, britpop, shoegaze, punk, emo, new wave, rockabilly, psychedelia"),
    "hip hop": _listed("rap, trap, drill, grime, boom bap, phonk"),
    "electronic": _listed(
        "electronica, electro, edm, house, techno, trance, dubstep, drum and bass, idm, downtempo, trip hop, synthwave,"
        "indietronica, breakbeat, uk garage, big beat, brostep"
    ),
    "edm": _listed("house, trance, dubstep, brostep, big room, electro, future bass, hardstyle, drum and bass"),
    "metal": _listed("metalcore, deathcore, djent, grindcore, thrash, doom"),
    "punk": _listed("emo, post hardcore, melodic hardcore"),
    "pop": _listed("electropop, synthpop, europop, hyperpop, mandopop, cantopop, boy band"),
    "indie": _listed("indietronica, dream pop, bedroom pop, chamber pop, shoegaze, alternative rock, modern rock"),
    "alternative": _listed("indie, grunge, modern rock, britpop, shoegaze, new wave, post punk, emo"),
    "alternative rock": _listed("indie rock, grunge, modern rock, britpop, alternative metal, pop punk"),
    "classic rock": _listed("album rock, hard rock, blues rock, psychedelic rock, progressive rock, southern rock"),
    "r&b": _listed("rhythm and blues, neo soul, new jack swing, urban contemporary, quiet storm"),
    "soul": _listed("motown, quiet storm"),
    "jazz": _listed("bebop, bop, swing, big band, bossa nova"),
    "classical": _listed("baroque, opera, orchestral, romantic era, early music, chamber music"),
    "country": _listed("bluegrass, americana, honky tonk, red dirt"),
    "folk": _listed("americana, singer-songwriter, bluegrass, stomp and holler"),
    "latin": _listed("latino, reggaeton, salsa, bachata, cumbia, merengue, banda, norteno, regional mexican"),
    "reggae": _listed("dub, dancehall, rocksteady, ska"),
    "christian": _listed("ccm, worship, gospel"),
    "worship": _listed("ccm, christian"),
    "soundtrack": _listed("score, movie tunes, video game music, show tunes, hollywood"),
    "lo-fi": _listed("chillhop, jazzhop"),
    "children's music": _listed("nursery, lullaby, preschool"),
    "video game music": _listed("chiptune"),
}
_OTHER_GENRES = _listed(
    """acid jazz, afrobeat, afrobeats, amapiano, ambient, americana, art pop, art rock, bachata, baroque, bebop,
    bedroom pop, black metal, bluegrass, blues, blues rock, boom bap, bossa nova, britpop, chanson, chillwave, city pop,
    cumbia, dance pop, dancehall, death metal, deep house, disco, doom metal, downtempo, dream pop, drill,
    drum and bass, dub, dubstep, easy listening, electropop, emo, eurodance, fado, flamenco, folk rock, funk,
    garage rock, glam metal, glam rock, gospel, gothic rock, grime, grunge, hard rock, hardcore, hardstyle, house,
    hyperpop, idm, indie folk, indie pop, indie rock, industrial, j-pop, j-rock, k-pop, krautrock, math rock, metalcore,
    motown, mpb, neo soul, new age, new wave, nu metal, opera, phonk, pop punk, pop rock, post-hardcore, post-punk,
    post-rock, power metal, progressive metal, progressive rock, psychedelic rock, reggaeton, rock and roll, rockabilly,
    salsa, samba, shoegaze, singer-songwriter, ska, smooth jazz, soft rock, southern rock, stoner rock, synthpop,
    synthwave, tango, techno, thrash metal, trance, trap, trip hop, uk garage, vaporwave, psytrance, darkwave,
    melodic death metal, technical death metal, liquid funk, electro swing, sea shanty, lullaby, a cappella"""
)
GENRES = (*SUBGENRES, *_OTHER_GENRES)

# Each mood's ranges of audio features.
MOODS: dict[str, dict[str, tuple[float, float]]] = {
    "calm": {"energy": (0, 0.5)},
    "peaceful": {"energy": (0, 0.3)},
    "energetic": {"energy": (0.7, 1)},
    "upbeat": {"energy": (0.55, 1), "valence": (0.45, 1)},
    "happy": {"valence": (0.5, 1)},
    "sad": {"valence": (0, 0.45), "energy": (0, 0.7)},
    "dark": {"valence": (0, 0.4)},
    "angry": {"energy": (0.75, 1), "valence": (0, 0.6)},
    "fast": {"tempo": (125, inf), "energy": (0.55, 1)},
    "slow": {"energy": (0, 0.6)},  # measured tempos of slow songs are often double the real one
    "danceable": {"danceability": (0.6, 1)},
    "acoustic": {"acousticness": (0.5, 1)},
    "instrumental": {"instrumentalness": (0.5, 1)},
}
# Even the ballads of these genres measure as loud, so a song's energy counts as this much less for them.
LOUD_GENRES = ("rock", "metal", "punk", "edm", "alternative")
LOUD_ALLOWANCE = 0.1
OCCASIONS = _listed("chill, workout, study, party, sleep, road trip, running, dinner, focus, summer, rainy day")
IMPLIED_MOODS = {
    **dict.fromkeys(_listed("study, reading"), ("calm", "instrumental")),
    **dict.fromkeys(_listed("sleep, meditation"), ("peaceful",)),
    **dict.fromkeys(_listed("workout, running"), ("energetic",)),
    **dict.fromkeys(_listed("chill, dinner, coffee, yoga, rainy day"), ("calm",)),
    "slow dance": ("slow",),
}
# The sound that picks an occasion's songs from a genre. It is only used where few playlists are named after both.
SUITED_MOODS = {
    **IMPLIED_MOODS,
    **dict.fromkeys(_listed("study, reading"), ("calm",)),
    **dict.fromkeys(_listed("party, feel good"), ("upbeat",)),
    "breakup": ("sad",),
    "hype": ("energetic",),
    **dict.fromkeys(_listed("dance, club"), ("danceable",)),
}
# The sound that tells what people mean by a genre from its namesake: "lo-fi" is also home-made indie rock.
GENRE_MOODS = {"lo-fi": ("instrumental",)}
ACTIVITIES = frozenset((*OCCASIONS, *IMPLIED_MOODS)).union(
    _listed("""driving, cleaning, cooking, work, shower, gaming, beach, wedding, birthday, breakup, hype,
        throwback, club, house party""")
)
TIMES = frozenset(_listed("morning, afternoon, evening, night, day, weekend, monday, friday, saturday, sunday"))
# Words that say when or why music is played, or how good it is, and so name no style.
STYLELESS = ACTIVITIES.union(
    TIMES,
    _listed(
        """love, dance, feel good, fun, mood, family, ride, new, spring, autumn, fall, winter, january, february, march,
        april, may, june, july, august, september, october, november, december"""
    ),
)
# Other words with which a title promises a mood or a style. The first two are also searched for.
HINTS = {
    "calm": _listed("ballads, chill, acoustic, peaceful, sleep, soft rock"),
    "peaceful": _listed("sleep, calm, meditation, ambient"),
    "slow": _listed("love, calm, slow jams, slow dance"),
    "energetic": _listed("workout, party, hype, running, fast, upbeat, angry"),
    "angry": _listed("rage, metal, hard rock, punk"),
    "fast": _listed("running, workout, energetic"),
    "upbeat": _listed("happy, party, feel good"),
    "happy": _listed("feel good, upbeat"),
    "sad": _listed("breakup, ballads"),
    "danceable": _listed("dance, party"),
    "instrumental": _listed("piano, beats, ambient, classical, lo-fi"),
    "old school": _listed("classic, old, oldies, throwback"),
}
QUIET_OCCASIONS = frozenset(_listed("study, reading, sleep, meditation"))  # any song with their moods suits them

_SYNONYMS = {
    "hip hop": "rap, hiphop, rappers",
    "r&b": "rnb, r n b",
    "electronic": "electronica, electro",
    "metal": "heavy metal",
    "funk": "funky",
    "jazz": "jazzy",
    "blues": "bluesy",
    "folk": "folky, folksy",
    "alternative": "alt",
    "alternative rock": "alt rock",
    "progressive rock": "prog, prog rock",
    "drum and bass": "dnb, drum n bass, d&b",
    "rock and roll": "rock n roll",
    "k-pop": "kpop",
    "j-pop": "jpop",
    "lo-fi": "lofi, lo-fi hip hop, lofi hip hop, lo-fi beats, lofi beats, chillhop",
    "synthpop": "synth pop",
    "trip hop": "triphop",
    "latin": "latino",
    "doom metal": "doom",
    "glam metal": "hair metal, hair bands",
    "psytrance": "psychedelic trance, psy trance, goa trance",
    "psychedelic rock": "psych rock",
    "gothic rock": "goth rock, goth",
    "melodic death metal": "melodeath",
    "technical death metal": "tech death",
    "liquid funk": "liquid dnb, liquid drum and bass",
    "darkwave": "dark wave",
    "a cappella": "acapella, acappella, a capella",
    "mpb": "musica popular brasileira",
    "electro swing": "electroswing",
    "show tunes": "musicals, showtunes, broadway, musical theatre, musical theater",
    "lullaby": "lullabies",
    "sea shanty": "shanty, sea shanties, shanties",
    "children's music": "kids, children, childrens, toddlers",
    "video game music": "video game, video games, vgm, video game soundtrack, video game soundtracks",
    "soundtrack": "soundtracks, film music, film scores",
    "calm": "calmer, calming, quiet, quieter, mellow, soft, softer, gentle, relax, relaxed, relaxing",
    "peaceful": "soothing, tranquil",
    "energetic": "high energy, lively, livelier, loud, louder, intense",
    "happy": "happier, cheerful, joyful, cheer up, cheering up, cheer me up",
    "sad": "sadder, melancholy, melancholic, depressing",
    "dark": "darker, gloomy",
    "angry": "angrier, aggressive",
    "fast": "faster, uptempo",
    "slow": "ballads, ballad, slower",
    "danceable": "dancey, dancy",
    "instrumental": "instrumentals",
    "study": "focus, studying, homework, revision, concentrate, concentration, coding, code, programming",
    "chill": "chillout, chill out, chilled, chilling, chillin, chillen",
    "sleep": "bedtime, sleeping, sleepy, asleep, fall asleep, falling asleep, bed time, nap, naptime",
    "meditation": "meditate, meditating",
    "workout": "gym, exercise, workouts, work out, working out, lifting, fitness",
    "running": "run, jog, jogging",
    "driving": "car, drive, car ride, car rides, cruising",
    "party": "pregame, pregaming, parties, partying",
    "hype": "pump up, turn up, turnup, pumped",
    "dance": "dancing",
    "feel good": "good vibes, feelgood, feeling good, good mood",
    "throwback": "tbt, throwbacks, throw back, throw backs, blast from the past, flashback, nostalgia, nostalgic",
    "summer": "summertime",
    "autumn": "autumnal",
    "january": "jan",
    "february": "feb",
    "august": "aug",
    "september": "sep, sept",
    "october": "oct",
    "november": "nov",
    "december": "dec",
    "slow jams": "slow jamz, slow jam",
    "slow dance": "first dance, slow dancing, first dances, slow dances",
    "dinner": "dinner party",
    "coffee": "coffee shop, coffeehouse, coffee house",
    "christmas": "xmas",
    "rainy day": "rain, rainy, rainy days",
    "female vocals": "women, female, female vocalist, female vocalists, female singers, female voices, female artists",
    "road trip": "roadtrip, road trips",
    "breakup": "heartbreak, break up, broken heart, heartbroken, heartache, breakups",
    "old school": "oldschool, old skool",
    "cleaning": "cleaning the house, clean the house, housework, chores",
}
# Phrases in which a genre or a mood is only part of a name.
_IDIOMS = _listed(
    """house party, the house, beach house, full house, cross country, soul mate, rock climbing, pop culture,
    happy hour, happy birthday, daft punk, linkin park, kid rock, panic at the disco"""
)
# Filler that shows a text to be asking for music, and not naming a song.
ASKING = frozenset(
    words(
        """some something anything play please for while during song songs music track tracks playlist listen listening
        recommend recommendations recs suggest suggestions
        musica musique musik muzyka canciones chansons lieder algo etwas musicas canzoni piosenki muzik музыка песни"""
    )
)
FILLER = ASKING.union(
    words(
        """a an the any me my i im want need give to of from in on at and or with by about that is it more very really
        too bit only just kind sort para pour zum de en puro pura для что нибудь"""
    )
)
# Words that say what sort of thing is wanted from a style, and so are no part of its tag.
FORMS = frozenset(
    words(
        """hits classics anthems essentials bangers tunes jams vibes mix best top good greatest bands groups artists
        singers openings opening endings themes theme intros ost osts"""
    )
)
# Words beside an artist's name that ask for their own songs, as in "play some Queen" or "Queen's greatest hits".
OWN_SONGS = frozenset(words("songs song tracks music hits best greatest top all play some only just canciones"))
# Words after "by" that describe artists and name none, as in "songs by French artists".
PERFORMERS = frozenset(
    words("artist artists bands groups singer singers vocalist vocalists rappers composers musicians women")
)
# Words beside an artist's name that ask for music like theirs, as in "Fleetwood Mac vibes".
LIKENESS = frozenset(words("vibes vibe radio style type mix inspired esque ish"))


def _split(name: str) -> tuple[str, ...]:
    return tuple(words(lowered(name)))


_TERMS = {_split(name): name for name in (*GENRES, *MOODS, *_IDIOMS, *_SYNONYMS)} | {
    _split(synonym): name for name, synonyms in _SYNONYMS.items() for synonym in _listed(synonyms)
}
_LONGEST_TERM = max(map(len, _TERMS))
KNOWN_WORDS = tuple(dict.fromkeys(word for name in (*_TERMS, *map(_split, sorted(STYLELESS))) for word in name))


def terms(text: str) -> list[str]:
    """The text's words less filler, with each genre and mood as one term under its usual name."""
    rest, found = _split(text), []
    while rest:
        size = next((size for size in range(_LONGEST_TERM, 1, -1) if rest[:size] in _TERMS), 1)
        found.append(_TERMS.get(rest[:size], rest[0]))
        rest = rest[size:]
    return [term for term in found if term and term not in FILLER]


def clash(mood: str, other: str) -> bool:
    """Whether no song can have both sounds."""
    shared = ((span, MOODS[other][feature]) for feature, span in MOODS[mood].items() if feature in MOODS[other])
    return any(min(one[1], two[1]) <= max(one[0], two[0]) for one, two in shared)


def names_of(term: str) -> tuple[str, ...]:
    """The term, and then its synonyms."""
    return (term, *_listed(_SYNONYMS[term])) if term in _SYNONYMS else (term,)


def other_name(term: str) -> str:
    """The term's commonest synonym, a place's English name, or else the term with singular and plural swapped."""
    if term in ORIGINS:
        return ORIGINS[term]
    if term in _SYNONYMS:
        return names_of(term)[1]
    if term in GENRES or not term.isalpha():
        return term
    return term[:-1] if term.endswith("s") else f"{term}s"


@lru_cache(maxsize=1 << 14)
def is_within(tag: str, genre: str) -> bool:
    """Whether a tag from a service or a file is the genre or one of its subgenres."""
    padded = f" {' '.join(_split(tag))} "
    return any(name in padded for name in _padded_names(genre))


@lru_cache(maxsize=1 << 10)
def _padded_names(genre: str) -> list[str]:
    names = (*names_of(genre), *SUBGENRES.get(genre, ()))
    return [f" {' '.join(_split(name))} " for name in names]


def suggestions(typed: str, n: int = 25) -> list[str]:
    """Ways to finish a request: its last word completed to a mood, an occasion, a decade or a genre."""
    decades = ("60s", "70s", "80s", "90s", "2000s", "2010s")
    known = (*OCCASIONS[:5], *list(MOODS)[:5], *GENRES[:10], *decades, *OCCASIONS, *MOODS, *GENRES, "rap")
    starts = [0, *(place + 1 for place, character in enumerate(typed) if character == " ")]
    found = (typed[:start] + name for start in starts for name in known if name.startswith(typed[start:].lower()))
    return list(dict.fromkeys(found))[:n]
