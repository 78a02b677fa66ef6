import subprocess
import sys

SLOW = {"aiohttp", "clevercsv", "discord", "matplotlib", "requests", "scipy", "sklearn", "spotipy"}
FEATURES = ("recommending", "playlists.making", "skip_checks", "taste", "groups", "statistics")


def test_everyday_features_import_no_slow_library_before_they_need_it(pytestconfig):
    program = f"import sys, {', '.join(f'bot.features.{name}' for name in FEATURES)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=pytestconfig.rootpath, text=True)
    assert not SLOW.intersection(loaded.split())
