"""Files that commands save. Each name is checked before any work is done, so that a mistyped one overwrites nothing."""

from collections.abc import Sequence
from pathlib import Path

from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.playlists.song_files import as_csv, as_m3u


def check_new(path: Path) -> None:
    if path.exists():
        raise UserError(f"{path} exists already. Choose another name, or delete it first.")
    _check_folder(path)


def check_playlist_name(path: Path | None) -> None:
    if path is None:
        return
    if path.suffix.lower() not in (".csv", ".m3u", ".m3u8"):
        raise UserError(f"Give {path.name} a name that ends in .csv or .m3u.")
    check_new(path)


def check_picture_name(*paths: Path | None, suffixes: Sequence[str] = (".png",)) -> None:
    """A chart may replace an earlier one."""
    for path in filter(None, paths):
        if path.suffix.lower() not in suffixes:
            raise UserError(f"This is a picture, so give {path.name} a name that ends in {' or '.join(suffixes)}.")
        _check_folder(path)


def write_songs(path: Path | None, name: str, songs: Sequence[Song]) -> None:
    if path:
        path.write_bytes(as_csv(songs) if path.suffix.lower() == ".csv" else as_m3u(name, songs))


def _check_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
