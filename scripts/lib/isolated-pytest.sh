#!/bin/bash
# Runs pytest, with the end-to-end fixtures, in a network namespace that has only loopback. X servers number
# their displays by what is free in that namespace, so their sockets get a folder of their own as well.
set -euo pipefail
source "$(dirname "$0")/common.sh"

as_user=()
((EUID == 0)) || as_user=(--map-root-user)
[[ -d /tmp/.X11-unix ]] || mkdir -m 1777 /tmp/.X11-unix
export PATH=$PATH:/usr/sbin PYTHONPATH=tests/e2e ISOLATED_TESTS=1
exec unshare "${as_user[@]}" --net --mount bash -es -- "$@" <<'SCRIPT'
ip link set lo up
mount -t tmpfs -o mode=1777 tmpfs /tmp/.X11-unix
exec /usr/bin/python3 -m pytest -p harness.plugin "$@" </dev/null
SCRIPT
