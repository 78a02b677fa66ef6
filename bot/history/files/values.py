"""Times and numbers, however a spreadsheet or a person has spelled them."""

import polars as pl

from bot.clock import DAY_MS, HOUR_MS
from bot.history.files.contents import Contents
from bot.history.files.limits import UnreadableFile

SPREADSHEET_EPOCH = 25_569  # 1970 as a spreadsheet's day number
# How each month's name begins in English, German, French, Spanish, Portuguese, Italian, Dutch, the Scandinavian
# languages, Polish, Turkish, Indonesian and Russian.
MONTH_NAMES = (
    "jan jän ene gen sty oca янв",
    "feb fév fev lut şub фев",
    "mar mär mrz maa mrt мар",
    "apr avr abr kwi nis апр",
    "may mai mag mei maj мая май",
    "jun juin giu cze haz июн",
    "jul juil lug lip tem июл",
    "aug aoû ago sie ağu agu авг",
    "sep set wrz eyl сен",
    "oct okt out ott paź eki окт",
    "nov lis kas ноя",
    "dec dez déc dic des gru ara дек",
)
MONTHS = {name: str(number) for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
FILLERS = r" (?:de|à|um|kl\.|г\.)([ ,])"  # 14 de mar. de 2026
DOTTED_HALF = r"([ap])\. ?m\."  # 1:06 p. m.
STAMP = (
    r"^(?:[a-z]{3,9},? )??(?<a>\d{1,4}|\pL{3,12})(?<mark>[-/., ]+)(?<b>\d{1,2}|\pL{3,12})[-/., ]+(?<c>\d{1,4})"
    r"(?:(?:[t, ]+|,? at )(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))? ?(?<half>[ap]m)?)?"
    r" ?(?:z|utc|gmt)? ?(?:(?<sign>[-+])(?<zone_hours>\d\d):?(?<zone_minutes>\d\d)?)?$"
)
USUAL_STAMPS = {
    r"^\d{4}-.{14}Z$": "%Y-%m-%dT%H:%M:%SZ",  # before the next, since a format of fixed length is far quicker
    r"^\d{4}-.*Z$": "%Y-%m-%dT%H:%M:%S%.fZ",
    r"^\d{4}-.{11}$": "%Y-%m-%d %H:%M",
    r"^\d\d \w{3} \d{4} ": "%d %b %Y %H:%M",
    r"^\d{4}-.{14}$": "%Y-%m-%d %H:%M:%S",
}
ROUNDED = r"^\d[.,]\d{1,5}[eE]\+\d+$"  # how a spreadsheet saves a long number: 1.70579E+12
FALSE = ["false", "0", "0.0", "no", "falsch", "faux", "falso", "onwaar"]  # spreadsheets translate it
MISSING = ["", "na", "n/a", "nan", "null", "none", "-"]


def numbers(cells: pl.Expr) -> pl.Expr:
    """Small numbers, where a comma can only be a decimal one. Anything unreadable is null."""
    plain = _plain(cells).str.replace(r"\s*(?:db|bpm|%)$", "").str.replace(",", ".", literal=True)
    signed = plain.str.replace(r"^\((.+)\)$", "-$1").str.replace(r"^([\d.]+)-$", "-$1")
    number = signed.cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)


def large_numbers(cells: pl.Expr) -> pl.Expr:
    """Milliseconds and the like, where three digits after a mark can only be thousands."""
    plain = _plain(cells).str.replace(r"\s*m?s$", "")
    grouped = plain.str.extract(r"^(-?\d{1,3}(?:[.,' ]\d{3})+)(?:[.,]\d{1,2})?$").str.replace_all(r"[.,' ]", "")
    return numbers(pl.coalesce(grouped, plain))


def whole_numbers(cells: pl.Expr) -> pl.Expr:
    return large_numbers(cells).round().cast(pl.Int64, strict=False)


def flags(cells: pl.Expr) -> pl.Expr:
    return ~cells.str.to_lowercase().is_in([*FALSE, *MISSING])


def years(cells: pl.Expr) -> pl.Expr:
    """The year of a date, which a spreadsheet may have turned into its day number."""
    text = _plain(cells)
    day = text.str.extract(r"^(\d{5})$").cast(pl.Int32, strict=False) - SPREADSHEET_EPOCH
    return pl.coalesce(text.str.extract(r"\b(\d{4})\b").cast(pl.Int64, strict=False), day.cast(pl.Date).dt.year())


def time_cells(rows: pl.DataFrame) -> pl.Expr:
    """A table's column of times, which may be one of dates and one of times of day."""
    time = pl.col("time" if "time" in rows.columns else "date")
    if {"date", "time"} <= set(rows.columns):
        return pl.when(time.str.contains(r"^\d\d?:")).then(pl.col("date") + " " + time).otherwise(time)
    return time


def from_local(ms: pl.Expr, timezone: str) -> pl.Expr:
    """Milliseconds since 1970, from those that a clock in the zone showed. It may have missed summer time."""

    def utc(shown: pl.Expr) -> pl.Expr:
        zoned = shown.cast(pl.Datetime("ms")).dt.replace_time_zone(timezone, ambiguous="earliest", non_existent="null")
        return zoned.dt.epoch("ms")

    return pl.coalesce(utc(ms), utc(ms + HOUR_MS))


def timed(contents: Contents) -> Contents:
    """With `ended_ms` in place of the text column `time`, and without the rows whose time cannot be read."""
    read = times(contents.rows["time"])
    text = _plain(pl.col("time"))
    fault = pl.format("“{}” is not a date and time. Write times like 2024-01-31 18:05.", pl.col("time").str.head(60))
    contents = contents.with_columns(ended_ms=read)
    if read.null_count() > contents.rows["time"].null_count():
        unread = pl.col("ended_ms").is_null() & ~text.is_in(MISSING)
        contents = contents.with_columns(fault=pl.when(unread).then(fault)).without_damaged("unreadable time")
    return contents.select(*(name for name in contents.rows.columns if name != "time"))


def times(cells: pl.Series) -> pl.Series:
    """Milliseconds since 1970, or null for a cell that is empty or no time. A time without a zone is UTC."""
    if (usual := _usual(cells)) is not None:
        return usual
    text = _plain(pl.col("cell")).str.replace_all(FILLERS, "$1").str.replace(DOTTED_HALF, "${1}m")
    text = text.replace(MISSING, None)
    table = pl.DataFrame({"cell": cells}).with_columns(text=text)
    table = table.with_columns(pl.col("text").str.extract_groups(STAMP).alias("parts")).unnest("parts")
    if table["a"].count() > 1 and table["hour"].count() == 0:
        date = _first(table, pl.col("a").is_not_null())
        raise UnreadableFile(
            f"its dates, such as “{date}”, have no time of day. If it is a playlist, delete that column."
        )
    if rounded := _first(table, pl.col("text").str.contains(ROUNDED)):
        raise UnreadableFile(
            f"a spreadsheet has rounded its times, as in “{rounded}”. Import the file as it first came."
        )
    readings = {"day_first": _spelled(day_first=True), "month_first": _spelled(day_first=False)}
    counted = _counted(pl.when(pl.col("a").is_null()).then("text"))
    table = table.lazy().select("cell", **readings, counted=counted).collect()
    return table.select(pl.coalesce(_day_order(table), "counted")).to_series()


def _usual(cells: pl.Series) -> pl.Series | None:
    """The quick way, for a column that is all as an exporter wrote it."""
    for digits, unit in ((10, 1000), (13, 1)):
        if cells.str.contains(rf"^[0-9]{{{digits}}}$").all():
            return cells.cast(pl.Int64) * unit
    for pattern, stamp in USUAL_STAMPS.items():
        if cells.head(10).str.contains(pattern).all():
            read = cells.str.to_datetime(stamp, strict=False, time_unit="ms").dt.epoch("ms")
            if read.null_count() == cells.null_count() and cells.str.contains(pattern).all():
                return read
    return None


def _plain(cells: pl.Expr) -> pl.Expr:
    return cells.str.normalize("NFKC").str.to_lowercase().str.replace("−", "-").str.strip_chars()


def _counted(text: pl.Expr) -> pl.Expr:
    """A time given as a number, whose size tells its unit: a spreadsheet's days, or seconds or ms since 1970.

    Days have a fraction for the time of day. Whole numbers of their size are seconds: Last.fm counts its undated
    scrobbles up from 1.
    """
    days, count = numbers(text), large_numbers(text)
    could_be_day = days.is_between(30_000, 80_000)
    return (
        pl.when(could_be_day & (could_be_day & (days % 1 != 0)).any())
        .then(((days - SPREADSHEET_EPOCH) * 86_400).round() * 1000)
        .when(count < 1e11)
        .then(count * 1000)
        .otherwise(count)
        .round()
        .cast(pl.Int64, strict=False)
    )


def _spelled(day_first: bool) -> pl.Expr:
    """The time that the parts of `STAMP` give. `day_first` matters only where the date leaves it open."""
    a, b, c = pl.col("a"), pl.col("b"), pl.col("c")
    year_first = a.str.contains(r"^\d{4}$")
    a_is_day = (pl.col("mark") == ".") | day_first
    month_second = year_first | b.str.contains(r"\pL") | (a_is_day & ~a.str.contains(r"\pL"))
    year = pl.when(year_first).then(a).otherwise(c.str.replace(r"^(\d\d)$", "20$1"))
    month = pl.when(month_second).then(b).otherwise(a).str.extract("^(jui.|.{1,3})").replace(MONTHS)
    day = pl.when(year_first).then(c).when(month_second).then(a).otherwise(b)
    date = pl.concat_str(year, month, day, separator="-").str.to_date("%Y-%m-%d", strict=False)

    def part(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)

    half = pl.col("half")
    hour = pl.when(half.is_null()).then(part("hour")).otherwise(part("hour") % 12 + (half == "pm") * 12)
    zone = (part("zone_hours") * 60 + part("zone_minutes")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    clock = (((hour * 60 + part("minute") - zone) * 60 + part("second")) * 1000).round().cast(pl.Int64)
    possible = (part("hour") < 24) & (part("minute") < 60) & (part("second") < 61)
    return pl.when(possible).then(date.cast(pl.Int64) * DAY_MS + clock)


def _day_order(table: pl.DataFrame) -> str:
    """The reading under which more of the dates exist."""
    surplus = table["day_first"].count() - table["month_first"].count()
    if surplus == 0 and (doubtful := _first(table, pl.col("day_first") != pl.col("month_first"))):
        raise UnreadableFile(f"in “{doubtful}”, the day or the month could come first. Write dates like 2024-01-31.")
    return "day_first" if surplus > 0 else "month_first"


def _first(table: pl.DataFrame, condition: pl.Expr) -> str | None:
    found = table.filter(condition)["cell"]
    return found[0][:60] if len(found) else None
