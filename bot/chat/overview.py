"""The list of commands in /help, grouped by what a member wants, and the methods in plain words."""

from recommender import Method

GROUPS = {
    "🎧 Find music": {
        "recommend": "songs for right now, or *for* “calm 90s rock”",
        "discover": "songs you have never played",
        "rediscover": "old favourites you have forgotten",
        "releases": "new albums by your artists",
        "playlist": "keep any of it on Spotify, once or weekly",
    },
    "📊 Your listening": {
        "now recent": "what is playing, and what just did",
        "top artist": "your most played, and one artist in depth",
        "chart recap": "an album collage; your week, month or year",
        "skips taste unique": "what you skip, your taste's map, and its oddities",
    },
    "👥 With friends": {
        "group": "one mix that is fair to everyone",
        "whoknows crowns": "who plays it most, and where you lead",
        "match": "whose taste is nearest yours",
        "gift gifts": "give songs to a friend, and open yours",
        "digest": "this server's week",
    },
    "⚙️ Set up and steer": {
        "start favourites": "opt in, and name artists you love",
        "import link unlink": "bring your history, or follow Last.fm and others",
        "like unlike block unblock": "more of this, none of that",
        "settings privacy": "public answers and time zone; pause, hide or erase",
        "admin help": "a manager's Join button and weekly posts; this list",
    },
}

METHODS = {
    Method.RANKER: "the best of everything",
    Method.MOOD_WINDOW: "what followed a mood like this one",
    Method.COOCCURRENCE: "often played together",
    Method.NEIGHBOURS: "from similar sessions and playlists",
    Method.MARKOV: "what usually comes next",
    Method.CLUSTERS: "from one side of your taste",
    Method.LEAST_SKIPPED: "least likely to be skipped",
    Method.POPULAR: "most played here",
}


def command_lines() -> list[str]:
    lines = []
    for heading, commands in GROUPS.items():
        lines.append(f"### {heading}")
        for names, does in commands.items():
            lines.append(" ".join(f"**/{name}**" for name in names.split()) + f" · {does}")
    return lines


def method_line() -> str:
    others = " · ".join(f"{words} ({method})" for method, words in METHODS.items() if method is not Method.RANKER)
    return f"-# For the curious, /recommend can use one *method* alone: {others}."
