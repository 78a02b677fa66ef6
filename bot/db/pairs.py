"""Finding rows by two columns at once, where each member has values of their own."""

import json
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, cast, func, literal, select, true, tuple_

from bot.db.database import Connection


def among_pairs(
    conn: Connection, member: ColumnElement[int], column: ColumnElement[Any], pairs: Collection[tuple[int, Any]]
) -> ColumnElement[bool]:
    """`(member, column) IN pairs`, to be searched by an index on the column and the member.

    Two `among` conditions would instead find every member's rows for every other member's values.
    """
    if conn.dialect.name == "sqlite":
        by_member = defaultdict(list)
        for owner, value in pairs:
            by_member[owner].append(value)
        lists = func.json_each(json.dumps(by_member)).table_valued("key", "value")
        its = func.json_each(lists.c.value).table_valued("value")
        given = select(its.c.value, cast(lists.c.key, member.type)).join_from(lists, its, true())
    else:
        every = literal([value for _, value in pairs], ARRAY(column.type))
        owners = literal([owner for owner, _ in pairs], ARRAY(member.type))
        given = select(func.unnest(every), func.unnest(owners))
    return tuple_(column, member).in_(given)
