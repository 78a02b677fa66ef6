import subprocess
import sys

SLOW = {"aiohttp", "clevercsv", "discord", "matplotlib", "requests", "scipy", "sklearn", "spotipy"}
FEATURES = (
    "recommend.recommending",
    "playlists.making",
    "skips.checks",
    "taste.clustering",
    "groups.mixing",
    "stats.listening",
)


def test_everyday_features_import_no_slow_library_before_they_need_it(pytestconfig):
    program = f"import sys, {', '.join(f'bot.{name}' for name in FEATURES)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=pytestconfig.rootpath, text=True)
    assert not SLOW.intersection(loaded.split())
