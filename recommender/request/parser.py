"""Splits a request's text into what is wanted, what is not, and the names after "like"."""

import re
from typing import NamedTuple

from recommender.names.keys import lowered, words
from recommender.request.places import NATIVE_GENRES, ORIGINS, flags_as_words
from recommender.request.small_talk import CHAT, without_chat, without_phrases
from recommender.request.vocabulary import (
    ACTIVITIES,
    ASKING,
    GENRE_MOODS,
    GENRES,
    IMPLIED_MOODS,
    MOODS,
    OCCASIONS,
    SUITED_MOODS,
    clash,
    terms,
)
from recommender.request.years import Years, take_years

_NOT_IN_NAME = r"(?<!\blike\s)(?<!\bby\s)"
_CLAUSES = re.compile(r"[,;]|(?<!everything)(?<!nothing)\sbut\s|\s(?=(?:without|except)\s)", re.IGNORECASE)
LIKE = re.compile(
    r"""\b(?:(?:that\s)?sound(?:s|ing)?\s|stuff\s|bands\s|artists\s)?
    (?<!feel\s)(?<!feeling\s)(?<!would\s)(?<!['’]d\s)(?:like|similar\sto|(?<=thing\s)between)\s""",
    re.IGNORECASE | re.VERBOSE,
)
_DISLIKE = re.compile(
    r"""(?:^|[,.]\s|(?<!love)\sand\s|\sbut\s)(?:(?:i|i['’]?m|i\sam)\s)?(?:(?:so|really|getting|kinda)\s)*
    (?:(?<=\s)hate|do(?:n['’]?|\sno)t\s(?:like|want)|can['’]?t\sstand|(?:sick|tired|bored)\s(?:of|with)
      |none\sof(?:\s(?:that|the))?|not\s(?:really\s)?(?:into|feeling|in\sthe\smood\sfor|a\sfan\sof))\s""",
    re.IGNORECASE | re.VERBOSE,
)
_THEM = re.compile(r"(?:her|him|his|them|their)(?:\s(?:own|music|stuff))*\W*", re.IGNORECASE)
_I_LOVE = re.compile(
    r"""^(?:(?:if\s)?i\s(?:really\s)?love|if\si\slike|for\sfans\sof|my\sfav\w*\s(?:band|artist|singer|rapper)s?\s(?:is|are)
      |(?:i(?:['’]?m|['’]?ve|\sam|\shave)?\s)?(?:been\s)?(?:(?:really|so|a|big|huge)\s)*
       (?:(?<=\s)into|obsessed\swith|fan\sof|(?<=been\s)listening\sto(?:\sa\slot\sof)?)
    )\s(?!(?:you|u|it|my)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_FONDNESS = re.compile(rf"{_I_LOVE.pattern}|^i\s(?:really\s)?like\s", re.IGNORECASE | re.VERBOSE)
_NEGATION = re.compile(r"(?<!\bby\s)\b(?:no|not|nothing|without|except|minus)\s", re.IGNORECASE)  # not "by No Doubt"
_OTHER_NEGATION = re.compile(
    r"\b(?:sin|sem|sans|senza|ohne|bez|без|less|(?:is|are)n['’]?t|everything\sbut)\s(?=([^,;]+))", re.IGNORECASE
)
_LESS_AND_MORE = re.compile(r"(\bless\s[^,;]+?)\s(?:and\s)?(?=more\s)", re.IGNORECASE)
_NO_VOCALS = re.compile(r"\b(?:no|without)\s(?:vocals?|lyrics|words|singing)\b", re.IGNORECASE)
_WITH_VOCALS = re.compile(r"\bwith\s(?:vocals?|lyrics|singing)(?=$|[,;])", re.IGNORECASE)
_ANYTHING_BUT = re.compile(rf"\b(?:any|{_NOT_IN_NAME}every)thing\sbut\s", re.IGNORECASE)
_NOTHING_BUT = re.compile(rf"({_NOT_IN_NAME})?\bnothing\s(?:but|except)\s(?=([^,;]+))", re.IGNORECASE)
_I_LIKE = re.compile(r"\b(?:i|we)\s(?:\w+\s)?like\s$", re.IGNORECASE)
_AROUND_NAME = re.compile(r"^(?:(?:songs?|tracks?|music|anything)\s)?by\s|^more\s|\s(?:songs|tracks)$", re.IGNORECASE)
TRAILING_YEARS = re.compile(r"\s(?=(?:from|in|before|after|since)\s(?:the\s)?(?:\w+\s)?\d\d)", re.IGNORECASE)
_ALTERNATIVES = re.compile(rf"\s(?:n?or|and(?!\s(?:roll|bass)))\s|{_NEGATION.pattern}", re.IGNORECASE)
_KEYWORD = re.compile(rf"{_DISLIKE.pattern}|{_NEGATION.pattern}|\bbut\s|,", re.IGNORECASE | re.VERBOSE)
_PURPOSE = re.compile(r"\s(?:for|while|to(?=\s.+\sto$))\s", re.IGNORECASE)  # not "Born to Run"
_SEVERAL = re.compile(r",|\s(?:and|or|&|\+)\s", re.IGNORECASE)
_EITHER = re.compile(r"[/+|]|\s(?:or|&|and(?!\s(?:roll|bass)))\s", re.IGNORECASE)


class Terms(NamedTuple):
    """What a request wants, or what it leaves out."""

    genres: tuple[str, ...] = ()
    moods: tuple[str, ...] = ()
    years: tuple[Years, ...] = ()
    words: tuple[str, ...] = ()
    """The rest: single words where wanted, and whole names or phrases where left out."""

    def __bool__(self) -> bool:
        return any(self)


class Parsed(NamedTuple):
    text: str
    """The wanted part, as it was typed."""
    wanted: Terms
    unwanted: Terms
    like: str
    whole: str
    """All of the text, if words that were taken out may be part of a name, or it has names after "I love"."""


def parse(text: str) -> Parsed:
    whole = " ".join(flags_as_words(text).split())
    said, unwanted, names = _sorted_clauses(whole)
    asks = bool(names or unwanted) or _asks_for_music(" ".join(said))
    wanted = [_plain(clause, asks=asks) for clause in said]
    is_list = sum(not _is_vocabulary(clause) for clause in wanted) > 1  # its commas may set names apart
    typed = lowered(", ".join(filter(None, map(str.strip, wanted))) if is_list else " ".join(wanted))
    found, left_out = read_terms(typed), _read_unwanted(unwanted)
    if len(found.genres) == 2 and any(map(_is_one_style, wanted)):
        found = found._replace(genres=found.genres[1:], words=(*found.words, found.genres[0]))
    found = found._replace(words=tuple(word for word in found.words if not _is_home(word, found.genres)))
    if not names:
        implied = (mood for mood in _implied_moods(found) if mood not in left_out.moods)
        found = found._replace(moods=tuple(dict.fromkeys((*found.moods, *implied))))
    parsed = Parsed(typed if found else "", found, left_out, ", ".join(names), "")
    is_unsure = (loved(whole) if names else wanted != said) or _may_be_one_name(whole, parsed)
    return parsed._replace(whole=whole) if is_unsure else parsed


def _sorted_clauses(text: str) -> tuple[list[str], list[str], list[str]]:
    """The phrases that are wanted, those that are not, and the names after "like"."""
    text = _DISLIKE.sub(", no ", _I_LOVE.sub("like ", without_phrases(text)))
    text = _WITH_VOCALS.sub(", not instrumental", _NO_VOCALS.sub("instrumental", text))
    text = _OTHER_NEGATION.sub(_as_no, _LESS_AND_MORE.sub(r"\1, ", text))
    text = _NOTHING_BUT.sub(_as_only, _ANYTHING_BUT.sub("no ", text))
    wanted, unwanted, names = [], [], []
    in_names = False
    for clause in filter(None, map(str.strip, _CLAUSES.split(text))):
        like = LIKE.search(clause)
        if like and _NEGATION.fullmatch(clause[: like.start()]):  # "nothing like Drake"
            clause, like = f"no {clause[like.end() :]}", None
        if like and _is_vocabulary(clause[: like.start()]) and _is_vocabulary(clause[like.end() :]):  # "I like rock"
            clause, like = f"{clause[: like.start()]}{clause[like.end() :]}", None
        if like and _is_vocabulary(_plain(clause[: like.start()], asks=like[0].lower() != "like ")):
            wanted.append(clause[: like.start()])
            clause, in_names = clause[like.end() :], True
        elif _NEGATION.match(clause) or _is_vocabulary(_plain(clause)):
            in_names = False
        if in_names:
            name, *years = TRAILING_YEARS.split(clause, maxsplit=1)
            name, purpose = split_purpose(name)
            names.append(name)
            wanted += [*years, *purpose]
        else:
            before, *after = _NEGATION.split(clause, maxsplit=1)
            wanted.append(before)
            unwanted += _ALTERNATIVES.split(after[0]) if after else []
    if names and any(map(_THEM.fullmatch, unwanted)):  # "like Ivo but not her"
        unwanted = [phrase for phrase in unwanted if not _THEM.fullmatch(phrase)]
        unwanted += _SEVERAL.split(",".join(names))
    return wanted, unwanted, names


def loved(text: str) -> str:
    """What follows an opening such as "I love", which may be a name or a style. Empty if there is no such opening."""
    text = without_phrases(text)
    opening = _FONDNESS.match(text)
    return text[opening.end() :] if opening else ""


def read_terms(text: str) -> Terms:
    """Sort the words of a phrase or of a playlist's title."""
    years, rest = take_years(lowered(text))
    found = dict.fromkeys(terms(rest))
    return Terms(
        tuple(term for term in found if term in GENRES),
        tuple(term for term in found if term in MOODS),
        tuple(dict.fromkeys(years)),
        tuple(term for term in found if term not in GENRES and term not in MOODS),
    )


def _implied_moods(wanted: Terms) -> tuple[str, ...]:
    """The sound of the only genre. With no genre it is that of the occasions, unless another sound is named."""
    if wanted.genres:
        return GENRE_MOODS.get(wanted.genres[0], ()) if len(wanted.genres) == 1 else ()
    moods: tuple[str, ...] = ()
    for mood in (mood for word in wanted.words for mood in IMPLIED_MOODS.get(word, ())):
        if not any(clash(mood, earlier) for earlier in moods):
            moods += (mood,)
    return moods if set(wanted.moods) <= set(moods) else ()


def _asks_for_music(text: str) -> bool:
    """Whether it has a genre, sound, year or activity, or is a sentence with a word such as "songs"."""
    said = read_terms(text)
    is_occasion = any(word in ACTIVITIES or word in SUITED_MOODS for word in said.words)
    is_sentence = len(typed := words(lowered(text))) > 2 and not ASKING.isdisjoint(typed)
    return bool(said.genres or said.moods or said.years or is_occasion or is_sentence)


def _plain(clause: str, *, asks: bool = False) -> str:
    """Without its everyday words, if it or its sentence asks for music."""
    return without_chat(clause, read_terms(clause).words) if asks or _asks_for_music(clause) else clause


def _may_be_one_name(text: str, parsed: Parsed) -> bool:
    """Whether keywords or commas were taken out, and it neither names a genre or a year nor leaves out a sound."""
    wanted, unwanted = parsed.wanted, parsed.unwanted
    if wanted.genres or wanted.years or unwanted.genres or unwanted.years or unwanted.moods:
        return False
    if parsed.like:
        return not (wanted or unwanted or _SEVERAL.search(parsed.like)) and lowered(text).startswith("like ")
    return bool(_KEYWORD.search(text)) and not _is_vocabulary(_KEYWORD.sub(" ", _NO_VOCALS.sub("", text)))


def split_purpose(text: str) -> tuple[str, list[str]]:
    """A name, and any sound that its ending asks for: "Hans Zimmer for studying", but not "Bat for Lashes"."""
    for start in _PURPOSE.finditer(text):
        purpose = read_terms(text[start.end() :])
        if len(purpose.words) == 1 and (moods := SUITED_MOODS.get(purpose.words[0])):
            return text[: start.start()], list(moods)
    return text, []


def _as_no(negation: re.Match[str]) -> str:
    """Only before a genre or a mood, so that "sin reggaeton" is an exclusion and "sin city" is not."""
    following = read_terms(negation[1])
    return "no " if following and not following.words else negation[0]


def _as_only(found: re.Match[str]) -> str:
    """Left as it is where it opens a name, as in "like Nothing But The Blues", but not in "I like nothing but rock"."""
    opens_name = found[1] is None
    if _is_vocabulary(found[2]) and (not opens_name or _I_LIKE.search(found.string[: found.start()])):
        return ""
    return found[0] if opens_name else "only "


def _read_unwanted(phrases: list[str]) -> Terms:
    """A phrase with any unknown word is kept whole, since it may be a name: "no Daft Punk" does not ban punk."""
    read = {_AROUND_NAME.sub("", phrase.strip()): read_terms(phrase) for phrase in phrases}
    names = [phrase for phrase, found in read.items() if found.words and not _is_chat_about_terms(found)]
    known = read_terms(" and ".join(phrase for phrase in read if phrase not in names))
    return known._replace(words=tuple(names))


def _is_chat_about_terms(said: Terms) -> bool:
    """Whether it is a genre, sound or year among everyday words, as in "rap right now"."""
    return bool(said._replace(words=())) and CHAT.issuperset(said.words)


def _is_home(word: str, genres: tuple[str, ...]) -> bool:
    """Whether it names the place that the only genre is from, as in "french chanson"."""
    return len(genres) == 1 and genres[0] in NATIVE_GENRES.get(ORIGINS.get(word, ""), ())


def _is_one_style(clause: str) -> bool:
    """Whether two genres stand side by side, as in "jazz rap", where the first only narrows the second."""
    return any(len(read_terms(part).genres) == 2 for part in _EITHER.split(clause))


def _is_vocabulary(text: str) -> bool:
    rest = " ".join(read_terms(text).words)
    return not rest or rest in OCCASIONS
