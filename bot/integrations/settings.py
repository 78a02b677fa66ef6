"""Where the music services are, and the operator's optional keys to them."""

from pydantic import Field, HttpUrl, SecretStr

from bot.settings import Environment


class ServiceSettings(Environment):
    lastfm_api_key: SecretStr | None = None
    listenbrainz_token: SecretStr | None = None
    lastfm_url: HttpUrl = HttpUrl("https://ws.audioscrobbler.com/2.0")
    listenbrainz_url: HttpUrl = HttpUrl("https://api.listenbrainz.org/1")
    listenbrainz_labs_url: HttpUrl = HttpUrl("https://labs.api.listenbrainz.org")
    reccobeats_url: HttpUrl = HttpUrl("https://api.reccobeats.com/v1")
    deezer_url: HttpUrl = HttpUrl("https://api.deezer.com")
    cover_art_url: HttpUrl = HttpUrl("https://coverartarchive.org")
    listenbrainz_algorithm: str = (
        "session_based_days_7500_session_300_contribution_5_threshold_15_limit_50_skip_30_top_n_listeners_1000"
    )
    listenbrainz_artist_algorithm: str = (
        "session_based_days_7500_session_300_contribution_5_threshold_10_limit_100_filter_True_skip_30"
    )
    world_cache_mb: int = Field(default=500, ge=1, le=1_000_000)
    cover_cache_mb: int = Field(default=200, ge=1, le=1_000_000)
    service_contact: str | None = Field(default=None, pattern=r"^[ -~]+$")  # for the User-Agent header
    service_pace: float = Field(default=1, ge=0, le=10)  # multiplies the pause between two calls to one service
    service_timeout_s: float = Field(default=30, gt=0, le=600)
