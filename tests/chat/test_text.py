import re

from hypothesis import given
from hypothesis import strategies as st

from bot.catalog.sql.songs import Song
from bot.chat.cards import PAGE_LIMIT
from bot.chat.text import ZERO_WIDTH_SPACE, escape, song_line

fragments = st.sampled_from([*"\\*_~`|<>[]()#-@:/. \nab1", "everyone", "https://", "discord.gg/", "\u202e", "界"])


@given(st.lists(fragments, max_size=12).map("".join))
def test_inert_text_reads_the_same_and_holds_no_markup(text):
    safe = escape(text, limit=200)
    assert re.sub(r"\\(.)", r"\1", safe).replace(ZERO_WIDTH_SPACE, "") == " ".join(text.replace("\u202e", "").split())
    assert not re.search(r"[\\*_~`|<>\[\]\n]|^[#-]|@\w|://|\.gg/", re.sub(r"\\.", "x", safe))


def test_a_song_of_any_name_fits_on_a_page_with_its_search_link():
    assert len(song_line(Song(1, "🎵" * 500, "界" * 500))) < PAGE_LIMIT
