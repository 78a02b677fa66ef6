"""The parts of a chatty request that say nothing about the music."""

import re
from collections.abc import Collection

from recommender.names.keys import words
from recommender.request.vocabulary import STYLELESS

_GREETING = re.compile(
    r"^(?:(?:hey|hi|hello|yo|ok|okay|so|um|idk|guys|bot)[\s,!]+)+(?=(?:i|im|can|could|would|got)\b|my\sfav)",
    re.IGNORECASE,
)
_CAN_YOU = r"^(?:can|could|would)\s(?:you|u|anyone|someone)\s(?:find\s|(?=please|recommend|suggest|play|give))"
_GOT_ANY = r"^(?:(?:have\s)?you\sgot|got|do\syou\s(?:have|know))\s(?=any|some\s|something\s)"
_WHAT_IF = r"^what\s[^,;]*?\sif\s(?=i\s)"
_WHAT_ELSE = r"(?:[,.!]|(?=\swhat\selse))\swhat\s(?:else|next|should|would|do\syou\s(?:recommend|suggest))\b[^,;]*$"
_SIGN_OFF = r"(?:[\s,]+(?:lol|lmao|haha|pls|plz|thx|thanks|rn|tbh|bro|lately))+(?=\W*$|,)"
_PHRASES = re.compile(f"{_CAN_YOU}|{_GOT_ANY}|{_WHAT_IF}|{_WHAT_ELSE}|{_SIGN_OFF}", re.IGNORECASE)

# Everyday words, which are passed over in a sentence that asks for music. Elsewhere they may be part of a name.
CHAT = frozenset(
    words(
        """hey hi hello yo ok okay so um bot dude guys pls plz thanks lol idk maybe actually honestly kinda
        id ive ill we were weve us our you u your youre youve its this these those there what whats which how when
        if as am are be been was do does doing have has having had can cant could should would will lets gonna
        wanna gotta got get getting gimme going put drop throw queue find show make makes help hear know think
        looking feel feeling like wants needs craving mood stuff things else other different instead also still
        than then because now right today tonight tomorrow nice decent solid awesome amazing dope perfect super
        pretty little"""
    )
)


def without_phrases(text: str) -> str:
    """Without an opening such as "hey, can you", or a closing such as "what else should I try?"."""
    return _PHRASES.sub("", _GREETING.sub("", text))


def without_chat(text: str, unknown: Collection[str]) -> str:
    """Without the everyday words among `unknown`, but for those that may be part of a name.

    Such are the words after "by", and one that stands before another unknown word, as in "Little Harbour".
    """
    chat, others = CHAT.intersection(unknown), set(unknown) - CHAT - STYLELESS
    before, by, names = text.partition(" by ")
    typed = before.split()
    plain = [" ".join(words(word.lower())) for word in typed]
    dropped = {at for at, word in enumerate(plain) if word in chat and others.isdisjoint(plain[at + 1 : at + 2])}
    kept = (word for at, word in enumerate(typed) if at not in dropped and plain[at] not in ("i", "im"))
    return " ".join(kept) + by + names if dropped else text
