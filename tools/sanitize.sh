#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UBSan, or under ThreadSanitizer.
#
#   tools/sanitize.sh asan|tsan [CTEST ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:?usage: $0 asan|tsan [CTEST ARGUMENT...]}
shift
tools/install.sh build test sanitize
tools/build.sh "$preset"
TSAN_OPTIONS=halt_on_error=1 \
  ctest --test-dir "build/$preset" --output-on-failure --parallel "$(nproc)" "$@"
