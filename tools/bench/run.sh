#!/usr/bin/env bash
# Prints every figure in docs/performance.md.
#
#   tools/bench/run.sh [DATA]
#
# DATA is a folder of public benchmark files, laid out as docs/performance.md says. Without it, only
# the benchmarks that need no data are run.
set -euo pipefail
data=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../.."

tools/install.sh build test
tools/build.sh release wreckon benchmarks
run() {
  printf '\n== %s\n' "$*"
  "$@"
}

run tools/bench/serving.py --rounds 5
run tools/bench/players.py
run tools/bench/python_bot.py
run tools/bench/worst_address.py --seconds 3
run tools/bench/faults.py kills --tables 4
run tools/bench/faults.py fleet
run tools/bench/journals.py --takeover --matches 100 --turns 150
run build/release/bench_combat classes 1000 random
run build/release/bench_combat bots 400 random
run build/release/bench_combat teams 4000 random
run tools/bench/turn_cost.py
run build/release/bench_gauntlet 5040 300000
run build/release/bench_stuck 1000
run build/release/bench_physics ${data:+"$data/circuits/tracks/Monza.csv"}
if [[ -n $data ]]; then
  run build/release/bench_racing "$data/circuits" laps
  run build/release/bench_grids "$data/grids" 100
  run build/release/bench_parking "$data/parking"
  run tools/bench/ompl/run.sh "$data/parking"
fi
