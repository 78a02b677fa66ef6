"""Finding rows by two columns at once, where each member has values of their own."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, cast, func, literal, select, true, tuple_

from bot.db.database import Connection


def among_own(
    conn: Connection, column: ColumnElement[Any], member: ColumnElement[int], values: Mapping[int, Collection[Any]]
) -> ColumnElement[bool]:
    """True where `column` is among the `values` of the row's `member`. It searches an index on the two, in that order.

    Two `among` conditions would instead find every member's rows for every other member's values.
    """
    if conn.dialect.name == "sqlite":
        lists = func.json_each(json.dumps(values, default=list)).table_valued("key", "value")
        its = func.json_each(lists.c.value).table_valued("value")
        pairs = select(its.c.value, cast(lists.c.key, member.type)).join_from(lists, its, true())
    else:
        every = literal([value for own in values.values() for value in own], ARRAY(column.type))
        owners = literal([owner for owner, own in values.items() for _ in own], ARRAY(member.type))
        pairs = select(func.unnest(every), func.unnest(owners))
    return tuple_(column, member).in_(pairs)
