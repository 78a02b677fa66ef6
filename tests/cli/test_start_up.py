import subprocess
import sys

from bot.cli.commands import PANELS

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


def test_help_imports_no_command(pytestconfig):
    command = [sys.executable, "-X", "importtime", "-m", "bot", "--help"]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, text=True, capture_output=True, check=True)
    assert "recommend" in done.stdout and "numpy" not in done.stderr and "sqlalchemy" not in done.stderr


def test_every_listed_command_loads(auxcord):
    for name in (name for panel in PANELS.values() for name in panel):
        assert f"auxcord {name}" in auxcord(name, "--help").out
