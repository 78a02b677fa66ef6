"""What benchmarks.interfaces asks for. Words in braces stand for each member's own `inputs`."""

from dataclasses import dataclass, field

from benchmarks import crowd
from tests.support.payloads import UserId


@dataclass(frozen=True)
class Feature:
    slash: str | None
    line: str | None  # on the command line
    options: dict = field(default_factory=dict)  # of the slash command
    press: str | None = None  # time this button under the answer instead
    typing: bool = False  # time the choices for its option instead
    slow: bool = False  # so it is timed fewer times

    @property
    def name(self):
        if not self.slash:
            return f"`auxcord {self.command}`"
        options = [
            option if "{" in str(value) else f"{option}:{value}"
            for option, value in self.options.items()
            if not self.slash.endswith(option)
        ]
        return ", ".join(
            filter(None, [" ".join([f"`/{self.slash}", *options]) + "`", self.typing and "typing", self.press])
        )

    @property
    def command(self):
        return (self.line or "").partition(" -")[0].partition(" '")[0]


def inputs(member):
    """A song from their history as people type one, and a playlist that is half theirs."""
    theirs = crowd.listening(member, 20).tolist()
    (artist, title, _), friend = crowd.describe(theirs[0]), member - 1 if member > crowd.FIRST_MEMBER else member + 1
    playlist = "\n".join(
        " - ".join(crowd.describe(song)[:2]) for song in theirs + crowd.listening(-member % 997, 20).tolist()
    )
    return {
        "artist": artist,
        "album": f"{artist} Collected",
        "song": f"{title} {artist}".lower(),
        "half": title[:9].lower(),
        "playlist": playlist,
        "friend": friend,
    }


PLAYLIST_FILE = {"file": ("mix.txt", "{playlist}")}

ANSWERS = [
    Feature("recommend", "recommend"),
    Feature("recommend", "recommend --song '{song}'", {"song": "{song}"}),
    Feature("recommend", "search '{half}'", {"song": "{half}"}, typing=True),
    Feature("recommend", "recommend --artist '{artist}'", {"artist": "{artist}"}),
    Feature("recommend", "recommend --for 'like {artist}'", {"for": "like {artist}"}),
    Feature("recommend", "recommend --method mood-window", {"method": "mood window"}),
    Feature("recommend", None, press="More"),
    Feature("recommend", None, press="Calmer"),
    Feature("discover", "discover"),
    Feature("rediscover", "rediscover"),
    Feature("group", "group"),
    Feature("group", None, press="Reshuffle"),
    Feature("crowns", "crowns"),
    Feature("digest", "digest"),
    Feature("gift", "gift '{friend}'", {"to": UserId("{friend}")}),
    Feature("match", "match"),
    Feature("playlist create", "playlist create"),
    Feature("playlist extend", "playlist extend 'mix.txt'", PLAYLIST_FILE, slow=True),
    Feature("skips check", "skips check 'mix.txt'", PLAYLIST_FILE, slow=True),
    Feature("skips report", "skips report --chart chart.png", slow=True),
    Feature("taste", "taste --chart chart.png", slow=True),
    Feature("unique", "unique"),
    Feature("unique", "unique 'mix.txt'", PLAYLIST_FILE, slow=True),
    Feature("unique", "unique --of server", {"of": "server"}),
    Feature("whoknows", "whoknows"),
    Feature("whoknows", "whoknows --album '{album}'", {"album": "{album}"}),
    Feature("top", "top"),
    Feature("top", "top --who server", {"who": "server"}),
    Feature("top", None, press="Save"),
    Feature("recent", "recent"),
    Feature("now", None),
    Feature("now", None, {"who": "everyone"}),
    Feature("artist", "artist '{artist}'", {"artist": "{artist}"}),
    Feature("recap", "recap --picture chart.png", slow=True),
    Feature("recap", "recap --who server --picture chart.png", {"who": "server"}, slow=True),
    Feature("chart", "chart --picture chart.png", slow=True),
]

# These come last, since they outdate the models. Each round leaves a member able to go through them again.
CHANGES = [
    Feature("help", None),
    Feature("gifts", "gifts"),
    Feature("playlist auto", "playlist auto --name Weekly", {"name": "Weekly"}),
    Feature("playlist list", "playlist list"),
    Feature("playlist stop", "playlist stop 'Weekly' --empty", {"playlist": "Weekly", "empty": True}),
    Feature("admin channel", None),
    Feature("admin schedule", None),
    Feature("admin join", None),
    Feature("admin digest", None),
    Feature("admin releases", None),
    Feature("admin show", None),
    Feature("admin accounts", None),
    Feature("admin stop", None),
    Feature("skips warn", None),
    Feature("settings", "settings --timezone Lisbon", {"timezone": "Lisbon"}),
    Feature("block", "block --artist '{artist}'", {"artist": "{artist}"}),
    Feature("unblock", "unblock --artist '{artist}'", {"artist": "{artist}"}),
    Feature("favourites", "favourites --artist '{artist}'", {"artist": "{artist}"}),
    Feature("like", "like --song '{song}'", {"song": "{song}"}),
    Feature("unlike", "unlike --song '{song}'", {"song": "{song}"}),
    Feature("link player", "link player", slow=True),
    Feature("link status", "link status"),
    Feature("unlink", "unlink player", slow=True),
    Feature("import file", "import file 'mix.txt'", PLAYLIST_FILE, slow=True),
    Feature("import list", "import list"),
    Feature("import undo", None),
    Feature("privacy export", "export --json", slow=True),
    Feature("privacy players", None, {"record": True}),
    Feature("privacy pause", None),
    Feature("privacy resume", None),
    Feature("privacy erase", None),  # as far as its question: benchmarks.load times an erasure
    Feature("privacy hide", None),
    Feature("start", None),
    Feature(None, "doctor", slow=True),
    Feature(None, "backup", slow=True),
]

# The commands that are not timed here, by their first words.
WAITING_FOR_SERVICES = ("link lastfm", "link listenbrainz", "spotify", "playlist refresh", "releases")
LONG_JOBS = ("run", "serve", "demo", "restore", "evaluate", "catalog")
LEFT_OUT = WAITING_FOR_SERVICES + LONG_JOBS
