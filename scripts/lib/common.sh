# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# With these, checkouts in different folders share compiled files.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_install() {
  echo "Installing: $*"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get satisfy -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

# install_packages LIST...: each line of a list is a Debian package, or alternatives as "one | other".
install_packages() {
  local installed wanted missing=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  while read -r wanted; do
    grep -qxF -- "${wanted// | /$'\n'}" <<<"$installed" || missing+=("$wanted")
  done < <(sed 's/ *#.*//; /^$/d' "$@" | sort -u)
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

install_node_packages() {
  command -v npm >/dev/null || apt_install nodejs npm
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

# configure FOLDER OPTION...
configure() {
  local strict=OFF
  # Another compiler's new warning must not stop a user's build.
  [[ $(g++ -dumpversion) != 12 ]] || strict=ON
  cmake -S . -B "$@" -G Ninja --log-level=WARNING -DDESKGATE_WERROR=$strict \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld >/dev/null
}

# configure_product [OPTION...]: build/ is the product.
configure_product() {
  install_packages scripts/packages/build*.txt
  configure build -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2 "$@"
}

# build/check is for unit tests, coverage and clang-tidy.
configure_check() {
  install_packages scripts/packages/build*.txt scripts/packages/test-unit.txt
  configure build/check -DCMAKE_CXX_COMPILER=clang++-19 -DDESKGATE_TESTS=ON \
    "-DCMAKE_CXX_FLAGS=-fprofile-instr-generate -fcoverage-mapping"
}

# configure_sanitized address|thread: build/address also has UBSan, and the fuzzers.
configure_sanitized() {
  local checks=thread fuzz=OFF
  if [[ $1 == address ]]; then checks=address,undefined,fuzzer-no-link fuzz=ON; fi
  install_packages scripts/packages/build*.txt scripts/packages/test-unit.txt
  configure "build/$1" -DCMAKE_CXX_COMPILER=clang++-19 -DDESKGATE_TESTS=ON -DDESKGATE_FUZZ=$fuzz \
    "-DCMAKE_CXX_FLAGS=-gline-tables-only -fsanitize=$checks -fno-sanitize-recover=all"
}

# compile FOLDER [TARGET...]
compile() {
  ninja -j "$(nproc)" -C "$@"
}

# run_pytest LOG WORKERS COMMAND...: the tests mostly wait, so several run at once, each on a desktop of its own.
# Real apps can then miss a deadline, so what fails runs once more, alone.
run_pytest() {
  local log=$1 workers=$2 outcome=0
  # A shell's background jobs ignore Ctrl+C, and would hand that down to what the tests start.
  local pytest=(env --default-signal "${@:3}")
  "${pytest[@]}" --cache-clear -n "$workers" | tee "$log" || outcome=$?
  # 5 is for arguments that pick no test.
  ((outcome == 0 || outcome == 5)) || "${pytest[@]}" --last-failed | tee -a "$log"
}
