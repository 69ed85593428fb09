#!/usr/bin/env bash
# Runs this checkout on the real Windows Python and Windows wheels, under Wine.
# Needs Debian's wine, wine64, xvfb, xdotool and fonts-dejavu-core, and uv and micromamba.
#   packaging/wine.sh                   the tests, then the demo
#   packaging/wine.sh tests [ARGS...]   pytest
#   packaging/wine.sh demo              try.sh, on Qt's Windows platform
#   packaging/wine.sh run [ARGS...]     twinsight
# Python and Wine's drive stay in $TWINSIGHT_WINE, and take about 3 GB.
set -euo pipefail
cd "$(dirname "$0")/.."
place=${TWINSIGHT_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/twinsight-wine}
# With Wine 8's own C runtimes NumPy fails, and LibRaw gives wrong pixels.
# Mono and Gecko would only ask to be downloaded.
export WINEPREFIX=$place/prefix WINEDEBUG=-all WINEDLLOVERRIDES='ucrtbase,vcomp140,msvcp140,vcruntime140=n,b;mscoree=;mshtml='

install() {
  if [ ! -d "$place/win" ]; then
    micromamba create -y -q -p "$place/win" --platform win-64 -c conda-forge python=3.11
  fi
  if [ ! -d "$WINEPREFIX" ]; then
    wineboot --init
    wine winecfg -v win10
    cp /usr/share/fonts/truetype/dejavu/*.ttf "$WINEPREFIX/drive_c/windows/Fonts"
  fi
  # Built from a copy, since setuptools keeps deleted modules in build/.
  rm -rf "$place/source" && mkdir "$place/source"
  cp -r core gui python resources pyproject.toml README.md "$place/source"
  # Wine 8 lacks functions that Python 3.12 and later PySide6 need.
  uv pip install --quiet --python-platform windows --python-version 3.11 --target "$place/win/Lib/site-packages" \
    --reinstall-package twinsight "$place/source[parquet]" --group dev pyside6-{essentials,addons}==6.8.3
  # Python under Wine cannot use a terminal or a file as its standard streams, but it can use pipes.
  cat >"$place/python" <<END
#!/usr/bin/env bash
set -o pipefail
{ true | wine "$place/win/python.exe" -u "\$@" 2>&1 >&3 3>&- | cat >&2 3>&-; } 3>&1 | cat
END
  # Qt would ask Windows for its accent colour, and Wine 8 has nothing that answers.
  cat >"$place/twinsight" <<END
#!/usr/bin/env bash
exec "$place/python" -c "from PySide6.QtGui import QGuiApplication; QGuiApplication.setDesktopSettingsAware(False)
from twinsight.gui.app import main; main()" "\$@"
END
  chmod +x "$place/python" "$place/twinsight"
  # Started here, or else its services would hold the first command's pipes open.
  wineserver --persistent=600 && wineboot </dev/null >/dev/null 2>&1 || true
}

tests() { "$place/python" -m pytest -o addopts= -p no:cacheprovider --timeout 900 "$@"; }
demo() { packaging/try.sh "$place/twinsight"; }
run() { "$place/twinsight" "$@"; }

if [ -z "${DISPLAY:-}" ]; then
  exec xvfb-run -a -s '-screen 0 1440x900x24' packaging/wine.sh "$@"
fi
mkdir -p "$place"
install
trap 'wineserver --kill || true' EXIT
case "${1:-}" in
  '') tests && demo ;;
  tests | demo | run) "$@" ;;
  *) sed -n '2,8s/^# //p' packaging/wine.sh >&2 && exit 2 ;;
esac
