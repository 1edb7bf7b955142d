#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install.sh build test
tools/build.sh release
npm ci --no-audit --no-fund
ctest --test-dir build/release --output-on-failure --parallel "$(nproc)"
TESTED_PROGRAM=$PWD/build/release/wreckon npm test
