"""The commands, as `auxcord --help` lists them. A command's module is imported only when that command is run.

Each line is `name: (module, summary)`. The module has `commands = typer.Typer()` with a command or group of that name.
"""

PANELS = {
    "Get started": {
        "demo": ("demo", "Tour an invented server, with no account or network."),
        "import": ("importing", "Bring in listening histories and playlists."),
        "export": ("export", "Save everything that is stored of you."),
        "favourites": ("favourites", "Name the artists you love, for picks with no history."),
        "link": ("links", "Bring your listening from another service."),
        "unlink": ("links", "Stop reading a linked account."),
        "run": ("run", "Run the Discord bot."),
        "serve": ("run", "Run the web pages and background jobs without Discord."),
    },
    "Find music": {
        "recommend": ("recommend", "Songs for right now, or for what you ask."),
        "discover": ("recommend", "Songs that you have never played."),
        "rediscover": ("rediscover", "Songs that you once loved and have not played for long."),
        "releases": ("releases", "New albums and singles by your artists."),
        "search": ("search", "Find a song by its name."),
        "playlist": ("playlist", "Make playlists: on Spotify, or as links and files."),
    },
    "With friends": {
        "group": ("group", "A mix that is fair to everyone in a group."),
        "whoknows": ("who_knows", "Who plays an artist, song, album or genre most."),
        "crowns": ("server", "The artists whom you play more than anyone."),
        "gift": ("gifts", "Songs of yours that a friend would probably keep."),
        "gifts": ("gifts", "What you were given, and what became of yours."),
        "digest": ("server", "A server's past week."),
        "match": ("who_knows", "Whose taste is nearest to yours."),
    },
    "Your taste": {
        "top": ("stats", "Your most played music."),
        "recap": ("pictures", "A week, a month or a year, summed up."),
        "chart": ("pictures", "A collage of your top albums."),
        "artist": ("pictures", "Your history with an artist."),
        "recent": ("stats", "Your latest plays and skips."),
        "skips": ("skips", "What you skip, and what you are likely to."),
        "unique": ("unique", "The songs that stand out from the rest."),
        "taste": ("taste", "The clusters of your taste, and its outliers."),
        "like": ("likes", "Get more like a song."),
        "unlike": ("likes", "Take a like back."),
        "block": ("blocks", "Keep an artist or a song out."),
        "unblock": ("blocks", "Let an artist or a song back in."),
        "settings": ("settings", "Show or change your settings."),
    },
    "Operate": {
        "doctor": ("doctor", "Check the settings, the database and the services."),
        "backup": ("backup", "Save the whole database as one file."),
        "restore": ("backup", "Replace the database with a backup."),
        "evaluate": ("evaluate", "Measure every method on your own data."),
        "catalog": ("catalog", "Add public music, and correct songs."),
        "spotify": ("spotify", "The Spotify account that writes everyone's playlists."),
    },
}
