"""The tags to read where few playlists' titles say what a request does."""

from recommender.names.keys import words
from recommender.request import Request
from recommender.request.parser import Terms, read_terms
from recommender.request.places import ORIGINS, styles_of
from recommender.request.vocabulary import FILLER, FORMS, STYLELESS, names_of
from recommender.request.years import take_years
from recommender.world.knowledge import Kind, Lookup

LONGEST_TAG = 3  # words


def genre_tag(genre: str) -> Lookup:
    return _any_of(*names_of(genre))


def style_tag(request: Request) -> Lookup:
    """The request's style, as a tag. A country's is in English: "rap français" is "french hip hop"."""
    wanted, typed = request.wanted, _style(request)
    plain = [word for word in typed if not FILLER.issuperset(words(word))]
    as_typed = " ".join(typed if wanted.genres else plain)
    if not (place := place_of(wanted)):
        return _any_of(as_typed, as_typed.removesuffix("s"), *([] if " " in as_typed else [f"{as_typed} music"]))
    if not wanted.genres:
        return _any_of(*styles_of(place))
    in_english = f"{place} {wanted.genres[0]}"
    return _any_of(in_english) if plain == typed else _any_of(as_typed, in_english)


def bare_tag(request: Request) -> Lookup | None:
    """The style alone, for when nothing has it all: "surf" for "surf rock", and "anime" for "anime openings"."""
    wanted = request.wanted
    style = " ".join(word for word in wanted.words if word not in FORMS and word not in STYLELESS)
    has_more = bool(wanted.genres) or not FORMS.isdisjoint(wanted.words)
    return (
        _any_of(style, f"{style} music")
        if style and has_more and may_be_tag(request) and not place_of(wanted)
        else None
    )


def may_be_tag(request: Request) -> bool:
    return bool(place_of(request.wanted)) or len(_style(request)) <= LONGEST_TAG


def place_of(wanted: Terms) -> str | None:
    """The country that it names, if its other words name no style and it has at most one genre."""
    styles = [word for word in wanted.words if word not in STYLELESS]
    return ORIGINS.get(styles[0]) if len(styles) == 1 and len(wanted.genres) <= 1 else None


def tag_name(tag: Lookup) -> str:
    return tag.title.partition(", ")[0]


def _style(request: Request) -> list[str]:
    """Its words without years, and without the filler around a genre, as in "play some delta blues"."""
    typed = take_years(request.text)[1].replace(",", " ").split()
    if request.wanted.genres:
        said = read_terms(" ".join(typed))
        while typed and read_terms(" ".join(typed[1:])) == said:
            typed.pop(0)
        while typed and read_terms(" ".join(typed[:-1])) == said:
            typed.pop()
    return typed


def _any_of(*names: str) -> Lookup:
    """People tag freely, so each name is also tried without its accents, and with hyphens."""
    spellings = (spelling for name in names for spelling in (name, " ".join(words(name)), "-".join(words(name))))
    return Lookup.of_text(Kind.GENRE_SONGS, ", ".join(dict.fromkeys(spellings)))
