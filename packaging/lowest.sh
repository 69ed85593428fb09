#!/usr/bin/env bash
# Runs a scan, a watched folder and the window on the lowest versions that pyproject.toml allows.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export VIRTUAL_ENV=$scratch/venv UV_COMPILE_BYTECODE=0 PYTHONDONTWRITEBYTECODE=
uv venv --quiet "$VIRTUAL_ENV"
uv pip compile --quiet --resolution lowest-direct --only-binary :all: pyproject.toml >"$scratch/lowest.txt"
uv pip install --quiet -c "$scratch/lowest.txt" -e . hypothesis pillow-heif pytest pytest-qt pytest-timeout
"$VIRTUAL_ENV/bin/python" -m pytest -q -o addopts= -p no:cacheprovider \
  tests/gui/review/test_main_job.py \
  tests/core/indexing/test_watching.py \
  tests/core/media/test_{grabbers,photo_formats,playback}.py
