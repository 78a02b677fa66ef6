"""Names and facts get owners; artists, albums and credits; the times of choices

This gives each spelling to the origins that reported it, and drops those that nobody did. It leaves the aliases' keys
empty: once the schema is current, `bot.catalog.sql.rematching` fills them in and repairs misfiled plays.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

import sqlalchemy as sa
from alembic import op

from bot.catalog import matching, names
from bot.catalog.aliases import Alias

revision = "0002"
down_revision = "0001"

FEATURES = "danceability energy loudness speechiness acousticness instrumentalness liveness valence tempo".split()  # noqa: SIM905
NUMBERS = ["year", "popularity", *FEATURES]
ALIAS = "id, origin, member, trust, song, artist, title, album, spotify_id, duration_ms, is_split, key"
TRUST = """CASE WHEN origins.source IN ('presence', 'spotify-extended') THEN 2 WHEN origins.source = 'service' THEN 0
    WHEN origins.source = 'corrections' THEN 3 ELSE 1 END"""
SPELLED = ("plays", "reports", "playlist_songs")


def upgrade() -> None:
    _create_tables()
    _find_owners()
    _keep_corrections()
    _own_facts()
    _point_at_aliases()
    _hash_artists()
    for table in ("owners", "spellings", "spotify_ids", "related_songs", "lookups"):
        op.drop_table(table)
    with op.batch_alter_table("songs", table_kwargs={"sqlite_autoincrement": True}) as songs:
        for column in ("title", "artist_key", "confirmed", "spotify_id", "duration_ms"):
            songs.drop_column(column)
        songs.alter_column("artist", existing_type=sa.BigInteger(), nullable=False)
    op.add_column("opinions", sa.Column("chosen_at", sa.BigInteger()))
    op.add_column("spotify_searches", sa.Column("query", sa.BigInteger()))
    _index("songs", "artist")
    for columns in (["origin"], ["song", "member"], ["key", "member"], ["spotify_id", "member"], ["stem", "member"]):
        _index("aliases", *columns)


def _run(statement: str, rows: Any = None) -> Any:
    return op.get_bind().execute(sa.text(statement), rows)


def _run_many(statement: str, rows: Iterable[dict[str, Any]]) -> None:
    remaining = iter(rows)
    while batch := list(islice(remaining, 50_000)):
        _run(statement, batch)


def _index(table: str, *columns: str) -> None:
    op.create_index(op.f(f"ix_{table}_{'_'.join(columns)}"), table, list(columns))


def _table(name: str, key: Sequence[str], *columns: sa.Column[Any], **options: Any) -> None:
    targets = {"origin": "origins", "member": "members", "song": "songs", "alias": "aliases"}
    references = [
        sa.ForeignKeyConstraint([c.name], [f"{targets[c.name]}.id"], op.f(f"fk_{name}_{c.name}"), ondelete="CASCADE")
        for c in columns
        if c.name in targets
    ]
    op.create_table(name, *columns, *references, sa.PrimaryKeyConstraint(*key, name=op.f(f"pk_{name}")), **options)


def _numbers(*columns: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.BigInteger(), nullable=nullable, autoincrement=False) for name in columns]


def _texts(*columns: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text(), nullable=nullable) for name in columns]


def _create_tables() -> None:
    _table(
        "aliases",
        ["id"],
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *_numbers("origin"),
        *_numbers("member", nullable=True),
        sa.Column("trust", sa.Integer(), nullable=False),
        *_numbers("song"),
        *_texts("artist", "title", "album"),
        *_texts("spotify_id", nullable=True),
        *_numbers("duration_ms", "track_number", nullable=True),
        *_texts("credit", nullable=True),
        sa.Column("is_split", sa.Boolean(), nullable=False),
        *_numbers("key"),
        *_numbers("stem", "album_key", nullable=True),
    )
    facts: list[sa.Column[Any]] = [sa.Column("year", sa.Integer()), sa.Column("genres", sa.JSON(none_as_null=True))]
    _table("alias_facts", ["alias"], *_numbers("alias"), *facts, *(sa.Column(n, sa.Float()) for n in NUMBERS[1:]))
    position = sa.Column("position", sa.Integer(), nullable=False)
    found: list[sa.Column[Any]] = [*_texts("spotify_id", "cover", nullable=True), sa.Column("year", sa.Integer())]
    album: list[sa.Column[Any]] = [
        *_texts("artist", "title"),
        sa.Column("year", sa.Integer()),
        *_texts("cover", nullable=True),
    ]
    for name, key, columns in (
        ("song_keys", ["key", "variant"], _numbers("key", "variant", "song")),
        ("found_facts", ["song", "member"], [*_numbers("song", "member"), *found]),
        ("artists", ["key", "origin"], [*_numbers("key", "origin"), *_texts("name")]),
        ("albums", ["key", "origin"], [*_numbers("key", "origin"), *album]),
        ("credits", ["song", "member", "position"], [*_numbers("song", "member"), position, *_numbers("artist")]),
    ):
        _table(name, key, *columns, sqlite_with_rowid=False)
    for table, column in (("song_keys", "song"), ("artists", "origin"), ("albums", "origin"), ("credits", "artist")):
        _index(table, column)


def _standing_origins(source: str, members: str) -> None:
    """Make an origin of this source for each row of the query `members`."""
    _run(f"""INSERT INTO origins (member, source, name, created_at, finished)
        SELECT DISTINCT CAST(member AS BIGINT), '{source}', '{source}', 0, true FROM ({members}) AS wanted""")


def _standing(source: str) -> str:
    return f"(SELECT max(id) FROM origins WHERE member IS NULL AND source = '{source}')"


def _find_owners() -> None:
    """Fill `owners` with each origin's spellings. A song's own name stands in as spelling number minus its id."""
    _run("""INSERT INTO spellings (id, song, key, artist, title, album, spotify_id, duration_ms)
        SELECT -id, id, '', artist, title, '', spotify_id, duration_ms FROM songs""")
    for table in ("plays", "playlist_songs"):
        _run(f"UPDATE {table} SET spelling = -song WHERE spelling IS NULL")
    _run("UPDATE reports SET spelling = (SELECT spelling FROM plays WHERE id = play) WHERE spelling IS NULL")

    columns = [*_numbers("spelling", "origin"), *_numbers("first_ms", "alias", nullable=True)]
    op.create_table("owners", *columns, sa.PrimaryKeyConstraint("spelling", "origin"), sqlite_with_rowid=False)
    add = "INSERT INTO owners (spelling, origin, first_ms)"
    # + 0 keeps SQLite from reading the reports in the order of an index, which is far slower than sorting them.
    _run(f"{add} SELECT spelling, origin + 0, min(ended_ms) FROM reports GROUP BY spelling, origin + 0")
    _run(f"""{add} SELECT DISTINCT spelling, origin, 0 FROM playlist_songs JOIN playlists ON playlists.id = playlist
        WHERE true ON CONFLICT DO NOTHING""")

    # Nothing links a catalog to its spelling. It is the song's first, unless a member had that one before the catalog.
    uncatalogued = "FROM songs WHERE public AND NOT EXISTS (SELECT 1 FROM catalog_songs WHERE song = songs.id)"
    _standing_origins("catalog", f"SELECT NULL AS member {uncatalogued}")
    _run(f"INSERT INTO catalog_songs (song, origin) SELECT id, {_standing('catalog')} {uncatalogued}")
    its = "FROM spellings WHERE spellings.song = held.song AND spellings.id > 0"
    earlier = "SELECT 1 FROM owners WHERE spelling = spellings.id AND owners.origin < held.origin"
    _run(f"""{add} SELECT coalesce((SELECT min(id) {its} AND NOT EXISTS ({earlier})), (SELECT min(id) {its}), -song),
        origin, 0 FROM catalog_songs AS held WHERE true ON CONFLICT DO NOTHING""")

    owned = "SELECT 1 FROM spellings JOIN owners ON spelling = spellings.id JOIN origins ON origins.id = owners.origin"
    _own_suggestions(f"SELECT other FROM related_songs WHERE NOT EXISTS ({owned} WHERE spellings.song = other)")

    # A like or block of a song that its member would have no name for keeps the name that it was given under.
    peers = """SELECT theirs.member FROM memberships AS mine JOIN memberships AS theirs ON theirs.guild = mine.guild
        WHERE mine.member = opinions.member"""
    nameless = f"""FROM opinions WHERE NOT EXISTS ({owned} WHERE spellings.song = opinions.song
        AND (origins.member = opinions.member OR origins.source = 'catalog' OR origins.member IN ({peers})))"""
    _standing_origins("choices", f"SELECT member {nameless}")
    theirs = "SELECT id FROM origins WHERE member = opinions.member AND source = 'choices'"
    _run(f"{add} SELECT -song, ({theirs}), 0 {nameless}")
    _run("ANALYZE owners")


def _own_suggestions(from_services: str) -> None:
    """A song that only a service named stays where a list holds it, with the member whose list that is."""
    suggested = set(_run(from_services).scalars())
    anyone = "(SELECT min(member) FROM memberships WHERE memberships.guild = lists.guild)"
    held = set()
    for member, text in _run(f"""SELECT member, CAST(songs AS TEXT) FROM shown_lists
        UNION ALL SELECT coalesce(member, {anyone}), CAST(contents AS TEXT) FROM house_playlists AS lists
        UNION ALL SELECT {anyone}, CAST(songs AS TEXT) FROM mixes AS lists"""):
        entries = json.loads(text)
        entries = [*entries.get("songs", ()), *entries.get("spares", ())] if isinstance(entries, dict) else entries
        held |= {
            (member, song) for song in entries if member is not None and isinstance(song, int) and song in suggested
        }
    for member in sorted({member for member, _ in held}):
        _standing_origins("service", f"SELECT {member} AS member")
    theirs = "SELECT id FROM origins WHERE member = :member AND source = 'service'"
    rows = ({"member": member, "spelling": -song} for member, song in held)
    _run_many(f"INSERT INTO owners (spelling, origin) VALUES (:spelling, ({theirs}))", rows)


class Spelling(NamedTuple):
    song: int
    id: int
    key: str
    artist: str
    title: str
    album: str
    spotify_id: str | None
    duration_ms: int | None
    owners: int
    first_status_ms: int | None
    confirmed: bool

    @property
    def name(self) -> tuple[str, str]:
        return self.artist.partition(";")[0].strip(), self.title

    def alias(self) -> Alias:
        alias = Alias(self.id, 0, None, 0, self.song, self.artist, self.title, self.album, *self[6:8])
        alias.set_keys(names.title_key(self.title))
        return alias


class Claim(NamedTuple):
    """A song that a key stood for."""

    owners: int
    song: int
    old_key: str
    duration_ms: int | None


def _songs(only: str = "true") -> Iterator[tuple[Spelling, list[Spelling]]]:
    """Each song's own name, and its spellings."""
    its = "FROM owners JOIN origins ON origins.id = origin WHERE spelling = spellings.id"
    query = sa.text(f"""SELECT song, spellings.id, key, spellings.artist, spellings.title, album, spellings.spotify_id,
        spellings.duration_ms, (SELECT count(*) {its}), (SELECT min(first_ms) {its} AND source = 'presence'), confirmed
        FROM spellings JOIN songs ON songs.id = song WHERE {only} ORDER BY song, spellings.id""")
    for _, rows in groupby(op.get_bind().execute(query), lambda row: row.song):
        shown, *spellings = (Spelling(*row) for row in rows)
        yield shown, spellings or [shown]


def _keep_corrections() -> None:
    """Say which song each key stands for, so that merges and splits last, and keep the operator's renames."""
    claims: defaultdict[int, list[Claim]] = defaultdict(list)
    keys: dict[tuple[int, int], int] = {}
    chosen = []
    for shown, spellings in _songs():
        groups = _linked(spellings)
        if name := _chosen_name(shown, spellings, merged=len(groups) > 1):
            chosen.append({"spelling": name.id})
            if len(groups) == 1:  # a rename, for which the operator saw all these spellings as one song
                groups = [[spelling] for spelling in spellings]
        owners = sum(spelling.owners for spelling in spellings)
        for group in groups:
            main = max(group, key=lambda one: (one.owners > 0, not one.alias().is_various)) if group[1:] else group[0]
            alias = main.alias()
            if alias.spotify_id and alias.is_various:
                keys[alias.key, matching.track_variant(alias)] = shown.song
            elif all(claim.song != shown.song for claim in claims[alias.key]):
                claims[alias.key].append(Claim(owners, shown.song, main.key, shown.duration_ms))

    split: defaultdict[int, set[int]] = defaultdict(set)
    for key, rivals in claims.items():
        usual, *others = sorted(rivals, key=lambda claim: -claim.owners)
        keys[key, matching.USUAL] = usual.song
        for other in (claim for claim in others if claim.old_key == usual.old_key):  # the rest are one song now
            keys.setdefault((key, matching.length_variant(other.duration_ms)), other.song)
            if any(rival is not other and _same_length(rival, other) for rival in rivals):
                split[key] |= {rival.song for rival in rivals}
    if split:
        listed = ", ".join(str(song) for songs in split.values() for song in songs)
        sides = {shown.song: [one.alias() for one in its] for shown, its in _songs(f"song IN ({listed})")}
        for songs in split.values():
            keys |= {(key, mark): song for key, mark, song in matching.rules({song: sides[song] for song in songs})}

    rows = ({"key": key, "variant": variant, "song": song} for (key, variant), song in sorted(keys.items()))
    _run_many("INSERT INTO song_keys (key, variant, song) VALUES (:key, :variant, :song)", rows)
    if chosen:
        _standing_origins("corrections", "SELECT NULL AS member")
        _run_many(f"INSERT INTO owners (spelling, origin) VALUES (:spelling, {_standing('corrections')})", chosen)


def _same_length(one: Claim, other: Claim) -> bool:
    return not (one.duration_ms and other.duration_ms) or abs(one.duration_ms - other.duration_ms) <= 30_000


def _linked(spellings: list[Spelling]) -> list[list[Spelling]]:
    """The spellings in groups that share a key or a Spotify id. Only a merge puts two groups on one song."""
    groups: list[tuple[set[str], list[Spelling]]] = []
    for spelling in spellings:
        marks, group = {spelling.key, spelling.spotify_id or spelling.key}, [spelling]
        for other in [other for other in groups if other[0] & marks]:
            groups.remove(other)
            marks, group = marks | other[0], other[1] + group
        groups.append((marks, group))
    return [sorted(group) for _, group in groups]


def _chosen_name(shown: Spelling, spellings: list[Spelling], merged: bool) -> Spelling | None:
    """A song's name was confirmed by the operator or by its first status, and only the operator's is for everyone."""
    statuses = sorted((one for one in spellings if one.first_status_ms), key=lambda one: one.first_status_ms or 0)
    if not shown.confirmed or (statuses and statuses[0].name == shown.name and not merged):
        return None
    return next((one for one in spellings if one.owners and one.name == shown.name), None)


def _own_facts() -> None:
    """Make the aliases. Facts stay on a song if a catalog or service gave them, or go to the member whose file did."""
    # A spelling keeps its number for its first origin, which spares rewriting most plays.
    _run("""UPDATE owners SET alias = numbered.alias FROM (
        SELECT spelling, origin, CASE WHEN spelling > 0 AND origin = min(origin) OVER (PARTITION BY spelling)
            THEN spelling ELSE (SELECT max(abs(id)) FROM spellings) + row_number() OVER (ORDER BY origin, spelling) END
            AS alias FROM owners) AS numbered
        WHERE numbered.spelling = owners.spelling AND numbered.origin = owners.origin""")
    _run(f"""INSERT INTO aliases ({ALIAS})
        SELECT alias, origin, member, {TRUST}, song, artist, title, album, spotify_id, duration_ms, false, 0
        FROM owners JOIN origins ON origins.id = origin JOIN spellings ON spellings.id = spelling ORDER BY alias""")
    _run("UPDATE aliases SET album = '', spotify_id = NULL, duration_ms = NULL WHERE trust = 3")

    asked = "EXISTS (SELECT 1 FROM lookups WHERE lookups.song = songs.id AND step LIKE '%{}')".format
    _run(f"""INSERT INTO found_facts (song, member, spotify_id) SELECT DISTINCT song, member, songs.spotify_id
        FROM aliases JOIN songs ON songs.id = song
        WHERE member IS NOT NULL AND songs.spotify_id IS NOT NULL AND {asked("Spotify ids")}""")

    with_genres = """SELECT origin FROM catalog_songs JOIN songs ON songs.id = song
        GROUP BY origin HAVING 2 * count(genres) > count(*)"""
    trusted_genres = f"""({asked("genres")} OR artist_key IN (SELECT artist_key FROM artist_genres)
        OR songs.id IN (SELECT song FROM catalog_songs WHERE origin IN ({with_genres})))"""
    trusted = dict.fromkeys(NUMBERS, "public") | dict.fromkeys(FEATURES, f"(public OR {asked('audio features')})")
    trusted["genres"] = trusted_genres
    # Only playlists and tables gave facts. Genres are words, so they go if a deleted origin could have given them.
    unbroken = "SELECT count(*) = coalesce(max(id), 0) FROM origins"
    alone = "SELECT count(*) = 1 AND NOT EXISTS (SELECT 1 FROM erasures) FROM members"
    kept = [name for name in trusted if name != "genres" or _run(unbroken).scalar() or _run(alone).scalar()]
    _run(f"""INSERT INTO alias_facts (alias, {", ".join(kept)})
        SELECT alias, {", ".join(f"CASE WHEN NOT {trusted[name]} THEN {name} END" for name in kept)}
        FROM (SELECT song, min(aliases.id) AS alias FROM aliases JOIN origins ON origins.id = origin
            WHERE source = 'playlists' AND aliases.member IS NOT NULL
            GROUP BY song HAVING count(DISTINCT aliases.member) = 1) AS listed JOIN songs ON songs.id = listed.song""")
    _run(f"DELETE FROM alias_facts WHERE {' AND '.join(f'{name} IS NULL' for name in trusted)}")
    for name, condition in trusted.items():
        _run(f"UPDATE songs SET {name} = NULL WHERE {name} IS NOT NULL AND NOT {condition}")


def _point_at_aliases() -> None:
    reported = "FROM reports JOIN owners ON owners.spelling = reports.spelling AND owners.origin = reports.origin"
    its = f"SELECT min(alias) {reported} WHERE play = plays.id"
    _run(f"UPDATE plays SET spelling = coalesce(({its} AND reports.spelling = plays.spelling), ({its}))")
    alias = "SELECT alias FROM owners WHERE owners.spelling = {}.spelling AND owners.origin = {}".format
    _run(f"UPDATE reports SET spelling = ({alias('reports', 'reports.origin')})")
    origin = "(SELECT origin FROM playlists WHERE id = playlist)"
    _run(f"UPDATE playlist_songs SET spelling = ({alias('playlist_songs', origin)})")
    for table in SPELLED:
        op.alter_column(table, "spelling", new_column_name="alias")
    if _run("SELECT 1 FROM songs LIMIT 1").first():
        _run("INSERT INTO state (name, value) VALUES ('rematch', 'true')")


def _hash_artists() -> None:
    """Artists' keys become numbers, which any database can index however long the name."""
    keys = _run("SELECT DISTINCT artist_key FROM songs").scalars().all()
    op.drop_column("songs", "artist")
    op.add_column("songs", sa.Column("artist", sa.BigInteger()))
    _run_many(
        "UPDATE songs SET artist = :new WHERE artist_key = :old", ({"old": k, "new": names.digest(k)} for k in keys)
    )
    op.drop_index(op.f("ix_songs_artist_key"), "songs")

    blocks = _run("SELECT member, artist_key, artist FROM blocked_artists").all()
    op.drop_table("blocked_artists")
    columns = [*_numbers("member", "artist_key"), *_texts("artist"), *_numbers("chosen_at", nullable=True)]
    _table("blocked_artists", ["member", "artist_key"], *columns)
    rows = ({"member": member, "key": names.digest(key), "artist": artist} for member, key, artist in blocks)
    _run_many("INSERT INTO blocked_artists (member, artist_key, artist) VALUES (:member, :key, :artist)", rows)

    genres = _run("SELECT artist_key, CAST(genres AS TEXT), origin FROM artist_genres").all()
    op.drop_table("artist_genres")
    columns = [*_numbers("artist"), sa.Column("genres", sa.JSON(), nullable=False), *_numbers("origin", nullable=True)]
    _table("artist_genres", ["artist"], *columns)
    _index("artist_genres", "origin")
    rows = ({"artist": names.digest(key), "genres": listed, "origin": origin} for key, listed, origin in genres)
    _run_many("INSERT INTO artist_genres (artist, genres, origin) VALUES (:artist, :genres, :origin)", rows)
