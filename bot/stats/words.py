"""The most played songs and artists."""

from bot.stats.listening import Period


def span(period: Period) -> str:
    return "of all time" if period is Period.ALL else f"of the past {period}"


def top_title(of: str, period: Period, *, everyone: bool) -> str:
    whose = "This server's" if everyone else "Your"
    return f"{whose} top {of} {span(period)}"


def none_lately(period: Period) -> str:
    return f"No plays in the past {period}. Try a longer period."
