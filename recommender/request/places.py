"""Countries, regions and languages, by the English adjective with which tags name their music."""

import re

from recommender.names.keys import words

# The code of its flag, or "-", and then its other names.
_PLACES = {
    "african": "- africa afrique africaine africana",
    "arabic": "SA arab arabe arabisch عربي عربية",
    "argentine": "AR argentina argentino argentinian",
    "australian": "AU australia aussie",
    "brazilian": "BR brazil brasil brasileiro brasileira",
    "british": "GB britain england uk",
    "canadian": "CA canada",
    "chilean": "CL chile chileno chilena",
    "chinese": "CN china mandarin 中文 华语 華語",
    "colombian": "CO colombia colombiano colombiana",
    "cuban": "CU cuba cubano cubana",
    "czech": "CZ czechia český česká",
    "danish": "DK denmark dansk",
    "dominican": "DO dominicano dominicana",
    "dutch": "NL netherlands holland nederlands nederlandse nederlandstalig",
    "egyptian": "EG egypt",
    "ethiopian": "ET ethiopia",
    "filipino": "PH philippines tagalog pinoy",
    "finnish": "FI finland suomi",
    "french": "FR france français française francés francesa französisch",
    "german": "DE germany deutsch deutsche deutscher alemán allemand",
    "ghanaian": "GH ghana",
    "greek": "GR greece ελληνικά ελληνική",
    "hungarian": "HU hungary magyar",
    "icelandic": "IS iceland íslensk",
    "indian": "IN india hindi desi",
    "indonesian": "ID indonesia",
    "irish": "IE ireland",
    "israeli": "IL israel hebrew",
    "italian": "IT italy italia italiano italiana italiane italiani italien italienne italienisch",
    "jamaican": "JM jamaica",
    "japanese": "JP japan 日本 邦楽",
    "korean": "KR korea 한국 가요",
    "mexican": "MX mexico mexicano mexicana",
    "nigerian": "NG nigeria naija",
    "norwegian": "NO norway norsk",
    "pakistani": "PK pakistan urdu",
    "persian": "IR iran iranian farsi",
    "polish": "PL poland polski polska polskie",
    "portuguese": "PT portugal português portuguesa",
    "romanian": "RO romania românească",
    "russian": "RU russia русский русская русские",
    "scottish": "- scotland",
    "spanish": "ES spain españa español española espagnol spanisch",
    "swedish": "SE sweden svensk svenska",
    "thai": "TH thailand",
    "turkish": "TR turkey türkiye türkçe türk",
    "ukrainian": "UA ukraine український українська",
    "vietnamese": "VN vietnam việt",
}
# Where a place's music goes by other names than "… pop" and "… rock".
_OWN_STYLES = {
    "african": ("afropop", "afrobeats", "afrobeat"),
    "arabic": ("arabic pop", "arab pop"),
    "brazilian": ("mpb", "samba", "bossa nova"),
    "chinese": ("mandopop", "cantopop"),
    "cuban": ("son cubano", "timba"),
    "dominican": ("bachata", "merengue"),
    "ethiopian": ("ethio-jazz",),
    "filipino": ("opm",),
    "indian": ("filmi", "indian pop"),
    "irish": ("irish folk",),
    "jamaican": ("reggae", "dancehall"),
    "japanese": ("j-pop", "j-rock"),
    "korean": ("k-pop",),
    "mexican": ("regional mexicano", "ranchera", "mariachi"),
    "scottish": ("scottish folk",),
}
# The genres that are a place's own, so that naming the place as well adds nothing.
NATIVE_GENRES = {
    "argentine": ("tango",),
    "brazilian": ("mpb", "samba", "bossa nova"),
    "british": ("britpop", "grime", "uk garage"),
    "dominican": ("bachata",),
    "french": ("chanson",),
    "german": ("krautrock",),
    "japanese": ("j-pop", "j-rock", "city pop"),
    "korean": ("k-pop",),
    "portuguese": ("fado",),
    "spanish": ("flamenco",),
}
_FLAG = re.compile(r"([🇦-🇿]{2})\1*")
_FLAG_LETTERS = {ord("A") + number: ord("🇦") + number for number in range(26)}

ORIGINS = {word: place for place, names in _PLACES.items() for word in (place, *words(names.partition(" ")[2]))}
_FLAGS = {names[:2].translate(_FLAG_LETTERS): place for place, names in _PLACES.items() if names[0] != "-"}


def flags_as_words(text: str) -> str:
    return _FLAG.sub(lambda flag: f" {_FLAGS.get(flag[1], flag[0])} ", text)


def styles_of(place: str) -> tuple[str, ...]:
    """The tags that stand for a place's music when no genre is named."""
    return (place, *_OWN_STYLES.get(place, (f"{place} pop", f"{place} rock")))
