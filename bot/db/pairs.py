"""Finding rows by two columns at once, where each member has values of their own."""

from typing import Any

import msgspec
import polars as pl
from sqlalchemy import ARRAY, ColumnElement, cast, func, literal, select, true, tuple_

from bot.db.database import Connection


def among_pairs(
    conn: Connection, member: ColumnElement[int], column: ColumnElement[Any], pairs: pl.DataFrame
) -> ColumnElement[bool]:
    """`(member, column) IN pairs`, to be searched by an index on the column and the member.

    `pairs` has a column of members and one of values, in that order.
    Two `among` conditions would instead find every member's rows for every other member's values.
    """
    owners, values = pairs
    if conn.dialect.name == "sqlite":
        owners, values = pairs.group_by(owners.name).agg(values.name)
        by_member = dict(zip(owners.to_list(), values.to_list(), strict=True))
        lists = func.json_each(msgspec.json.encode(by_member).decode()).table_valued("key", "value")
        its = func.json_each(lists.c.value).table_valued("value")
        given = select(its.c.value, cast(lists.c.key, member.type)).join_from(lists, its, true())
    else:
        every, whose = literal(values.to_list(), ARRAY(column.type)), literal(owners.to_list(), ARRAY(member.type))
        given = select(func.unnest(every), func.unnest(whose))
    return tuple_(column, member).in_(given)
