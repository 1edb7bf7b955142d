#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install.sh build test
tools/build.sh release
npm ci --no-audit --no-fund
# Many tests spend most of their time waiting for a server.
ctest --test-dir build/release --output-on-failure --parallel $((2 * $(nproc)))
