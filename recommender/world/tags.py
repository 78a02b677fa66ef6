"""The tags to read where few playlists' titles say what a request does."""

from recommender.names.keys import words
from recommender.request import Request
from recommender.request.parser import Terms
from recommender.request.places import ORIGINS, styles_of
from recommender.request.vocabulary import FILLER, names_of
from recommender.world.knowledge import Kind, Lookup

LONGEST_TAG = 3  # words


def genre_tag(genre: str) -> Lookup:
    return _any_of(*names_of(genre))


def style_tag(request: Request) -> Lookup:
    """The whole request as a tag. One for a country's genre is in English: "rap français" is "french hip hop"."""
    wanted, typed = request.wanted, request.text.split()
    plain = [word for word in typed if not FILLER.issuperset(words(word))]
    as_typed = " ".join(typed if wanted.genres else plain)
    if not is_from_somewhere(wanted):
        return _any_of(as_typed)
    place = ORIGINS[wanted.words[0]]
    if not wanted.genres:
        return _any_of(*styles_of(place))
    in_english = f"{place} {wanted.genres[0]}"
    return _any_of(in_english) if plain == typed else _any_of(as_typed, in_english)


def may_be_tag(request: Request) -> bool:
    return not request.wanted.years and (len(request.text.split()) <= LONGEST_TAG or is_from_somewhere(request.wanted))


def is_from_somewhere(wanted: Terms) -> bool:
    """Whether it names only a country and perhaps a genre."""
    return len(wanted.words) == 1 and wanted.words[0] in ORIGINS and len(wanted.genres) <= 1 and not wanted.moods


def tag_name(tag: Lookup) -> str:
    return tag.title.partition(", ")[0]


def _any_of(*names: str) -> Lookup:
    """People tag freely, so each name is also tried without its accents, and with hyphens."""
    spellings = (spelling for name in names for spelling in (name, " ".join(words(name)), "-".join(words(name))))
    return Lookup.of_text(Kind.GENRE_SONGS, ", ".join(dict.fromkeys(spellings)))
