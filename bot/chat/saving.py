"""Save to Spotify, under every list of songs."""

from collections.abc import Sequence

from bot.chat.cards import Attachment
from bot.chat.controls import Control
from bot.chat.guard import Interaction
from bot.features.askers import Asker
from bot.features.song_files import as_csv, as_m3u, file_stem
from bot.store.songs import Song


async def list_controls(
    interaction: Interaction, asker: Asker, name: str, songs: Sequence[Song], *, keep_order: bool = False
) -> list[Control]:
    """What can be done with any list of songs. `name` must identify nobody."""
    return []


def song_files(name: str, songs: Sequence[Song]) -> list[Attachment]:
    stem = file_stem(name)
    return [Attachment(f"{stem}.csv", as_csv(songs)), Attachment(f"{stem}.m3u", as_m3u(name, songs))]
