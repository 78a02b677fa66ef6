import warnings

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ImageDraw

from bot import charts
from bot.charts import canvas, fonts
from bot.charts.fonts import drawable
from bot.members import context
from bot.stats import pictures, recaps
from bot.stats.periods import ALL_TIME
from tests.support.histories import played, store


@pytest.fixture
def no_other_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_fonts", lambda base=fonts._fonts()[:1]: base)  # noqa: B008
    fonts._family_of.cache_clear()
    yield
    fonts._family_of.cache_clear()


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Björk Кино", "Björk Кино"),
        ("봄날 (Live)", "BomNal (Live)"),
        ("さくら", "sakura"),
        ("夜の川", ""),
        ("Fire 🔥\u202e\x00", "Fire"),
        ("🔥🔥 \ufe0f", ":fire: :fire:"),
        ("\u202e\x00", ""),
        ("A very long title indeed", "A very long title i…"),
    ],
)
def test_a_name_is_kept_romanised_or_left_out(no_other_fonts, name, drawn):
    assert drawable(name, 20) == drawn


@settings(max_examples=60)
@given(st.text(max_size=40))
@example(r"A$AP $\frac{ & Ty Dolla $ign")
@example("सुबह เช้า 朝 아침 صباح 🌅")
def test_any_name_is_drawn_with_no_missing_glyph_and_no_formula(name):
    figure = canvas.new_figure(0.3, "", "")
    with warnings.catch_warnings(action="error"):
        canvas.write(figure, 0, 0.1, drawable(name, 30), room=2)
        figure.canvas.draw()
    assert figure.texts[-1].get_window_extent().width <= 2 * canvas.DPI


def test_dollar_signs_stay_dollar_signs():
    figure = canvas.new_figure(1, "", "")
    for text in ("$x$", "x"):
        canvas.write(figure, 0, 0, text)
    with_signs, without = (text.get_window_extent().width for text in figure.texts[-2:])
    assert with_signs > 2.5 * without


async def test_a_name_of_emoji_alone_is_spelled_out_wherever_a_picture_has_it(no_other_fonts, app, monkeypatch):
    await store(app, 1, played("2026-04-02", "🌊", "🔥", "💿", 20), played("2026-05-02", "Ivo", "Kiln", "Shore", 20))
    recap = await recaps.recap(app, await context.on_command_line(app, 1), ALL_TIME)
    poster, drawn = await pictures.poster(app, "🌸", recap), []
    monkeypatch.setattr(ImageDraw.ImageDraw, "text", lambda _draw, _place, text, *_, **__: drawn.append(text))
    charts.recap(poster)
    charts.collage(pictures.Collage(poster.whose, recap.period, poster.tiles))
    assert {":fire:", ":cd:", "20× · :ocean:", "More Ivo, less :ocean:", ":cherry_blossom: · all time"} <= set(drawn)
    assert "…" not in drawn
