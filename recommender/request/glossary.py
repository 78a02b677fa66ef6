"""Usual words for emoji, slang, activities and words of other languages. They are tried when no title has the word."""

import re

from recommender.names.keys import words
from recommender.request.places import ORIGINS

_EMOJI = {
    "love": "❤♡♥💕💖💗💓💘💞💛💙💜💚🧡😍🥰😘🌹",
    "breakup": "💔",
    "hype": "🔥⚡💯💥😈🏈🏀⚽",
    "workout": "💪🏋🥊🚴",
    "running": "🏃",
    "party": "🎉🎊🥳🍾🍻🍺🥂",
    "dance": "💃🕺🪩👯",
    "sleep": "😴💤🌙🛌",
    "study": "📚📖✏🤓",
    "happy": "😀😃😄😁😊🙂☺",
    "sad": "😢😭😞😔🥺🥀",
    "angry": "😡😠🤬🖕",
    "chill": "😌😎🍃☁",
    "sexy": "💋👅😏🍑",
    "summer": "☀🌞🏖🌴🌊",
    "autumn": "🍂🍁",
    "winter": "❄☃⛄",
    "rainy day": "🌧☔",
    "coffee": "☕",
    "road trip": "🚗🚙🛣",
    "wedding": "💍👰",
    "birthday": "🎂",
    "pride": "🌈",
    "yoga": "🧘",
    "gaming": "🎮",
    "worship": "🙏⛪✝",
    "christmas": "🎄🎅",
    "halloween": "🎃👻",
    "rock": "🎸",
    "metal": "🤘",
    "hip hop": "💸💰🤑",
    "country": "🤠",
    "jazz": "🎷🎺",
    "piano": "🎹",
    "classical": "🎻",
    "sing along": "🎤",
}
_EMOTICONS = {"<3": "love", ":)": "happy", ":-)": "happy", ":(": "sad", ":-(": "sad"}
_WORDS = {
    "love": """amor amour amore liebe miłość aşk любовь 恋 사랑 romantic romance romántica romantique romantisch crush
        valentine date""",
    "breakup": "desamor despecho liebeskummer rupture dumped divorce",
    "sad": """triste tristeza tristesse traurig smutne hüzünlü грустная грустные 悲しい 슬픈 emotional cry crying
        tears lonely grief funeral sadness simp""",
    "happy": "feliz felices alegre alegría heureux joyeux fröhlich glücklich wesołe mutlu весёлая happiness joy smile",
    "calm": "tranquila tranquilo calma relajante relajar calme détente ruhig entspannen spokojna sakin спокойная",
    "slow": "lento lenta lentas langsam balada 발라드",
    "dark": "moody brooding haunting oscuro sombre düster",
    "upbeat": "uplifting sunny bouncy",
    "danceable": "groovy",
    "energetic": "energy energía énergie adrenaline",
    "angry": "rage furious anger",
    "chill": "dreamy lounging lazy unwind hangout hangover hungover cozy cosy laidback stress stressed anxious",
    "sleep": "dormir dormire siesta sueño sommeil schlafen einschlafen snu spania uyku сна 睡眠 insomnia lullaby zzz",
    "study": "estudiar estudar étudier réviser studiare lernen nauki ders учёбы 勉強 공부 escuela exam finals library",
    "work": "trabajar trabajo trabalhar travailler arbeit arbeiten pracy работы office",
    "workout": """entrenar ejercicio gimnasio treino malhar musculation palestra trening siłownia тренировки sport lift
        cardio crossfit hiit spinning cycling boxing""",
    "running": "correr courir laufen joggen correre biegania бега marathon treadmill sprint",
    "party": "fiesta festa fête soirée feiern impreza parti вечеринки celebration graduation clubbing bachelorette",
    "dance": "bailar baile dançar danser tanzen ballare tańca танцев zumba",
    "hype": "turnt hyped crunk gameday warmup",
    "driving": "conducir manejar dirigir conduire voiture autofahren vroom highway",
    "road trip": "viaje viajar viagem voyage reise travel flight",
    "summer": "verano verão été sommer lato лето 夏 bbq barbecue cookout poolside picnic vacation",
    "beach": "playa praia plage strand surfing sea seaside",
    "dinner": "cena cenar jantar dîner abendessen",
    "cooking": "cocinar cozinhar cuisiner kochen cook bake baking kitchen",
    "rainy day": "lluvia chuva pluie regen deszcz",
    "wedding": "boda casamento mariage hochzeit matrimonio wesele",
    "birthday": "cumpleaños aniversário anniversaire geburtstag compleanno urodziny bday",
    "christmas": "navidad natal noël weihnachten natale święta",
    "halloween": "spooky creepy scary",
    "kids": "niños infantil enfants kinder bambini dzieci toddler children",
    "worship": "alabanza adoración louvor lobpreis church hymn",
    "sexy": "sensual sexual seductive",
    "sing along": "karaoke singalong",
    "country": "yeehaw tailgate rodeo cowboy",
    "edm": "rave",
    "rock": "рок ロック 록",
    "pop": "поп ポップ 팝",
    "hip hop": "рэп ヒップホップ 힙합",
    "jazz": "джаз ジャズ 재즈",
    "metal": "метал メタル",
    "oldies": "viejitas antiguas retro vintage",
    "hits": "popular trending chart éxitos sucessos tubes przeboje хиты",
    "classical": "clásica classique klassik classica klasyczna классика",
}
_SLANG = {
    "hype": "lit litty banger slaps bumpin hypebeast",
    "hits": "bops belters",
    "throwback": "tb rewind",
    "chill": "vibin vibing fireside",
    "party": "hoco homecoming",
    "christmas": "holiday holidays festive",
    "peaceful": "serenity serene zen peace",
    "sad": "feels feelings",
    "hip hop": "gangsta thug thuggin",
    "smooth jazz": "elevator muzak",
    "summer": "smr",
    "favorites": "favs faves favorito favorita",
    "love": "luv",
    "emo": "angst angsty",
    "disney": "disneyland",
}
# What to ask for when nothing is named after an occasion itself.
_BROADER = {
    "sing along": "throwback",
    "pride": "dance pop",
    "birthday": "party",
    "house party": "party",
    "weekend": "party",
    "friday": "party",
    "saturday": "party",
    "sunday": "chill",
    "evening": "chill",
    "afternoon": "chill",
    "cooking": "dinner",
    "cleaning": "feel good",
    "gaming": "electronic",
    "reading": "study",
    "hits": "top songs",
    **dict.fromkeys(("march", "april", "may"), "spring"),
    **dict.fromkeys(("june", "july", "august"), "summer"),
    **dict.fromkeys(("september", "october", "november"), "fall"),
    **dict.fromkeys(("december", "january", "february"), "winter"),
}

_SYMBOLS = str.maketrans({emoji: f" {meaning} " for meaning, all_of_them in _EMOJI.items() for emoji in all_of_them})
_BROAD = re.compile(rf"\b(?:{'|'.join(_BROADER)})\b")
SLANG = {word: meaning for meaning, all_of_them in _SLANG.items() for word in words(all_of_them)}
MEANINGS = {word: meaning for meaning, all_of_them in _WORDS.items() for word in words(all_of_them)} | SLANG | ORIGINS
USUAL_WORDS = tuple(dict.fromkeys(words(" ".join([*_EMOJI, *_WORDS]))))


def symbols_as_words(text: str) -> str:
    return " ".join(_EMOTICONS.get(part, part) for part in text.split()).translate(_SYMBOLS)


def broader(text: str) -> str:
    return _BROAD.sub(lambda found: _BROADER[found[0]], text)
