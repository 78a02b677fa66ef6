"""Times that end in a time zone's abbreviation, as in Google Takeout's HTML."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import polars as pl

from bot.clock import HOUR_MS
from bot.history.files import values
from bot.history.files.contents import Contents
from bot.history.files.limits import UnreadableFile

# Hours ahead of UTC. CST (Chicago or China), IST (India, Ireland or Israel) and AST are left to the member's zone.
ABBREVIATIONS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "PDT MST",
    -6: "MDT",
    -5: "CDT EST COT PET",
    -4: "EDT CLT VET",
    -3: "ADT BRT ART CLST UYT",
    0: "UTC GMT WET WEZ",
    1: "BST CET MEZ WEST WESZ WAT",
    2: "CEST MESZ EET OEZ SAST CAT",
    3: "EEST OESZ MSK TRT EAT",
    5: "PKT",
    7: "WIB ICT",
    8: "HKT SGT MYT PHT AWST WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
HOURS = {name: hours for hours, names in ABBREVIATIONS.items() for name in names.split()}
OFFSET = re.compile(r"(?:GMT|UTC)?([-+−])(\d\d?)(?::?(\d\d))?")


def timed(contents: Contents, timezone: str) -> Contents:
    """As `values.timed`. The member's `timezone` settles an abbreviation that several zones share."""
    parts = pl.col("time").str.extract_groups(r"^(?<time>.*\d.*)\s(?<zone>[A-Z]{3,5}|(?:GMT|UTC)?[-+−][\d:]+)$")
    contents = contents.with_columns(zone=parts.struct["zone"], time=pl.coalesce(parts.struct["time"], "time"))
    no_zone = pl.format("“{}” is not a time with its zone.", pl.col("time").str.head(60))
    contents = contents.with_columns(fault=pl.when(pl.col("zone").is_null()).then(no_zone))
    contents = values.timed(contents.without_damaged("unreadable time"))
    ahead = {zone: round(_hours(zone, timezone) * HOUR_MS) for zone in contents.rows["zone"].unique()}
    return contents.with_columns(pl.col("ended_ms") - pl.col("zone").replace_strict(ahead, return_dtype=pl.Int64))


def _hours(zone: str, timezone: str) -> float:
    if offset := OFFSET.fullmatch(zone):
        return (int(offset[2]) + int(offset[3] or 0) / 60) * (1 if offset[1] == "+" else -1)
    for month in (1, 7):
        moment = datetime(2025, month, 1, tzinfo=ZoneInfo(timezone))
        if moment.tzname() == zone and (ahead := moment.utcoffset()) is not None:
            return ahead.total_seconds() / 3600
    if zone not in HOURS:
        raise UnreadableFile(f"its times are in “{zone}”, which could be several zones. Set your time zone first.")
    return HOURS[zone]
