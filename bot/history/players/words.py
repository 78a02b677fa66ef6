"""What a member is told about their players' tokens."""

from bot.clock import date_text
from bot.history.sql.players import Token

LOCAL_ONLY = (
    "These addresses work only on the machine that runs Auxcord. For a phone, whoever runs it must set "
    "AUXCORD_PUBLIC_URL: see “Reaching the bot from a phone” in docs/recording.md."
)


def described(token: Token) -> str:
    used = f"last used by {token.client} on {date_text(token.used_at)}" if token.used_at else "not used yet"
    return f"Token {token.label}, made on {date_text(token.created_at)}, {used}"
