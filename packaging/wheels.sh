#!/usr/bin/env bash
# Checks that the versions which `uv run` picks have wheels for each supported platform. Nothing is built or installed.
set -euo pipefail
cd "$(dirname "$0")/.."
export MACOSX_DEPLOYMENT_TARGET=14.0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
uv export --quiet --all-extras --no-hashes --no-emit-project >"$scratch/picked.txt"
for platform in {x86_64,aarch64}-manylinux_2_36 x86_64-pc-windows-msvc {aarch64,x86_64}-apple-darwin; do
  for python in 3.11 3.12 3.13 3.14; do
    # docs/packaging.md lists what cannot work.
    case $platform-$python in aarch64-manylinux_2_36-3.14 | x86_64-apple-darwin-3.14) continue ;; esac
    uv pip install --quiet --dry-run --no-deps --only-binary :all: --target "$scratch/unused" \
      --python-platform $platform --python-version $python -r "$scratch/picked.txt" ||
      { echo "A wheel is missing for $platform with Python $python." >&2; exit 1; }
  done
done
