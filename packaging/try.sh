#!/usr/bin/env bash
# Runs an installed Twinsight as a new user would: the demo's window, its scan, one verdict, an export.
# Then the window on a folder of copies: a clean-up, and its restore.
# Usage: xvfb-run -a packaging/try.sh /path/to/twinsight    (needs xdotool)
set -euo pipefail
app=$(realpath "$1")
home=$(mktemp -d)
export XDG_{DATA,CONFIG,CACHE,STATE}_HOME=$home WIN_PD_OVERRIDE_LOCAL_APPDATA=Z:$home  # The last is for Wine.
library=$home/try.sqlite
cd "$home"

"$app" demo --library "$library" 2>window.log &
window=$!
trap 'kill $window 2>/dev/null || true; cat window.log; rm -rf "$home"' EXIT

wait_for() {
  local end=$((SECONDS + 600))
  while [ $SECONDS -lt $end ]; do
    kill -0 $window
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 1
  done
  echo "Gave up waiting for: $*" >&2
  return 1
}
press_in() { xdotool windowfocus --sync "$(xdotool search --onlyvisible --name "$1" | head -1)" key "${@:2}"; }
press() { press_in Twinsight "$@"; }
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

library=$home/copies.sqlite
mkdir -p copies/{Camera,Backup}
find "$home/twinsight/sample/Sample" -name '*.jpg' | sort | sed -n 1,3p | xargs -d '\n' cp -t copies/Camera
cp copies/Camera/* copies/Backup
listing() { find copies -type f -exec cksum {} + | sort; }
before=$(listing)
"$app" "$home/copies" --library "$library" 2>window.log &
window=$!
is_scanned() { [ "$("$app" files --library "$library" | wc -l)" = 7 ]; }
has_preview() { press ctrl+3 shift+c && sleep 3 && xdotool search --onlyvisible --name '^Clean up$'; }
is_cleaned() { ! xdotool search --onlyvisible --name '^Clean up$' || { press_in '^Clean up$' Return && false; }; }
is_restored() { press shift+g shift+r && sleep 3 && [ "$(listing)" = "$before" ]; }

wait_for is_scanned
wait_for has_preview
wait_for is_cleaned
[ "$(find copies/{Camera,Backup} -type f 2>/dev/null | wc -l)" -le 3 ]
wait_for is_restored
press ctrl+q
wait $window
echo "$1 opened its window, scanned the sample, saved and exported a verdict, and made and restored a clean-up."
