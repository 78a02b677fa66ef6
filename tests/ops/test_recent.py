import weakref
from datetime import timedelta

from bot.ops import maintenance


class Value:
    pass


async def test_tidying_lets_go_of_expired_values_and_keeps_the_others(app, clock):
    old, new = Value(), Value()
    app.answers.put("old", clock() - timedelta(minutes=11), old)
    app.answers.put("new", clock() - timedelta(minutes=9), new)
    held = weakref.ref(old)
    del old
    await maintenance.tidy(app)
    assert held() is None
    assert app.answers.get("new", clock()) is new
