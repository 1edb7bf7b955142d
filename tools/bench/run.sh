#!/usr/bin/env bash
# Runs Wreckon beside its peers, and prints the ratios.
#
#   tools/bench/run.sh [DATA]
#
# DATA is a folder of public benchmark files, laid out as docs/performance.md says. Without it, only
# the comparisons that need no data are run.
set -euo pipefail
data=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../.."

tools/install.sh build test
tools/build.sh release wreckon benchmarks
run() {
  printf '\n== %s\n' "$*"
  "$@"
}

run tools/bench/serving.py
run build/release/bench_gauntlet
run build/release/bench_physics ${data:+"$data/circuits/tracks/Monza.csv"}
if [[ -n $data ]]; then
  run build/release/bench_racing "$data/circuits"
  run build/release/bench_grids "$data/grids"
  run build/release/bench_parking "$data/parking"
  run tools/bench/ompl/run.sh "$data/parking"
fi
