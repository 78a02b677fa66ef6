"""The kinds of origin, and how far each one's word about a play is trusted."""

from enum import StrEnum

from bot.clock import DAY_MS

SKIP_MARK_MS = 60_000  # moving on before this, or before half of a shorter song, is a skip
LONGEST_PLAY_MS = DAY_MS


class Source(StrEnum):
    PRESENCE = "presence"
    PLAYER = "player"  # sent straight to Auxcord
    SPOTIFY_EXTENDED = "spotify-extended"
    SPOTIFY_ACCOUNT = "spotify-account"
    APPLE_MUSIC = "apple-music"
    LASTFM = "lastfm"
    LISTENBRAINZ = "listenbrainz"
    YOUTUBE_MUSIC = "youtube-music"
    DEEZER = "deezer"
    ROCKBOX = "rockbox"
    MALOJA = "maloja"
    PANO = "pano"
    AUXCORD = "auxcord"
    TABLE = "table"  # a home-made history that gives the time played
    PLAYLISTS = "playlists"
    CATALOG = "catalog"
    # These hold only names:
    CHOICES = "choices"  # of the songs in a member's restored likes and blocks
    SERVICE = "service"  # that outside services gave
    CORRECTIONS = "corrections"  # that the operator chose


# Among reports that give the time played, the higher one wins. Any other source counts as 0.
RICHNESS: dict[str, int] = {Source.SPOTIFY_EXTENDED: 3, Source.PRESENCE: 2, Source.APPLE_MUSIC: 1, Source.AUXCORD: 1}

# How far a source's end times may be from the truth. Any other source may give only the minute.
SLACK_MS: dict[str, int] = {Source.SPOTIFY_EXTENDED: 2_000, Source.APPLE_MUSIC: 2_000, Source.PRESENCE: 20_000}
MINUTE_SLACK_MS = 60_000
