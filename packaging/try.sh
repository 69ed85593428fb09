#!/usr/bin/env bash
# Runs an installed Twinsight as a new user would: the demo's window, its scan, one verdict, an export.
# Usage: xvfb-run -a packaging/try.sh /path/to/twinsight    (needs xdotool)
set -euo pipefail
app=$(realpath "$1")
home=$(mktemp -d)
export XDG_{DATA,CONFIG,CACHE,STATE}_HOME=$home
library=$home/try.sqlite
cd "$home"

"$app" demo --library "$library" 2>window.log &
window=$!
trap 'kill $window 2>/dev/null || true; cat window.log; rm -rf "$home"' EXIT

wait_for() {
  for _ in $(seq 120); do
    kill -0 $window
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 1
  done
  echo "Gave up waiting for: $*" >&2
  return 1
}
press() { xdotool windowfocus --sync "$(xdotool search --onlyvisible --name Twinsight | head -1)" key "$@"; }
has_pairs() { [ "$("$app" pairs --library "$library" | wc -l)" -gt 8 ]; }
has_label() { press ctrl+2 a && "$app" export labels.csv --library "$library" && grep -q ',duplicate,' labels.csv; }

wait_for xdotool search --onlyvisible --name Twinsight
wait_for has_pairs
wait_for has_label
[ -z "${SCREENSHOT:-}" ] || { sleep 3; import -window root "$SCREENSHOT"; }
press ctrl+q
wait $window

"$app" scan "$home/twinsight/sample/Sample" --library "$library"
problems=$("$app" problems --library "$library" | tail -n +2)
[ -z "$problems" ] || { echo "$problems" >&2; exit 1; }
echo "$1 opened its window, scanned the sample, and saved and exported a verdict."
