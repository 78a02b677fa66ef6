"""Charts saved from the command line."""

from pathlib import Path

from bot.errors import UserError


def check_picture_name(*paths: Path | None) -> None:
    """Before any work is done, and so that a slip cannot overwrite a playlist with a picture."""
    for path in filter(None, paths):
        if path.suffix.lower() != ".png":
            raise UserError(f"Charts are PNG pictures, so give {path.name} a name that ends in .png.")
        if not path.parent.is_dir():
            raise UserError(f"There is no folder {path.parent} to save the chart in.")
