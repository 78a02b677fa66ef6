"""What benchmarks.interfaces asks for. Words in braces stand for each member's own `inputs`."""

from dataclasses import dataclass, field

from benchmarks import crowd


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
            return self.command
        words = [f"/{self.slash}", *(option for option in self.options if not self.slash.endswith(option))]
        return ", ".join(filter(None, [" ".join(words), self.typing and "typing", self.press]))

    @property
    def command(self):
        return (self.line or "").partition(" -")[0].partition(" '")[0]


def inputs(member):
    """A song from their history as people type one, and a playlist that is half theirs."""
    theirs = crowd.listening(member, 20).tolist()
    artist, title, _ = crowd.describe(theirs[0])
    playlist = "\n".join(
        " - ".join(crowd.describe(song)[:2]) for song in theirs + crowd.listening(-member % 997, 20).tolist()
    )
    return {"artist": artist, "song": f"{title} {artist}".lower(), "half": title[:9].lower(), "playlist": playlist}


PLAYLIST_FILE = {"file": ("mix.txt", "{playlist}")}

ANSWERS = [
    Feature("recommend", "recommend"),
    Feature("recommend", "recommend --song '{song}'", {"song": "{song}"}),
    Feature("recommend", "recommend --method mood-window", {"method": "mood window"}),
    Feature("recommend", "search '{half}'", {"song": "{half}"}, typing=True),
    Feature("recommend", "recommend --artist '{artist}'", {"artist": "{artist}"}),
    Feature("recommend", None, press="More"),
    Feature("recommend", None, press="Calmer"),
    Feature("discover", "discover"),
    Feature("rediscover", "rediscover"),
    Feature("group", "group"),
    Feature("group", None, press="Reshuffle"),
    Feature("crowns", "crowns"),
    Feature("digest", "digest"),
    Feature(None, f"gift --member {crowd.FIRST_MEMBER} {crowd.FIRST_MEMBER + 1}"),
    Feature("gifts", "gifts"),
    Feature("playlist create", "playlist create"),
    Feature("playlist extend", "playlist extend 'mix.txt'", PLAYLIST_FILE),
    Feature("skips check", "skips check --song '{song}'", {"song": "{song}"}),
    Feature("skips check", "skips check 'mix.txt'", PLAYLIST_FILE),
    Feature("unique", "unique"),
    Feature("unique", "unique 'mix.txt'", PLAYLIST_FILE),
    Feature("unique", "unique --of server", {"of": "server"}),
    Feature("match", "match"),
    Feature("whoknows", "whoknows"),
    Feature("whoknows", "whoknows --song '{song}'", {"song": "{song}"}),
    Feature("top", "top"),
    Feature("top", "top --who server", {"who": "server"}),
    Feature("top", None, press="Save"),
    Feature("recent", "recent"),
    Feature("now", None),
    Feature("artist", "artist '{artist}'", {"artist": "{artist}"}),
    Feature("recap", "recap --picture chart.png", slow=True),
    Feature("chart", "chart --picture chart.png", slow=True),
    Feature("help", None),
    Feature("skips report", "skips report --chart chart.png", slow=True),
    Feature("taste", "taste --chart chart.png", slow=True),
]

# These come last, since they outdate the models. Each round leaves a member able to go through them again.
CHANGES = [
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
    Feature("unlink", "unlink player", slow=True),
    Feature("link status", "link status"),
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
LEFT_OUT = {
    "wait for an outside service": ("link lastfm", "link listenbrainz", "spotify", "playlist refresh", "releases"),
    "are an operator's long jobs": ("run", "serve", "demo", "restore", "evaluate", "catalog"),
}
