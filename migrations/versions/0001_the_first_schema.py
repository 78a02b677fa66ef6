"""The first schema"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "counters",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_counters")),
    )
    op.create_table(
        "erasures",
        sa.Column("receipt", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("receipt", name=op.f("pk_erasures")),
    )
    op.create_table(
        "members",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=True),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("timezone", sa.Text(), server_default="UTC", nullable=False),
        sa.Column("mood_weights", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("revision", sa.BigInteger(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_members")),
    )
    op.create_table(
        "mixes",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("guild", sa.BigInteger(), nullable=False),
        sa.Column("for_everyone", sa.Boolean(), nullable=False),
        sa.Column("fresh", sa.Boolean(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("songs", sa.JSON(), nullable=False),
        sa.Column("voted_out", sa.JSON(), nullable=False),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mixes")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_mixes_made_at"), "mixes", ["made_at"], unique=False)
    op.create_table(
        "servers",
        sa.Column("guild", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("announcement_channel", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("guild", name=op.f("pk_servers")),
    )
    op.create_table(
        "service_states",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("blocked_until", sa.BigInteger(), nullable=True),
        sa.Column("fault", sa.Text(), nullable=True),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("answered_at", sa.BigInteger(), nullable=True),
        sa.Column("next_turn", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_service_states")),
    )
    op.create_table(
        "songs",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("artist", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("artist_key", sa.Text(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), server_default="0", nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("spotify_id", sa.Text(), nullable=True),
        sa.Column("duration_ms", sa.BigInteger(), nullable=True),
        sa.Column("year", sa.Integer(), nullable=True),
        sa.Column("popularity", sa.Float(), nullable=True),
        sa.Column("genres", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("danceability", sa.Float(), nullable=True),
        sa.Column("energy", sa.Float(), nullable=True),
        sa.Column("loudness", sa.Float(), nullable=True),
        sa.Column("speechiness", sa.Float(), nullable=True),
        sa.Column("acousticness", sa.Float(), nullable=True),
        sa.Column("instrumentalness", sa.Float(), nullable=True),
        sa.Column("liveness", sa.Float(), nullable=True),
        sa.Column("valence", sa.Float(), nullable=True),
        sa.Column("tempo", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_songs")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_songs_artist_key"), "songs", ["artist_key"], unique=False)
    op.create_index(op.f("ix_songs_revision"), "songs", ["revision"], unique=False)
    op.create_table(
        "spotify_playlists",
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=True),
        sa.Column("spotify_id", sa.Text(), nullable=True),
        sa.Column("busy_until", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("mark", name=op.f("pk_spotify_playlists")),
    )
    op.create_table(
        "state",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_state")),
    )
    op.create_table(
        "blocked_artists",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("artist_key", sa.Text(), nullable=False),
        sa.Column("artist", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_blocked_artists_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", "artist_key", name=op.f("pk_blocked_artists")),
    )
    op.create_table(
        "house_playlists",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=True),
        sa.Column("guild", sa.BigInteger(), nullable=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("contents", sa.JSON(), nullable=False),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.Column("unannounced", sa.Boolean(), nullable=False),
        sa.Column("schedule", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_house_playlists_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_house_playlists")),
        sa.UniqueConstraint("mark", name=op.f("uq_house_playlists_mark")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_house_playlists_guild"), "house_playlists", ["guild"], unique=False)
    op.create_index(op.f("ix_house_playlists_member"), "house_playlists", ["member"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=True),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_jobs_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("kind", "key", name=op.f("pk_jobs")),
    )
    op.create_index(op.f("ix_jobs_kind_due_at"), "jobs", ["kind", "due_at"], unique=False)
    op.create_index(op.f("ix_jobs_member"), "jobs", ["member"], unique=False)
    op.create_table(
        "listening",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_listening_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", name=op.f("pk_listening")),
    )
    op.create_table(
        "lookups",
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("again_at", sa.BigInteger(), nullable=False),
        sa.Column("recording", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_lookups_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("song", "step", name=op.f("pk_lookups")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "memberships",
        sa.Column("guild", sa.BigInteger(), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_memberships_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("guild", "member", name=op.f("pk_memberships")),
    )
    op.create_index(op.f("ix_memberships_member"), "memberships", ["member"], unique=False)
    op.create_table(
        "mix_listeners",
        sa.Column("mix", sa.BigInteger(), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_mix_listeners_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["mix"], ["mixes.id"], name=op.f("fk_mix_listeners_mix"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("mix", "member", name=op.f("pk_mix_listeners")),
    )
    op.create_index(op.f("ix_mix_listeners_member"), "mix_listeners", ["member"], unique=False)
    op.create_table(
        "mix_votes",
        sa.Column("mix", sa.BigInteger(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_mix_votes_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["mix"], ["mixes.id"], name=op.f("fk_mix_votes_mix"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_mix_votes_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("mix", "song", "member", name=op.f("pk_mix_votes")),
    )
    op.create_index(op.f("ix_mix_votes_member"), "mix_votes", ["member"], unique=False)
    op.create_index(op.f("ix_mix_votes_song"), "mix_votes", ["song"], unique=False)
    op.create_table(
        "noticed_skips",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_noticed_skips_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_noticed_skips_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", "song", name=op.f("pk_noticed_skips")),
    )
    op.create_index(op.f("ix_noticed_skips_song"), "noticed_skips", ["song"], unique=False)
    op.create_table(
        "opinions",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_opinions_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_opinions_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", "song", name=op.f("pk_opinions")),
    )
    op.create_index(op.f("ix_opinions_song"), "opinions", ["song"], unique=False)
    op.create_table(
        "origins",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=True),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_origins_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_origins")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_origins_member"), "origins", ["member"], unique=False)
    op.create_table(
        "pauses",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("since", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_pauses_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", "since", name=op.f("pk_pauses")),
    )
    op.create_table(
        "plays",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.Column("played_ms", sa.BigInteger(), nullable=True),
        sa.Column("skipped", sa.Boolean(), nullable=True),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("spelling", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_plays_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_plays_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_plays")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_plays_member_ended_ms"), "plays", ["member", "ended_ms"], unique=False)
    op.create_index(op.f("ix_plays_song_member_skipped"), "plays", ["song", "member", "skipped"], unique=False)
    op.create_table(
        "related_songs",
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("other", sa.BigInteger(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["other"], ["songs.id"], name=op.f("fk_related_songs_other"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_related_songs_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("song", "other", name=op.f("pk_related_songs")),
    )
    op.create_index(op.f("ix_related_songs_other"), "related_songs", ["other"], unique=False)
    op.create_table(
        "rests",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_rests_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_rests_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", "song", name=op.f("pk_rests")),
    )
    op.create_index(op.f("ix_rests_song"), "rests", ["song"], unique=False)
    op.create_table(
        "shown_lists",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("songs", sa.JSON(), nullable=False),
        sa.Column("shown_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_shown_lists_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_shown_lists")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_shown_lists_member"), "shown_lists", ["member"], unique=False)
    op.create_index(op.f("ix_shown_lists_shown_at"), "shown_lists", ["shown_at"], unique=False)
    op.create_table(
        "spellings",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("artist", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("album", sa.Text(), nullable=False),
        sa.Column("spotify_id", sa.Text(), nullable=True),
        sa.Column("duration_ms", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_spellings_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_spellings")),
    )
    op.create_index(op.f("ix_spellings_key"), "spellings", ["key"], unique=False)
    op.create_index(op.f("ix_spellings_song"), "spellings", ["song"], unique=False)
    op.create_table(
        "spotify_ids",
        sa.Column("spotify_id", sa.Text(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_spotify_ids_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("spotify_id", name=op.f("pk_spotify_ids")),
    )
    op.create_index(op.f("ix_spotify_ids_song"), "spotify_ids", ["song"], unique=False)
    op.create_table(
        "spotify_searches",
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("spotify_id", sa.Text(), nullable=True),
        sa.Column("searched_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_spotify_searches_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("song", name=op.f("pk_spotify_searches")),
    )
    op.create_index(op.f("ix_spotify_searches_searched_at"), "spotify_searches", ["searched_at"], unique=False)
    op.create_table(
        "spotify_usage",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_spotify_usage_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", name=op.f("pk_spotify_usage")),
    )
    op.create_table(
        "upload_links",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.Column("used", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_upload_links_member"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", name=op.f("pk_upload_links")),
        sa.UniqueConstraint("digest", name=op.f("uq_upload_links_digest")),
    )
    op.create_table(
        "artist_genres",
        sa.Column("artist_key", sa.Text(), nullable=False),
        sa.Column("genres", sa.JSON(), nullable=False),
        sa.Column("origin", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["origin"], ["origins.id"], name=op.f("fk_artist_genres_origin"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("artist_key", name=op.f("pk_artist_genres")),
    )
    op.create_index(op.f("ix_artist_genres_origin"), "artist_genres", ["origin"], unique=False)
    op.create_table(
        "catalog_songs",
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("origin", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["origin"], ["origins.id"], name=op.f("fk_catalog_songs_origin"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_catalog_songs_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("song", "origin", name=op.f("pk_catalog_songs")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_catalog_songs_origin"), "catalog_songs", ["origin"], unique=False)
    op.create_table(
        "links",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("origin", sa.BigInteger(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("read_to", sa.BigInteger(), nullable=True),
        sa.Column("pass_start", sa.BigInteger(), nullable=True),
        sa.Column("before", sa.BigInteger(), nullable=True),
        sa.Column("page", sa.Integer(), nullable=False),
        sa.Column("fault", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_links_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["origin"], ["origins.id"], name=op.f("fk_links_origin"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", "source", name=op.f("pk_links")),
    )
    op.create_index(op.f("ix_links_origin"), "links", ["origin"], unique=False)
    op.create_table(
        "playlists",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("origin", sa.BigInteger(), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("replaced_by", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_playlists_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["origin"], ["origins.id"], name=op.f("fk_playlists_origin"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["replaced_by"], ["playlists.id"], name=op.f("fk_playlists_replaced_by"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_playlists")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_playlists_digest"), "playlists", ["digest"], unique=False)
    op.create_index(op.f("ix_playlists_member"), "playlists", ["member"], unique=False)
    op.create_index(op.f("ix_playlists_origin"), "playlists", ["origin"], unique=False)
    op.create_index(op.f("ix_playlists_replaced_by"), "playlists", ["replaced_by"], unique=False)
    op.create_table(
        "reports",
        sa.Column("play", sa.BigInteger(), nullable=False),
        sa.Column("origin", sa.BigInteger(), nullable=False),
        sa.Column("ended_ms", sa.BigInteger(), nullable=False),
        sa.Column("played_ms", sa.BigInteger(), nullable=True),
        sa.Column("skipped", sa.Boolean(), nullable=True),
        sa.Column("spelling", sa.BigInteger(), nullable=True),
        sa.Column("started_ms", sa.BigInteger(), nullable=True),
        sa.Column("ref", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["origin"], ["origins.id"], name=op.f("fk_reports_origin"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["play"], ["plays.id"], name=op.f("fk_reports_play"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("play", "origin", name=op.f("pk_reports")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_reports_origin_ref"), "reports", ["origin", "ref"], unique=False)
    op.create_table(
        "playlist_songs",
        sa.Column("playlist", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("spelling", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["playlist"], ["playlists.id"], name=op.f("fk_playlist_songs_playlist"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_playlist_songs_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("playlist", "position", name=op.f("pk_playlist_songs")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_playlist_songs_song"), "playlist_songs", ["song"], unique=False)
