"""Reading, describing, nudging and storing requests."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Nudge, Request
from recommender.request import suggestions
from recommender.request.parser import Terms
from recommender.request.respelling import respellings
from recommender.request.vocabulary import GENRES, MOODS, is_within


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("calm 90s rock", "calm · 1990s · rock"),
        ("Calm 90’s ROCK, no ballads", "calm · 1990s · rock · not slow"),
        ("workout", "energetic · “workout”"),
        ("something to study to", "calm · instrumental · “study”"),
        ("sad, no rap", "sad · no hip hop"),
        ("happy but not too fast", "happy · not fast"),
        ("jazz without vocals", "instrumental · jazz"),
        ("rap/pop", "hip hop or pop"),
        ("rap, pop", "hip hop or pop"),
        ("soul and funk", "soul or funk"),
        ("jazz rap", "hip hop · “jazz”"),
        ("heavy metal", "metal"),
        ("music to fall asleep to", "peaceful · “sleep”"),
        ("música para bailar", "“bailar”"),
        ("Rock français d'été", "rock · “français d'été”"),
        ("fiesta sin reggaeton", "“fiesta” · no reggaeton"),
        ("sin city", "“sin city”"),
        ("original sin songs", "“original sin”"),
        ("música de los años 80", "1980s"),
        ("80er Rock", "1980s · rock"),
        ("2K14", "2014"),
        ("songs with female vocalists", "“female vocals”"),
        ("Christmas 2016", "“christmas 2016”"),
        ("soft rock", "soft rock"),
        ("no drum and bass or techno", "no drum and bass · no techno"),
        ("kpop, no Daft Punk", "k-pop · nothing named “Daft Punk”"),
        ("nothing like Drake", "nothing named “Drake”"),
        ("rock not by Queen", "rock · nothing named “Queen”"),
        ("no songs by Daft Punk or by Drake", "nothing named “Daft Punk” · nothing named “Drake”"),
        ("no Stand By Me", "nothing named “Stand By Me”"),
        ("anything but country", "no country"),
        ("rock, anything but Queen", "rock · nothing named “Queen”"),
        ("everything but country", "no country"),
        ("songs by No Doubt", "“no doubt”"),
        ("house party", "“house party”"),
        ("🇧🇷 funk", "funk · “brazilian”"),
        ("non-stop party", "“non-stop party”"),
        ("like Björk and Portishead", "like Björk and Portishead"),
        ("songs that sound like No Doubt, no ska", "like No Doubt · no ska"),
        ("like Tyler, The Creator but calmer", "calm · like Tyler, The Creator"),
        ("rock like Nirvana from the 90s", "1990s · rock · like Nirvana"),
        ("like Ivo for studying", "calm · like Ivo"),
        ("like Ivo to work out to", "energetic · like Ivo"),
        ("like Bat for Lashes", "like Bat for Lashes"),
        ("like Born to Run", "like Born to Run"),
        ("chill lofi", "instrumental · lo-fi · “chill”"),
        ("lo-fi indie", "indie · “lo-fi”"),
        ("first dance", "slow · “first dance”"),
        ("goa trance", "psytrance"),
        ("like Nothing But Thieves", "like Nothing But Thieves"),
        ("like Everything But The Girl but calmer", "calm · like Everything But The Girl"),
        ("like Nothing But The Blues", "like Nothing But The Blues"),
        ("I like nothing but rock", "rock"),
        ("french chanson", "chanson"),
        ("samba brasileiro", "samba"),
        ("finnish tango", "tango · “finnish”"),
        ("everything but Drake", "nothing named “Drake”"),
        ("rock, no Queen songs", "rock · nothing named “Queen”"),
        ("no Roxy Music", "nothing named “Roxy Music”"),
        ("lofi, not instrumental", "lo-fi · not instrumental"),
        ("lofi with vocals", "lo-fi · not instrumental"),
        ("study music with lyrics", "calm · “study” · not instrumental"),
        ("can you recommend some jazz?", "jazz"),
        ("could you find me songs like Ivo", "like Ivo"),
        ("can you feel the tide", "“can you feel the tide”"),
        ("i love Ivo, what else should i listen to?", "like Ivo"),
        ("for fans of Ivo and Rua", "like Ivo and Rua"),
        ("I'm into shoegaze", "shoegaze"),
        ("got any jazz?", "jazz"),
        ("do you have anything like Ivo", "like Ivo"),
        ("what should I listen to if I like Ivo", "like Ivo"),
        ("I love jazz and hate country", "jazz · no country"),
        ("rock but I don't like metal", "rock · no metal"),
        ("love and hate songs", "“love hate”"),
        ("i love you", "“i love you”"),
        ("hey bot can you put on some jazz thanks", "jazz"),
        ("i'm feeling sad today", "sad"),
        ("i feel like dancing", "“dance”"),
        ("i'd like some jazz", "jazz"),
        ("we need music for a party tonight", "“party”"),
        ("what should i listen to while doing homework", "calm · instrumental · “study”"),
        ("little harbour songs", "“little harbour”"),
        ("hey harbour", "“hey harbour”"),
        ("hey can i get stuff like Ivo lol", "like Ivo"),
        ("like Ivo, Can, Rua", "like Ivo, Can, Rua"),
        ("no rap right now", "no hip hop"),
        ("not in the mood for rap", "no hip hop"),
        ("tired of pop, give me rock", "rock · no pop"),
        ("i'm bored of Ivo, give me other rap", "hip hop · nothing named “Ivo”"),
        ("I love Ivo but I'm sick of her", "like Ivo · nothing named “Ivo”"),
        ("like Ivo and Rua but not them", "like Ivo and Rua · nothing named “Ivo” · nothing named “Rua”"),
        ("like Ivo but less sad", "like Ivo · not sad"),
        ("something chill to study to", "calm · instrumental · “chill study”"),
        ("quiet music to study to", "calm · instrumental · “study”"),
        ("upbeat study music", "upbeat · “study”"),
        ("chill workout", "calm · “chill workout”"),
        ("something funky", "funk"),
        ("mood music", "“mood”"),
        ("calm workout", "calm · “workout”"),
        ("i've been listening to a lot of Ivo lately", "like Ivo"),
        ("been obsessed with Ivo lately, need more", "like Ivo"),
        ("my favourite band is Ivo", "like Ivo"),
        ("i'm a huge fan of Ivo", "like Ivo"),
        ("if i like Ivo what else would i like", "like Ivo"),
        ("something between Ivo and Rua", "like Ivo and Rua"),
        ("into the harbour", "“into the harbour”"),
        ("workout music that isn't rap", "energetic · “workout” · no hip hop"),
        ("songs for when you're angry", "angry"),
        ("coffee shop jazz", "jazz · “coffee”"),
        ("music for a dinner party", "calm · “dinner”"),
        ("i need cheering up", "happy"),
        ("I like folk", "folk"),
        ("smells like teen spirit", "“smells like teen spirit”"),
        ("eighties or 00s", "1980s or 2000s"),
        ("late 70s disco", "1975–1979 · disco"),
        ("2005-2010", "2005–2010"),
        ("2016", "2016"),
        ("r&b before 2000", "before 2000 · r&b"),
        ("after the 90s", "since 2000"),
        ("recent pop, not 2025", "recent · pop · not 2025"),
        ("summer 2016", "“summer 2016”"),
    ],
)
def test_how_text_is_understood(text, understood):
    assert Request.parse(text).describe() == understood


@pytest.mark.parametrize("text", ["", "  ", ",;", "some music please"])
def test_text_that_asks_for_nothing(text):
    assert not Request.parse(text)


def test_exclusions_and_nudges_have_no_topic():
    for request in (Request.parse("no rap"), Request().nudged(Nudge.CALMER)):
        assert request
        assert not request.has_topic


def test_long_text_and_many_seeds_are_refused():
    with pytest.raises(ValueError, match="200 characters"):
        Request.parse("a" * 201)
    with pytest.raises(ValueError, match="at most 5"):
        Request().with_seeds([("Ivo", "Low Tide")], "abcde")


def test_nudges_stop_at_two_and_undo_each_other():
    request = Request.parse("rock")
    calmest = request.nudged(Nudge.CALMER).nudged(Nudge.CALMER).nudged(Nudge.CALMER)
    assert calmest.nudged(Nudge.LESS_FAMILIAR).describe() == "rock · much calmer · less familiar"
    assert calmest.nudged(Nudge.LIVELIER).nudged(Nudge.LIVELIER) == request


WORDS = [*GENRES[:9], *MOODS, "like", "no", "without", "but", ",", "and", "90s", "before 1999", "recent", "from", "İ"]
WORDS += ["clean", "older", "deep cuts", "my favourites", "too", "explicit", "by", "hey", "less", "more"]


@settings(derandomize=True, max_examples=200)
@given(st.text(max_size=40) | st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join))
def test_any_text_can_be_read_described_and_stored(text):
    request = Request.parse(text).with_seeds([("Ivo", "Low Tide")], ["Rua"]).nudged(Nudge.CALMER)
    assert Request.from_json(request.to_json()) == request
    assert "“Low Tide” by Ivo, Rua" in request.describe()


@pytest.mark.parametrize(
    ("tag", "genre", "within"),
    [
        ("Indie Rock", "rock", True),
        ("grunge", "rock", True),
        ("pop rap", "hip hop", True),
        ("hip-hop", "hip hop", True),
        ("rock", "indie rock", False),
        ("rocksteady", "rock", False),
        ("trip hop", "hip hop", False),
    ],
)
def test_a_genre_takes_in_its_subgenres(tag, genre, within):
    assert is_within(tag, genre) is within


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("💪💪", "workout"),
        ("❤️", "love"),
        ("r o c k", "rock"),
        ("summer19", "summer 19"),
        ("regaeton", "reggaeton"),
        ("partyyyy", "party"),
        ("chillin", "chill"),
        ("favs <3", "favs love"),
        ("70/80", "70s 80s"),
        ("canciones tristes", "canciones sad"),
        ("musique pour étudier", "musique pour study"),
        ("summervibes", "summer vibes"),
        ("zzzzzz", "sleep"),
        ("gameday", "hype"),
        ("kuntry", "country"),
        ("bangaz", "hype"),
        ("regg", "reggae"),
        ("soulful", "soul"),
        ("twenty sixteen", "2016"),
        ("august 2015", "summer 2015"),
    ],
)
def test_respellings_hold_the_usual_word(typed, meant):
    assert meant in respellings(typed)


@pytest.mark.parametrize("text", ["summer '16", "Summer16", "summer 2k16", "summer 2016"])
def test_a_seasons_year_is_read_however_it_is_written(text):
    assert Request.parse(text).wanted == Terms(words=("summer", "2016"))


def test_suggestions_finish_the_last_word():
    assert "calm 90s rock" in suggestions("calm 90s ro")
    assert suggestions("hip h")[0] == "hip hop"
    assert len(suggestions("")) == 25


def test_nothing_but_a_genre_asks_for_it():
    assert Request.parse("nothing but jazz") == Request.parse("jazz")
    assert Request.parse("nothing except jazz") == Request.parse("jazz")


def test_a_request_that_was_stored_without_its_unwanted_artists_loads():
    request = replace(Request.parse("no Ivo"), unwanted_artists=("Ivo Marsh",))
    fields = json.loads(request.to_json())
    assert Request.from_json(json.dumps(fields)) == request
    del fields["unwanted_artists"]
    assert Request.from_json(json.dumps(fields)) == Request.parse("no Ivo")
