#!/usr/bin/env bash
# Builds targets of a CMake preset into build/PRESET, saying nothing on standard output.
#
#   tools/build.sh PRESET [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."

preset=$1
shift
[[ -f build/$preset/build.ninja ]] || cmake --preset "$preset" >&2
cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@:-all}" >&2
