#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UBSan, or the server's under ThreadSanitizer.
#
#   tools/sanitize.sh asan|tsan [CTEST ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:?usage: $0 asan|tsan [CTEST ARGUMENT...]}
shift
targets=(all)
chosen=()
if [[ $preset == tsan ]]; then
  targets=(wreckon test_server)
  chosen=(--tests-regex '^(server|system.(access|backend|bad_clients|fair_shares|journal|library|operations|play|proxy|webhook))$')
fi
tools/install.sh build test sanitize
[[ -d node_modules ]] || npm ci --no-audit --no-fund
tools/build.sh "$preset" "${targets[@]}"
TSAN_OPTIONS=halt_on_error=1 \
  ctest --test-dir "build/$preset" --output-on-failure --parallel $(($(nproc) + 1)) "${chosen[@]}" "$@"
