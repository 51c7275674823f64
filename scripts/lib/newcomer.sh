#!/bin/bash
# What scripts/test-packages runs inside a Debian tree. The packages are in /mnt/RELEASE.
set -euo pipefail
source "$(dirname "$0")/common.sh"

port=7712

make_packages() {
  install_packages <(echo minisign)
  [[ -e ~/release.key ]] || minisign -GW -s ~/release.key -p ~/release.pub >/dev/null
  DESKGATE_RELEASE_URL=http://127.0.0.1:$port DESKGATE_RELEASE_KEY=$(tail -n 1 ~/release.pub) scripts/package
  scripts/sign-release ~/release.key
  rm -rf "/mnt/$1"
  cp -r dist "/mnt/$1"
}

# A GTK desktop, so it brings none of deskgate's Qt.
add_desktop_and_drop_checkout() {
  install_packages scripts/packages/test-desktop.txt <(printf '%s\n' curl libglib2.0-bin python3-gi python3-pytest)
  cp -r tests/e2e ~/tests
  cd
  rm -rf ~/deskgate
}

# do_main_job PREFIX
do_main_job() {
  DESKGATE_PREFIX=$1 /usr/bin/python3 -m pytest -q --tb=short ~/tests/test_first_run.py
}

# keeps_state PREFIX COMMAND...: the command removes deskgate.
keeps_state() {
  local deskgate=$1/bin/deskgate before
  mkdir -p ~/.config/deskgate
  echo 'listen = ""' >~/.config/deskgate/config.toml
  "$deskgate" serve &
  until "$deskgate" token agent &>/dev/null; do sleep 0.2 && kill -0 $!; done
  "$deskgate" quit
  before=$(sha256sum ~/.config/deskgate/config.toml ~/.local/state/deskgate/{state.db,token,audit.jsonl})
  "${@:2}"
  [[ ! -e $deskgate ]]
  sha256sum --check <<<"$before"
}

by_deb() {
  sudo apt-get update -qq
  sudo DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "/mnt/$1"/*.deb >/dev/null
  # Before a desktop brings what it may have forgotten to ask for.
  if ldd /usr/libexec/deskgate/deskgate* | grep 'not found'; then exit 1; fi
  add_desktop_and_drop_checkout
  do_main_job /usr
  keeps_state /usr sudo apt-get purge -qq deskgate
  sudo DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends lintian >/dev/null
  lintian --fail-on error,warning "/mnt/$1"/*.deb
}

by_tarball() {
  add_desktop_and_drop_checkout
  sudo rm /etc/sudoers.d/user
  /usr/bin/python3 -m http.server --bind 127.0.0.1 --directory /mnt/12 $port &>/dev/null &
  tar -xf /mnt/12/deskgate-*.tar.gz
  deskgate-*/install
  rm -r deskgate-*
  kill -0 $!
  do_main_job ~/.local
  ~/.local/bin/deskgate update | grep 'is the newest'
  keeps_state ~/.local ~/.local/lib/deskgate/current/install --remove
}

by_source() {
  install_packages <(echo git)
  git clone --quiet "file://$PWD" ~/clone
  (cd ~/clone && scripts/build && sudo cmake --install build >/dev/null)
  sudo rm -rf ~/clone
  add_desktop_and_drop_checkout
  do_main_job /usr/local
}

by_readme() {
  scripts/demo
  scripts/test "${@:2}"
}

"$@"
