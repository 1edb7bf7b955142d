#!/usr/bin/env bash
# Times OMPL's RRTConnect on the parking cases in a folder, to set beside bench_parking.
# Usage: tools/bench/ompl/run.sh FOLDER [SEEDS]
# Debian's libompl-dev would replace Boost 1.81 with 1.74, so it is unpacked, not installed.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
root=$here/../../..
scratch=$root/build/ompl
libraries=$scratch/usr/lib/$(g++ -dumpmachine)

if [[ ! -d $scratch/usr ]]; then
  mkdir -p "$scratch"
  (
    cd "$scratch"
    apt-get download libompl-dev libompl16 libeigen3-dev libode8 libccd2 \
      libboost-serialization1.74.0 libboost-filesystem1.74.0
    for package in *.deb; do dpkg -x "$package" .; done
  ) >&2
fi

if [[ ! $scratch/parking -nt $here/parking.cc ]]; then
  g++ -std=c++17 -O2 -DNDEBUG -I"$root/tests" -I"$root/include" \
    -isystem "$scratch/usr/include/ompl-1.5" -isystem "$scratch/usr/include/eigen3" \
    "$here/parking.cc" -o "$scratch/parking" \
    -L"$libraries" -Wl,-rpath-link,"$libraries" -lompl -pthread
fi
LD_LIBRARY_PATH=$libraries exec "$scratch/parking" "$@"
