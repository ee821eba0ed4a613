#!/bin/sh
# Installs the system packages that the tests need, where they are missing.
set -eu

missing=""
bun -e 'process.exit(require("./ffi/library").findLibrary() ? 0 : 1)' || missing="$missing libjavascriptcoregtk-4.1-0"
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || command -v initdb >/dev/null || missing="$missing postgresql"
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "The tests need what Debian calls:$missing. Install that, then run this again." >&2
  exit 1
fi
[ "$(id -u)" = 0 ] && as_root="" || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
