"""Run every benchmark at a tiny size, to show that each still works. The figures mean nothing, and are not shown.

Usage: python -m benchmarks [NAME ...]
A benchmark is any module or package here that can be run. It takes its sizes from `measuring.size`.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FOLDER = Path(__file__).parent


def runs(name):
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    environment = os.environ | {"BENCHMARK_TINY": "1"}
    ended = subprocess.run(command, cwd=FOLDER.parent, env=environment, capture_output=True, text=True, check=False)
    print(f"{name}: FAILED\n{ended.stdout}{ended.stderr}" if ended.returncode else f"{name}: runs", flush=True)
    return not ended.returncode


if __name__ == "__main__":
    modules = [path.stem for path in FOLDER.glob("[a-z]*.py") if '"__main__"' in path.read_text()]
    found = sorted(modules + [path.parent.name for path in FOLDER.glob("*/__main__.py")])
    with ThreadPoolExecutor(2) as pool:
        sys.exit(not all(list(pool.map(runs, sys.argv[1:] or found))))
