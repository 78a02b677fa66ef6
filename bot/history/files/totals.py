"""The limits on all that one member has stored, which an import may not take them past."""

from collections.abc import Sequence

import polars as pl

from bot.errors import UserError
from bot.history.files.contents import Contents
from bot.history.sql.totals import Totals

NOTHING = Totals(0, 0, 0)
# Twelve years of heavy listening are about 325,000 plays.
MOST = Totals(plays=3_000_000, songs=150_000, playlist_rows=1_000_000)
UNITS = ("plays", "different songs", "songs in playlists")


def of_file(found: Sequence[Contents]) -> Totals:
    """What the file would bring to a member who has nothing."""
    named = [one.rows.select("artist", "title").unique() for one in found if not one.holds_artists]
    return Totals(
        plays=max((one.rows.height for one in found if one.holds_plays), default=0),  # histories may overlap
        songs=pl.concat(named).select(pl.all().str.to_lowercase()).n_unique() if named else 0,
        playlist_rows=sum(one.rows.height for one in found if "playlist" in one.rows.columns),
    )


def check(name: str, after: Totals, before: Totals = NOTHING) -> None:
    """Refuse the file if it raises a total that is then over its limit."""
    for unit, new, old, most in zip(UNITS, after, before, MOST, strict=True):
        if new > max(old, most):
            raise UserError(
                f"{name}: it would take you to {new:,} {unit}, and the limit for one member is {most:,}. "
                "Nothing from it was stored. Undoing an earlier import makes room."
            )
