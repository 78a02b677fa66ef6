-- Invented rows. See tests/support/samples.py.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE artist_genres (
	artist_key TEXT NOT NULL,
	genres JSON NOT NULL,
	origin BIGINT,
	CONSTRAINT pk_artist_genres PRIMARY KEY (artist_key),
	CONSTRAINT fk_artist_genres_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE
);
INSERT INTO "artist_genres" VALUES('invented','{"invented": [1, "\u00e9"]}',1);
CREATE TABLE blocked_artists (
	member BIGINT NOT NULL,
	artist_key TEXT NOT NULL,
	artist TEXT NOT NULL,
	CONSTRAINT pk_blocked_artists PRIMARY KEY (member, artist_key),
	CONSTRAINT fk_blocked_artists_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "blocked_artists" VALUES(101,'invented','invented');
CREATE TABLE catalog_songs (
	song BIGINT NOT NULL,
	origin BIGINT NOT NULL,
	CONSTRAINT pk_catalog_songs PRIMARY KEY (song, origin),
	CONSTRAINT fk_catalog_songs_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE,
	CONSTRAINT fk_catalog_songs_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "catalog_songs" VALUES(1,1);
CREATE TABLE counters (
	name TEXT NOT NULL,
	value BIGINT NOT NULL,
	CONSTRAINT pk_counters PRIMARY KEY (name)
);
INSERT INTO "counters" VALUES('database',108173330781132708);
INSERT INTO "counters" VALUES('members',4);
INSERT INTO "counters" VALUES('songs ids',10);
INSERT INTO "counters" VALUES('spellings ids',10);
INSERT INTO "counters" VALUES('songs',2);
INSERT INTO "counters" VALUES('plays ids',10);
CREATE TABLE erasures (
	receipt TEXT NOT NULL,
	CONSTRAINT pk_erasures PRIMARY KEY (receipt)
);
INSERT INTO "erasures" VALUES('invented');
CREATE TABLE house_playlists (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	member BIGINT,
	guild BIGINT,
	"key" TEXT NOT NULL,
	mark TEXT NOT NULL,
	name TEXT NOT NULL,
	contents JSON NOT NULL,
	made_at BIGINT NOT NULL,
	pending BOOLEAN NOT NULL,
	unannounced BOOLEAN NOT NULL,
	schedule JSON,
	revision INTEGER NOT NULL,
	CONSTRAINT fk_house_playlists_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT uq_house_playlists_mark UNIQUE (mark)
);
INSERT INTO "house_playlists" VALUES(1,101,1,'invented','invented','invented','{"invented": [1, "\u00e9"]}',1780272000000,1,1,'{"invented": [1, "\u00e9"]}',1);
CREATE TABLE jobs (
	kind TEXT NOT NULL,
	"key" TEXT NOT NULL,
	member BIGINT,
	due_at BIGINT NOT NULL,
	failures INTEGER DEFAULT '0' NOT NULL,
	CONSTRAINT pk_jobs PRIMARY KEY (kind, "key"),
	CONSTRAINT fk_jobs_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES('invented','invented',101,1780272000000,1);
CREATE TABLE links (
	member BIGINT NOT NULL,
	source TEXT NOT NULL,
	origin BIGINT NOT NULL,
	account TEXT NOT NULL,
	read_to BIGINT,
	pass_start BIGINT,
	"before" BIGINT,
	page INTEGER NOT NULL,
	fault TEXT,
	CONSTRAINT pk_links PRIMARY KEY (member, source),
	CONSTRAINT fk_links_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_links_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES(101,'invented',1,'invented',1,1,1,1,'invented');
CREATE TABLE listening (
	member BIGINT NOT NULL,
	state TEXT NOT NULL,
	CONSTRAINT pk_listening PRIMARY KEY (member),
	CONSTRAINT fk_listening_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "listening" VALUES(101,'invented');
CREATE TABLE lookups (
	song BIGINT NOT NULL,
	step TEXT NOT NULL,
	again_at BIGINT NOT NULL,
	recording TEXT,
	CONSTRAINT pk_lookups PRIMARY KEY (song, step),
	CONSTRAINT fk_lookups_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "lookups" VALUES(1,'invented',1780272000000,'invented');
CREATE TABLE members (
	id BIGINT NOT NULL,
	started_at BIGINT,
	paused BOOLEAN NOT NULL,
	timezone TEXT DEFAULT 'UTC' NOT NULL,
	mood_weights JSON,
	revision BIGINT DEFAULT '0' NOT NULL,
	CONSTRAINT pk_members PRIMARY KEY (id)
);
INSERT INTO "members" VALUES(101,1780272000000,0,'UTC',NULL,2);
INSERT INTO "members" VALUES(102,1780272000000,0,'UTC',NULL,4);
CREATE TABLE memberships (
	guild BIGINT NOT NULL,
	member BIGINT NOT NULL,
	CONSTRAINT pk_memberships PRIMARY KEY (guild, member),
	CONSTRAINT fk_memberships_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "memberships" VALUES(8388608,101);
INSERT INTO "memberships" VALUES(8388608,102);
CREATE TABLE mix_listeners (
	mix BIGINT NOT NULL,
	member BIGINT NOT NULL,
	CONSTRAINT pk_mix_listeners PRIMARY KEY (mix, member),
	CONSTRAINT fk_mix_listeners_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_mix_listeners_mix FOREIGN KEY(mix) REFERENCES mixes (id) ON DELETE CASCADE
);
INSERT INTO "mix_listeners" VALUES(1,101);
CREATE TABLE mix_votes (
	mix BIGINT NOT NULL,
	song BIGINT NOT NULL,
	member BIGINT NOT NULL,
	CONSTRAINT pk_mix_votes PRIMARY KEY (mix, song, member),
	CONSTRAINT fk_mix_votes_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_mix_votes_mix FOREIGN KEY(mix) REFERENCES mixes (id) ON DELETE CASCADE,
	CONSTRAINT fk_mix_votes_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "mix_votes" VALUES(1,1,101);
CREATE TABLE mixes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	guild BIGINT NOT NULL,
	for_everyone BOOLEAN NOT NULL,
	fresh BOOLEAN NOT NULL,
	size INTEGER NOT NULL,
	songs JSON NOT NULL,
	voted_out JSON NOT NULL,
	made_at BIGINT NOT NULL
);
INSERT INTO "mixes" VALUES(1,1,1,1,1,'{"invented": [1, "\u00e9"]}','{"invented": [1, "\u00e9"]}',1780272000000);
CREATE TABLE noticed_skips (
	member BIGINT NOT NULL,
	song BIGINT NOT NULL,
	CONSTRAINT pk_noticed_skips PRIMARY KEY (member, song),
	CONSTRAINT fk_noticed_skips_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_noticed_skips_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "noticed_skips" VALUES(101,1);
CREATE TABLE opinions (
	member BIGINT NOT NULL,
	song BIGINT NOT NULL,
	verdict TEXT NOT NULL,
	CONSTRAINT pk_opinions PRIMARY KEY (member, song),
	CONSTRAINT fk_opinions_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_opinions_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "opinions" VALUES(101,1,'invented');
CREATE TABLE origins (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	member BIGINT,
	source TEXT NOT NULL,
	name TEXT NOT NULL,
	created_at BIGINT NOT NULL,
	digest TEXT,
	finished BOOLEAN NOT NULL,
	CONSTRAINT fk_origins_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "origins" VALUES(1,101,'spotify-extended','history.json',1780272000000,'68871cb58c2a59770e892e9dd66b29cdb8f6c6692a8d94f3acfedc6096a8dbe2',1);
INSERT INTO "origins" VALUES(2,102,'spotify-extended','history.json',1780272000000,'287dd1ee7742e70758f9bd8736f640506d8389be801476acc5778b6c0dd8491d',1);
CREATE TABLE pauses (
	member BIGINT NOT NULL,
	since BIGINT NOT NULL,
	until BIGINT,
	CONSTRAINT pk_pauses PRIMARY KEY (member, since),
	CONSTRAINT fk_pauses_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "pauses" VALUES(101,1780272000000,1780272000000);
CREATE TABLE playlist_songs (
	playlist BIGINT NOT NULL,
	position INTEGER NOT NULL,
	song BIGINT NOT NULL,
	spelling BIGINT,
	CONSTRAINT pk_playlist_songs PRIMARY KEY (playlist, position),
	CONSTRAINT fk_playlist_songs_playlist FOREIGN KEY(playlist) REFERENCES playlists (id) ON DELETE CASCADE,
	CONSTRAINT fk_playlist_songs_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "playlist_songs" VALUES(1,1,1,1);
CREATE TABLE playlists (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	origin BIGINT NOT NULL,
	member BIGINT,
	name TEXT NOT NULL,
	digest TEXT,
	replaced_by BIGINT,
	CONSTRAINT fk_playlists_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_playlists_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE,
	CONSTRAINT fk_playlists_replaced_by FOREIGN KEY(replaced_by) REFERENCES playlists (id) ON DELETE SET NULL
);
INSERT INTO "playlists" VALUES(1,1,101,'invented','invented',NULL);
CREATE TABLE plays (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	member BIGINT NOT NULL,
	song BIGINT NOT NULL,
	ended_ms BIGINT NOT NULL,
	played_ms BIGINT,
	skipped BOOLEAN,
	source TEXT NOT NULL,
	spelling BIGINT,
	CONSTRAINT fk_plays_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_plays_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "plays" VALUES(1,101,1,1704067200000,200000,0,'spotify-extended',1);
INSERT INTO "plays" VALUES(2,101,2,1704067440000,200000,0,'spotify-extended',2);
INSERT INTO "plays" VALUES(3,101,3,1704067680000,200000,0,'spotify-extended',3);
INSERT INTO "plays" VALUES(4,101,4,1704067920000,200000,0,'spotify-extended',4);
INSERT INTO "plays" VALUES(5,101,5,1704068160000,200000,0,'spotify-extended',5);
INSERT INTO "plays" VALUES(6,101,6,1704068400000,200000,0,'spotify-extended',6);
INSERT INTO "plays" VALUES(7,102,7,1704067200000,200000,0,'spotify-extended',7);
INSERT INTO "plays" VALUES(8,102,8,1704067440000,200000,0,'spotify-extended',8);
INSERT INTO "plays" VALUES(9,102,9,1704067680000,200000,0,'spotify-extended',9);
INSERT INTO "plays" VALUES(10,102,10,1704067920000,200000,0,'spotify-extended',10);
CREATE TABLE related_songs (
	song BIGINT NOT NULL,
	other BIGINT NOT NULL,
	score FLOAT NOT NULL,
	CONSTRAINT pk_related_songs PRIMARY KEY (song, other),
	CONSTRAINT fk_related_songs_other FOREIGN KEY(other) REFERENCES songs (id) ON DELETE CASCADE,
	CONSTRAINT fk_related_songs_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "related_songs" VALUES(1,1,0.25);
CREATE TABLE reports (
	play BIGINT NOT NULL,
	origin BIGINT NOT NULL,
	ended_ms BIGINT NOT NULL,
	played_ms BIGINT,
	skipped BOOLEAN,
	spelling BIGINT,
	started_ms BIGINT,
	ref BIGINT,
	CONSTRAINT pk_reports PRIMARY KEY (play, origin),
	CONSTRAINT fk_reports_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE,
	CONSTRAINT fk_reports_play FOREIGN KEY(play) REFERENCES plays (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "reports" VALUES(1,1,1704067200000,200000,0,1,NULL,NULL);
INSERT INTO "reports" VALUES(2,1,1704067440000,200000,0,2,1704067200000,NULL);
INSERT INTO "reports" VALUES(3,1,1704067680000,200000,0,3,1704067440000,NULL);
INSERT INTO "reports" VALUES(4,1,1704067920000,200000,0,4,1704067680000,NULL);
INSERT INTO "reports" VALUES(5,1,1704068160000,200000,0,5,1704067920000,NULL);
INSERT INTO "reports" VALUES(6,1,1704068400000,200000,0,6,1704068160000,NULL);
INSERT INTO "reports" VALUES(7,2,1704067200000,200000,0,7,NULL,NULL);
INSERT INTO "reports" VALUES(8,2,1704067440000,200000,0,8,1704067200000,NULL);
INSERT INTO "reports" VALUES(9,2,1704067680000,200000,0,9,1704067440000,NULL);
INSERT INTO "reports" VALUES(10,2,1704067920000,200000,0,10,1704067680000,NULL);
CREATE TABLE rests (
	member BIGINT NOT NULL,
	song BIGINT NOT NULL,
	until BIGINT NOT NULL,
	CONSTRAINT pk_rests PRIMARY KEY (member, song),
	CONSTRAINT fk_rests_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_rests_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "rests" VALUES(101,1,1780272000000);
CREATE TABLE servers (
	guild BIGINT NOT NULL,
	announcement_channel BIGINT,
	CONSTRAINT pk_servers PRIMARY KEY (guild)
);
INSERT INTO "servers" VALUES(1,1);
CREATE TABLE service_states (
	name TEXT NOT NULL,
	blocked_until BIGINT,
	fault TEXT,
	failures INTEGER DEFAULT '0' NOT NULL,
	answered_at BIGINT,
	next_turn BIGINT,
	CONSTRAINT pk_service_states PRIMARY KEY (name)
);
INSERT INTO "service_states" VALUES('invented',1780272000000,'invented',1,1780272000000,1780272000000);
CREATE TABLE shown_lists (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	member BIGINT NOT NULL,
	name TEXT NOT NULL,
	songs JSON NOT NULL,
	shown_at BIGINT NOT NULL,
	CONSTRAINT fk_shown_lists_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "shown_lists" VALUES(1,101,'invented','{"invented": [1, "\u00e9"]}',1780272000000);
CREATE TABLE songs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	artist TEXT NOT NULL,
	title TEXT NOT NULL,
	artist_key TEXT NOT NULL,
	public BOOLEAN NOT NULL,
	confirmed BOOLEAN DEFAULT '0' NOT NULL,
	revision BIGINT NOT NULL,
	spotify_id TEXT,
	duration_ms BIGINT,
	year INTEGER,
	popularity FLOAT,
	genres JSON,
	danceability FLOAT,
	energy FLOAT,
	loudness FLOAT,
	speechiness FLOAT,
	acousticness FLOAT,
	instrumentalness FLOAT,
	liveness FLOAT,
	valence FLOAT,
	tempo FLOAT
);
INSERT INTO "songs" VALUES(1,'Foxglen','Song 0','foxglen',0,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(2,'Foxglen','Song 1','foxglen',0,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(3,'Foxglen','Song 4','foxglen',0,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(4,'Foxglen','Song 9','foxglen',0,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(5,'Foxglen','Song 16','foxglen',0,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(6,'Foxglen','Song 25','foxglen',0,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(7,'Moss & the Lanterns','Song 0','mossandthelanterns',0,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(8,'Moss & the Lanterns','Song 1','mossandthelanterns',0,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(9,'Moss & the Lanterns','Song 4','mossandthelanterns',0,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "songs" VALUES(10,'Moss & the Lanterns','Song 9','mossandthelanterns',0,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE spellings (
	id INTEGER NOT NULL,
	song BIGINT NOT NULL,
	"key" TEXT NOT NULL,
	artist TEXT NOT NULL,
	title TEXT NOT NULL,
	album TEXT NOT NULL,
	spotify_id TEXT,
	duration_ms BIGINT,
	CONSTRAINT pk_spellings PRIMARY KEY (id),
	CONSTRAINT fk_spellings_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "spellings" VALUES(1,1,'foxglen|song0','Foxglen','Song 0','',NULL,NULL);
INSERT INTO "spellings" VALUES(2,2,'foxglen|song1','Foxglen','Song 1','',NULL,NULL);
INSERT INTO "spellings" VALUES(3,3,'foxglen|song4','Foxglen','Song 4','',NULL,NULL);
INSERT INTO "spellings" VALUES(4,4,'foxglen|song9','Foxglen','Song 9','',NULL,NULL);
INSERT INTO "spellings" VALUES(5,5,'foxglen|song16','Foxglen','Song 16','',NULL,NULL);
INSERT INTO "spellings" VALUES(6,6,'foxglen|song25','Foxglen','Song 25','',NULL,NULL);
INSERT INTO "spellings" VALUES(7,7,'mossandthelanterns|song0','Moss & the Lanterns','Song 0','',NULL,NULL);
INSERT INTO "spellings" VALUES(8,8,'mossandthelanterns|song1','Moss & the Lanterns','Song 1','',NULL,NULL);
INSERT INTO "spellings" VALUES(9,9,'mossandthelanterns|song4','Moss & the Lanterns','Song 4','',NULL,NULL);
INSERT INTO "spellings" VALUES(10,10,'mossandthelanterns|song9','Moss & the Lanterns','Song 9','',NULL,NULL);
CREATE TABLE spotify_ids (
	spotify_id TEXT NOT NULL,
	song BIGINT NOT NULL,
	CONSTRAINT pk_spotify_ids PRIMARY KEY (spotify_id),
	CONSTRAINT fk_spotify_ids_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "spotify_ids" VALUES('invented',1);
CREATE TABLE spotify_playlists (
	mark TEXT NOT NULL,
	account TEXT,
	spotify_id TEXT,
	busy_until BIGINT,
	CONSTRAINT pk_spotify_playlists PRIMARY KEY (mark)
);
INSERT INTO "spotify_playlists" VALUES('invented','invented','invented',1780272000000);
CREATE TABLE spotify_searches (
	song BIGINT NOT NULL,
	spotify_id TEXT,
	searched_at BIGINT NOT NULL,
	CONSTRAINT pk_spotify_searches PRIMARY KEY (song),
	CONSTRAINT fk_spotify_searches_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "spotify_searches" VALUES(1,'invented',1780272000000);
CREATE TABLE spotify_usage (
	member BIGINT NOT NULL,
	until BIGINT NOT NULL,
	calls INTEGER NOT NULL,
	CONSTRAINT pk_spotify_usage PRIMARY KEY (member),
	CONSTRAINT fk_spotify_usage_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "spotify_usage" VALUES(101,1780272000000,1);
CREATE TABLE state (
	name TEXT NOT NULL,
	value JSON NOT NULL,
	CONSTRAINT pk_state PRIMARY KEY (name)
);
INSERT INTO "state" VALUES('invented','{"invented": [1, "\u00e9"]}');
CREATE TABLE upload_links (
	member BIGINT NOT NULL,
	digest TEXT NOT NULL,
	expires_at BIGINT NOT NULL,
	used BOOLEAN NOT NULL,
	CONSTRAINT pk_upload_links PRIMARY KEY (member),
	CONSTRAINT fk_upload_links_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT uq_upload_links_digest UNIQUE (digest)
);
INSERT INTO "upload_links" VALUES(101,'invented',1780272000000,1);
CREATE INDEX ix_mixes_made_at ON mixes (made_at);
CREATE INDEX ix_songs_artist_key ON songs (artist_key);
CREATE INDEX ix_songs_revision ON songs (revision);
CREATE INDEX ix_house_playlists_guild ON house_playlists (guild);
CREATE INDEX ix_house_playlists_member ON house_playlists (member);
CREATE INDEX ix_jobs_kind_due_at ON jobs (kind, due_at);
CREATE INDEX ix_jobs_member ON jobs (member);
CREATE INDEX ix_memberships_member ON memberships (member);
CREATE INDEX ix_mix_listeners_member ON mix_listeners (member);
CREATE INDEX ix_mix_votes_member ON mix_votes (member);
CREATE INDEX ix_mix_votes_song ON mix_votes (song);
CREATE INDEX ix_noticed_skips_song ON noticed_skips (song);
CREATE INDEX ix_opinions_song ON opinions (song);
CREATE INDEX ix_origins_member ON origins (member);
CREATE INDEX ix_plays_member_ended_ms ON plays (member, ended_ms);
CREATE INDEX ix_plays_song_member_skipped ON plays (song, member, skipped);
CREATE INDEX ix_related_songs_other ON related_songs (other);
CREATE INDEX ix_rests_song ON rests (song);
CREATE INDEX ix_shown_lists_member ON shown_lists (member);
CREATE INDEX ix_shown_lists_shown_at ON shown_lists (shown_at);
CREATE INDEX ix_spellings_key ON spellings ("key");
CREATE INDEX ix_spellings_song ON spellings (song);
CREATE INDEX ix_spotify_ids_song ON spotify_ids (song);
CREATE INDEX ix_spotify_searches_searched_at ON spotify_searches (searched_at);
CREATE INDEX ix_artist_genres_origin ON artist_genres (origin);
CREATE INDEX ix_catalog_songs_origin ON catalog_songs (origin);
CREATE INDEX ix_links_origin ON links (origin);
CREATE INDEX ix_playlists_digest ON playlists (digest);
CREATE INDEX ix_playlists_member ON playlists (member);
CREATE INDEX ix_playlists_origin ON playlists (origin);
CREATE INDEX ix_playlists_replaced_by ON playlists (replaced_by);
CREATE INDEX ix_reports_origin_ref ON reports (origin, ref);
CREATE INDEX ix_playlist_songs_song ON playlist_songs (song);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('origins',2);
INSERT INTO "sqlite_sequence" VALUES('songs',10);
INSERT INTO "sqlite_sequence" VALUES('plays',10);
INSERT INTO "sqlite_sequence" VALUES('mixes',1);
INSERT INTO "sqlite_sequence" VALUES('house_playlists',1);
INSERT INTO "sqlite_sequence" VALUES('shown_lists',1);
INSERT INTO "sqlite_sequence" VALUES('playlists',1);
COMMIT;
