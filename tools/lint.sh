#!/usr/bin/env bash
# Checks the format, lints and types of all the code, tests and tools included.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install.sh build test lint
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 flake8 --max-line-length 100
files '*.py' ':!tests' | xargs -0 mypy --strict --follow-imports silent
[[ -d node_modules ]] || npm ci --no-audit --no-fund
npm run lint

# The release preset joins each module into one file, so the big headers are parsed once a module.
cmake --preset release >/dev/null
run-clang-tidy-19 -quiet -p build/release -j "$(nproc)" -config-file .clang-tidy \
  -extra-arg=-Wno-unknown-warning-option -extra-arg=-Wno-error
