#!/usr/bin/env bash
# Installs what is missing, builds wreckon, and runs it with these arguments.
# With none, it serves demo matches.
set -euo pipefail
tools=$(dirname "$0")

"$tools/install.sh" build
"$tools/build.sh" release wreckon
(($# > 0)) || set -- serve --demo
exec "$tools/../build/release/wreckon" "$@"
