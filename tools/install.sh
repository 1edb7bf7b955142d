#!/usr/bin/env bash
# Installs whichever Debian packages are missing for the named jobs.
#
#   tools/install.sh build|package|test|lint|sanitize...
set -euo pipefail

# Debian 12's default Boost is too old.
boost=libboost-dev
if grep -qs '^12\.' /etc/debian_version; then boost=libboost1.81-dev; fi

packages=()
for job in "$@"; do
  case $job in
    build)
      packages+=(g++ cmake ninja-build pkg-config python3 catch2 "$boost" libbox2d-dev
        libcli11-dev libcurl4-openssl-dev libfmt-dev liblua5.4-dev libpq-dev libpugixml-dev libsimdjson-dev
        libspdlog-dev libsqlite3-dev libssl-dev libsystemd-dev libzstd-dev nlohmann-json3-dev
        prometheus-cpp-dev zlib1g-dev)
      ;;
    package) packages+=(dpkg-dev file) ;;
    test)
      packages+=(ca-certificates chromium dpkg-dev file git netcat-openbsd openssl postgresql
        python3-jsonschema python3-yaml python3-pip python3-setuptools python3-wheel)
      # People often have their own Node.js, and any from version 18 will do.
      command -v npm >/dev/null || packages+=(nodejs npm)
      ;;
    lint) packages+=(clang-format-19 clang-tidy-19 flake8 git mypy shellcheck) ;;
    # LLVM's symbolizer puts function names in the reports.
    sanitize) packages+=(clang-19 libclang-rt-19-dev llvm-19) ;;
    *)
      echo "usage: $0 build|package|test|lint|sanitize..." >&2
      exit 2
      ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian, so install your system's equivalents yourself: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
