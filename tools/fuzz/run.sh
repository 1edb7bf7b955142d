#!/usr/bin/env bash
# Usage: tools/fuzz/run.sh TARGET [SECONDS [LIBFUZZER_OPTION...]]
# Builds tools/fuzz/TARGET.cpp with libFuzzer under ASan and UBSan, and runs it (600 s by default).
# The corpus, and any input that fails, are kept in build/fuzz/TARGET.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=${1:?usage: tools/fuzz/run.sh TARGET [SECONDS [LIBFUZZER_OPTION...]]}
seconds=${2:-600}
shift $(($# < 2 ? $# : 2))

cmake -S tools/fuzz -B build/fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 >/dev/null
cmake --build build/fuzz --target "fuzz_$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

work=build/fuzz/$target
mkdir -p "$work/corpus"
inputs=("$work/corpus")
if [[ -d tools/fuzz/seeds/$target ]]; then inputs+=("tools/fuzz/seeds/$target"); fi
if [[ $target == maps ]]; then cp data/catalogue.json data/paths/* "$work/corpus"; fi
exec "build/fuzz/fuzz_$target" -max_total_time="$seconds" -max_len=8192 -timeout=60 \
  -print_final_stats=1 -artifact_prefix="$work/" "$@" "${inputs[@]}"
