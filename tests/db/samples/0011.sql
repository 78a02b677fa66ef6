-- Invented rows. See tests/support/samples.py.
BEGIN TRANSACTION;
CREATE TABLE account_owners (
	guild BIGINT NOT NULL,
	origin BIGINT NOT NULL,
	CONSTRAINT pk_account_owners PRIMARY KEY (guild, origin),
	CONSTRAINT fk_account_owners_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE
);
INSERT INTO "account_owners" VALUES(1,1);
CREATE TABLE albums (
	"key" BIGINT NOT NULL,
	origin BIGINT NOT NULL,
	artist TEXT NOT NULL,
	title TEXT NOT NULL,
	year INTEGER,
	cover TEXT,
	CONSTRAINT pk_albums PRIMARY KEY ("key", origin),
	CONSTRAINT fk_albums_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "albums" VALUES(1,1,'invented','invented',1,'invented');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0011');
CREATE TABLE alias_facts (
	alias BIGINT NOT NULL,
	year INTEGER,
	genres JSON,
	popularity FLOAT,
	danceability FLOAT,
	energy FLOAT,
	loudness FLOAT,
	speechiness FLOAT,
	acousticness FLOAT,
	instrumentalness FLOAT,
	liveness FLOAT,
	valence FLOAT,
	tempo FLOAT,
	CONSTRAINT pk_alias_facts PRIMARY KEY (alias),
	CONSTRAINT fk_alias_facts_alias FOREIGN KEY(alias) REFERENCES aliases (id) ON DELETE CASCADE
);
INSERT INTO "alias_facts" VALUES(1,1,'{"invented": [1, "\u00e9"]}',0.25,0.25,0.25,0.25,0.25,0.25,0.25,0.25,0.25,0.25);
CREATE TABLE aliases (
	id INTEGER NOT NULL,
	origin BIGINT NOT NULL,
	member BIGINT,
	trust INTEGER NOT NULL,
	song BIGINT NOT NULL,
	artist TEXT NOT NULL,
	title TEXT NOT NULL,
	album TEXT NOT NULL,
	spotify_id TEXT,
	duration_ms BIGINT,
	track_number BIGINT,
	credit TEXT,
	is_split BOOLEAN NOT NULL,
	"key" BIGINT NOT NULL,
	stem BIGINT,
	album_key BIGINT,
	CONSTRAINT pk_aliases PRIMARY KEY (id),
	CONSTRAINT fk_aliases_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE,
	CONSTRAINT fk_aliases_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_aliases_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "aliases" VALUES(1,1,101,2,1,'Foxglen','Song 0','',NULL,NULL,NULL,NULL,0,7164267311588855663,NULL,NULL);
INSERT INTO "aliases" VALUES(2,1,101,2,2,'Foxglen','Song 1','',NULL,NULL,NULL,NULL,0,5446606098465074010,NULL,NULL);
INSERT INTO "aliases" VALUES(3,1,101,2,3,'Foxglen','Song 4','',NULL,NULL,NULL,NULL,0,6112528966328065990,NULL,NULL);
INSERT INTO "aliases" VALUES(4,1,101,2,4,'Foxglen','Song 9','',NULL,NULL,NULL,NULL,0,4037172594375958022,NULL,NULL);
INSERT INTO "aliases" VALUES(5,1,101,2,5,'Foxglen','Song 16','',NULL,NULL,NULL,NULL,0,1753237379247598671,NULL,NULL);
INSERT INTO "aliases" VALUES(6,1,101,2,6,'Foxglen','Song 25','',NULL,NULL,NULL,NULL,0,3694418285462302540,NULL,NULL);
INSERT INTO "aliases" VALUES(7,2,102,2,7,'Moss & the Lanterns','Song 0','',NULL,NULL,NULL,NULL,0,3338476837594904453,6529258210646119570,NULL);
INSERT INTO "aliases" VALUES(8,2,102,2,8,'Moss & the Lanterns','Song 1','',NULL,NULL,NULL,NULL,0,6427327765494270144,1126728759600723836,NULL);
INSERT INTO "aliases" VALUES(9,2,102,2,9,'Moss & the Lanterns','Song 4','',NULL,NULL,NULL,NULL,0,8381023918059059044,2069976542212925868,NULL);
INSERT INTO "aliases" VALUES(10,2,102,2,10,'Moss & the Lanterns','Song 9','',NULL,NULL,NULL,NULL,0,1367724125985054533,1307551510352553300,NULL);
CREATE TABLE announced_songs (
	origin BIGINT NOT NULL,
	state TEXT NOT NULL,
	CONSTRAINT pk_announced_songs PRIMARY KEY (origin),
	CONSTRAINT fk_announced_songs_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE
);
INSERT INTO "announced_songs" VALUES(1,'invented');
CREATE TABLE artist_genres (
	artist BIGINT NOT NULL,
	genres JSON NOT NULL,
	origin BIGINT,
	CONSTRAINT pk_artist_genres PRIMARY KEY (artist),
	CONSTRAINT fk_artist_genres_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE
);
INSERT INTO "artist_genres" VALUES(1,'{"invented": [1, "\u00e9"]}',1);
CREATE TABLE artists (
	"key" BIGINT NOT NULL,
	origin BIGINT NOT NULL,
	name TEXT NOT NULL,
	CONSTRAINT pk_artists PRIMARY KEY ("key", origin),
	CONSTRAINT fk_artists_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "artists" VALUES(2194708077838283937,1,'Foxglen');
INSERT INTO "artists" VALUES(5140656775936089605,2,'Moss & the Lanterns');
CREATE TABLE blocked_artists (
	member BIGINT NOT NULL,
	artist_key BIGINT NOT NULL,
	artist TEXT NOT NULL,
	chosen_at BIGINT,
	CONSTRAINT pk_blocked_artists PRIMARY KEY (member, artist_key),
	CONSTRAINT fk_blocked_artists_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "blocked_artists" VALUES(101,1,'invented',1780272000000);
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
CREATE TABLE choices (
	member BIGINT NOT NULL,
	topic TEXT NOT NULL,
	made_at BIGINT NOT NULL,
	CONSTRAINT pk_choices PRIMARY KEY (member, topic),
	CONSTRAINT fk_choices_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "choices" VALUES(101,'server 8388608',1780272000000);
INSERT INTO "choices" VALUES(102,'server 8388608',1780272000000);
CREATE TABLE counters (
	name TEXT NOT NULL,
	value BIGINT NOT NULL,
	CONSTRAINT pk_counters PRIMARY KEY (name)
);
INSERT INTO "counters" VALUES('database',210482307721927005);
INSERT INTO "counters" VALUES('members',4);
INSERT INTO "counters" VALUES('songs ids',10);
INSERT INTO "counters" VALUES('aliases ids',10);
INSERT INTO "counters" VALUES('songs',2);
INSERT INTO "counters" VALUES('plays ids',10);
CREATE TABLE credits (
	song BIGINT NOT NULL,
	member BIGINT NOT NULL,
	position INTEGER NOT NULL,
	artist BIGINT NOT NULL,
	CONSTRAINT pk_credits PRIMARY KEY (song, member, position),
	CONSTRAINT fk_credits_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE,
	CONSTRAINT fk_credits_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "credits" VALUES(1,101,0,2194708077838283937);
INSERT INTO "credits" VALUES(2,101,0,2194708077838283937);
INSERT INTO "credits" VALUES(3,101,0,2194708077838283937);
INSERT INTO "credits" VALUES(4,101,0,2194708077838283937);
INSERT INTO "credits" VALUES(5,101,0,2194708077838283937);
INSERT INTO "credits" VALUES(6,101,0,2194708077838283937);
INSERT INTO "credits" VALUES(7,102,0,5140656775936089605);
INSERT INTO "credits" VALUES(8,102,0,5140656775936089605);
INSERT INTO "credits" VALUES(9,102,0,5140656775936089605);
INSERT INTO "credits" VALUES(10,102,0,5140656775936089605);
CREATE TABLE erasures (
	receipt TEXT NOT NULL,
	CONSTRAINT pk_erasures PRIMARY KEY (receipt)
);
INSERT INTO "erasures" VALUES('invented');
CREATE TABLE favourite_songs (
	member BIGINT NOT NULL,
	song BIGINT NOT NULL,
	favourite TEXT NOT NULL,
	CONSTRAINT pk_favourite_songs PRIMARY KEY (member, song),
	CONSTRAINT fk_favourite_songs_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_favourite_songs_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "favourite_songs" VALUES(101,1,'invented');
CREATE TABLE found_facts (
	song BIGINT NOT NULL,
	member BIGINT NOT NULL,
	spotify_id TEXT,
	cover TEXT,
	year INTEGER,
	CONSTRAINT pk_found_facts PRIMARY KEY (song, member),
	CONSTRAINT fk_found_facts_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE,
	CONSTRAINT fk_found_facts_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "found_facts" VALUES(1,101,'invented','invented',1);
CREATE TABLE gift_settings (
	member BIGINT NOT NULL,
	accept BOOLEAN NOT NULL,
	tell_givers BOOLEAN NOT NULL,
	CONSTRAINT pk_gift_settings PRIMARY KEY (member),
	CONSTRAINT fk_gift_settings_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "gift_settings" VALUES(101,1,1);
CREATE TABLE gifts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	member BIGINT NOT NULL,
	recipient BIGINT NOT NULL,
	song BIGINT NOT NULL,
	sent_at BIGINT NOT NULL,
	CONSTRAINT fk_gifts_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_gifts_recipient FOREIGN KEY(recipient) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_gifts_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "gifts" VALUES(1,101,101,1,1780272000000);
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
CREATE TABLE members (
	id BIGINT NOT NULL,
	started_at BIGINT,
	paused BOOLEAN NOT NULL,
	timezone TEXT DEFAULT 'UTC' NOT NULL,
	mood_weights JSON,
	revision BIGINT DEFAULT '0' NOT NULL, other_players BOOLEAN, music_service TEXT DEFAULT 'spotify' NOT NULL, public_answers BOOLEAN DEFAULT 0 NOT NULL,
	CONSTRAINT pk_members PRIMARY KEY (id)
);
INSERT INTO "members" VALUES(101,1780272000000,0,'UTC',NULL,2,1,'spotify',1);
INSERT INTO "members" VALUES(102,1780272000000,0,'UTC',NULL,4,1,'spotify',1);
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
, reshuffled JSON);
INSERT INTO "mixes" VALUES(1,1,1,1,1,'{"invented": [1, "\u00e9"]}','{"invented": [1, "\u00e9"]}',1780272000000,'{"invented": [1, "\u00e9"]}');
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
	verdict TEXT NOT NULL, chosen_at BIGINT,
	CONSTRAINT pk_opinions PRIMARY KEY (member, song),
	CONSTRAINT fk_opinions_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_opinions_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "opinions" VALUES(101,1,'invented',1780272000000);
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
INSERT INTO "origins" VALUES(1,101,'spotify-extended','history.json',1780272000000,'68871cb58c2a59770e892e9dd66b29cdb8f6c6692a8d94f3acfedc6096a8dbe2:58ade9e1a55e8822',1);
INSERT INTO "origins" VALUES(2,102,'spotify-extended','history.json',1780272000000,'287dd1ee7742e70758f9bd8736f640506d8389be801476acc5778b6c0dd8491d:36012ad7d966b6aa',1);
CREATE TABLE pauses (
	member BIGINT NOT NULL,
	since BIGINT NOT NULL,
	until BIGINT,
	CONSTRAINT pk_pauses PRIMARY KEY (member, since),
	CONSTRAINT fk_pauses_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "pauses" VALUES(101,1780272000000,1780272000000);
CREATE TABLE player_tokens (
	token_hash TEXT NOT NULL,
	member BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	client TEXT,
	used_at BIGINT,
	CONSTRAINT pk_player_tokens PRIMARY KEY (token_hash),
	CONSTRAINT fk_player_tokens_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "player_tokens" VALUES('invented',101,1780272000000,'invented',1780272000000);
CREATE TABLE playlist_songs (
	playlist BIGINT NOT NULL,
	position INTEGER NOT NULL,
	song BIGINT NOT NULL,
	alias BIGINT,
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
	alias BIGINT,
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
CREATE TABLE received_gifts (
	gift BIGINT NOT NULL,
	member BIGINT NOT NULL,
	song BIGINT NOT NULL,
	seen BOOLEAN NOT NULL,
	CONSTRAINT pk_received_gifts PRIMARY KEY (gift),
	CONSTRAINT fk_received_gifts_gift FOREIGN KEY(gift) REFERENCES gifts (id) ON DELETE CASCADE,
	CONSTRAINT fk_received_gifts_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_received_gifts_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "received_gifts" VALUES(1,101,1,1);
CREATE TABLE reports (
	play BIGINT NOT NULL,
	origin BIGINT NOT NULL,
	ended_ms BIGINT NOT NULL,
	played_ms BIGINT,
	skipped BOOLEAN,
	alias BIGINT,
	started_ms BIGINT,
	ref BIGINT, logged_ms BIGINT,
	CONSTRAINT pk_reports PRIMARY KEY (play, origin),
	CONSTRAINT fk_reports_origin FOREIGN KEY(origin) REFERENCES origins (id) ON DELETE CASCADE,
	CONSTRAINT fk_reports_play FOREIGN KEY(play) REFERENCES plays (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "reports" VALUES(1,1,1704067200000,200000,0,1,NULL,NULL,NULL);
INSERT INTO "reports" VALUES(2,1,1704067440000,200000,0,2,1704067200000,NULL,NULL);
INSERT INTO "reports" VALUES(3,1,1704067680000,200000,0,3,1704067440000,NULL,NULL);
INSERT INTO "reports" VALUES(4,1,1704067920000,200000,0,4,1704067680000,NULL,NULL);
INSERT INTO "reports" VALUES(5,1,1704068160000,200000,0,5,1704067920000,NULL,NULL);
INSERT INTO "reports" VALUES(6,1,1704068400000,200000,0,6,1704068160000,NULL,NULL);
INSERT INTO "reports" VALUES(7,2,1704067200000,200000,0,7,NULL,NULL,NULL);
INSERT INTO "reports" VALUES(8,2,1704067440000,200000,0,8,1704067200000,NULL,NULL);
INSERT INTO "reports" VALUES(9,2,1704067680000,200000,0,9,1704067440000,NULL,NULL);
INSERT INTO "reports" VALUES(10,2,1704067920000,200000,0,10,1704067680000,NULL,NULL);
CREATE TABLE requests (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	member BIGINT NOT NULL,
	mix BIGINT,
	request TEXT NOT NULL,
	made_at BIGINT NOT NULL,
	CONSTRAINT fk_requests_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_requests_mix FOREIGN KEY(mix) REFERENCES mixes (id) ON DELETE CASCADE
);
INSERT INTO "requests" VALUES(1,101,1,'invented',1780272000000);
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
CREATE TABLE song_keys (
	"key" BIGINT NOT NULL,
	variant BIGINT NOT NULL,
	song BIGINT NOT NULL,
	CONSTRAINT pk_song_keys PRIMARY KEY ("key", variant),
	CONSTRAINT fk_song_keys_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "song_keys" VALUES(7164267311588855663,0,1);
INSERT INTO "song_keys" VALUES(5446606098465074010,0,2);
INSERT INTO "song_keys" VALUES(6112528966328065990,0,3);
INSERT INTO "song_keys" VALUES(4037172594375958022,0,4);
INSERT INTO "song_keys" VALUES(1753237379247598671,0,5);
INSERT INTO "song_keys" VALUES(3694418285462302540,0,6);
INSERT INTO "song_keys" VALUES(3338476837594904453,0,7);
INSERT INTO "song_keys" VALUES(6427327765494270144,0,8);
INSERT INTO "song_keys" VALUES(8381023918059059044,0,9);
INSERT INTO "song_keys" VALUES(1367724125985054533,0,10);
CREATE TABLE "songs" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	public BOOLEAN NOT NULL,
	revision BIGINT NOT NULL,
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
	tempo FLOAT,
	artist BIGINT NOT NULL
);
INSERT INTO "songs" VALUES(1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,2194708077838283937);
INSERT INTO "songs" VALUES(2,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,2194708077838283937);
INSERT INTO "songs" VALUES(3,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,2194708077838283937);
INSERT INTO "songs" VALUES(4,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,2194708077838283937);
INSERT INTO "songs" VALUES(5,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,2194708077838283937);
INSERT INTO "songs" VALUES(6,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,2194708077838283937);
INSERT INTO "songs" VALUES(7,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,5140656775936089605);
INSERT INTO "songs" VALUES(8,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,5140656775936089605);
INSERT INTO "songs" VALUES(9,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,5140656775936089605);
INSERT INTO "songs" VALUES(10,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,5140656775936089605);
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
	searched_at BIGINT NOT NULL, "query" BIGINT,
	CONSTRAINT pk_spotify_searches PRIMARY KEY (song),
	CONSTRAINT fk_spotify_searches_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "spotify_searches" VALUES(1,'invented',1780272000000,1);
CREATE TABLE spotify_usage (
	member BIGINT NOT NULL,
	until BIGINT NOT NULL,
	calls INTEGER NOT NULL,
	CONSTRAINT pk_spotify_usage PRIMARY KEY (member),
	CONSTRAINT fk_spotify_usage_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "spotify_usage" VALUES(101,1780272000000,1);
ANALYZE "sqlite_master";
CREATE TABLE state (
	name TEXT NOT NULL,
	value JSON NOT NULL,
	CONSTRAINT pk_state PRIMARY KEY (name)
);
INSERT INTO "state" VALUES('invented','{"invented": [1, "\u00e9"]}');
CREATE TABLE suggestions (
	member BIGINT NOT NULL,
	song BIGINT NOT NULL,
	day BIGINT NOT NULL,
	source TEXT NOT NULL,
	suggested_at BIGINT NOT NULL,
	method TEXT NOT NULL,
	reason TEXT NOT NULL,
	new_song BOOLEAN NOT NULL,
	new_artist BOOLEAN NOT NULL,
	CONSTRAINT pk_suggestions PRIMARY KEY (member, song, day, source),
	CONSTRAINT fk_suggestions_member FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE,
	CONSTRAINT fk_suggestions_song FOREIGN KEY(song) REFERENCES songs (id) ON DELETE CASCADE
);
INSERT INTO "suggestions" VALUES(101,1,1,'invented',1780272000000,'invented','invented',1,1);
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
CREATE TABLE weekly_posts (
	guild BIGINT NOT NULL,
	kind TEXT NOT NULL,
	channel BIGINT,
	weekday INTEGER NOT NULL,
	hour INTEGER NOT NULL,
	zone TEXT NOT NULL,
	last_mix JSON,
	CONSTRAINT pk_weekly_posts PRIMARY KEY (guild, kind)
);
INSERT INTO "weekly_posts" VALUES(1,'invented',1,1,1,'invented','{"invented": [1, "\u00e9"]}');
CREATE INDEX ix_mixes_made_at ON mixes (made_at);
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
CREATE INDEX ix_rests_song ON rests (song);
CREATE INDEX ix_shown_lists_member ON shown_lists (member);
CREATE INDEX ix_shown_lists_shown_at ON shown_lists (shown_at);
CREATE INDEX ix_spotify_searches_searched_at ON spotify_searches (searched_at);
CREATE INDEX ix_catalog_songs_origin ON catalog_songs (origin);
CREATE INDEX ix_links_origin ON links (origin);
CREATE INDEX ix_playlists_digest ON playlists (digest);
CREATE INDEX ix_playlists_member ON playlists (member);
CREATE INDEX ix_playlists_origin ON playlists (origin);
CREATE INDEX ix_playlists_replaced_by ON playlists (replaced_by);
CREATE INDEX ix_reports_origin_ref ON reports (origin, ref);
CREATE INDEX ix_playlist_songs_song ON playlist_songs (song);
CREATE INDEX ix_song_keys_song ON song_keys (song);
CREATE INDEX ix_artists_origin ON artists (origin);
CREATE INDEX ix_albums_origin ON albums (origin);
CREATE INDEX ix_credits_artist ON credits (artist);
CREATE INDEX ix_artist_genres_origin ON artist_genres (origin);
CREATE INDEX ix_songs_revision ON songs (revision);
CREATE INDEX ix_songs_artist ON songs (artist);
CREATE INDEX ix_aliases_origin ON aliases (origin);
CREATE INDEX ix_aliases_song_member ON aliases (song, member);
CREATE INDEX ix_aliases_key_member ON aliases ("key", member);
CREATE INDEX ix_aliases_spotify_id_member ON aliases (spotify_id, member);
CREATE INDEX ix_player_tokens_member ON player_tokens (member);
CREATE INDEX ix_account_owners_origin ON account_owners (origin);
CREATE INDEX ix_requests_member ON requests (member);
CREATE INDEX ix_requests_mix ON requests (mix);
CREATE INDEX ix_requests_made_at ON requests (made_at);
CREATE INDEX ix_suggestions_song ON suggestions (song);
CREATE INDEX ix_suggestions_day ON suggestions (day);
CREATE INDEX ix_reports_late ON reports (origin, logged_ms) WHERE logged_ms IS NOT NULL;
CREATE INDEX ix_favourite_songs_song ON favourite_songs (song);
CREATE INDEX ix_gifts_member ON gifts (member);
CREATE INDEX ix_gifts_recipient ON gifts (recipient);
CREATE INDEX ix_gifts_song ON gifts (song);
CREATE INDEX ix_received_gifts_member ON received_gifts (member);
CREATE INDEX ix_received_gifts_song ON received_gifts (song);
CREATE INDEX ix_plays_by_song ON plays (song, member, alias, skipped, ended_ms);
CREATE INDEX ix_aliases_joined ON aliases (stem, member) WHERE stem IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('origins',2);
INSERT INTO "sqlite_sequence" VALUES('songs',10);
INSERT INTO "sqlite_sequence" VALUES('plays',10);
INSERT INTO "sqlite_sequence" VALUES('mixes',1);
INSERT INTO "sqlite_sequence" VALUES('gifts',1);
INSERT INTO "sqlite_sequence" VALUES('house_playlists',1);
INSERT INTO "sqlite_sequence" VALUES('requests',1);
INSERT INTO "sqlite_sequence" VALUES('shown_lists',1);
INSERT INTO "sqlite_sequence" VALUES('playlists',1);
COMMIT;
