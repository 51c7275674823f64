#!/bin/bash
# What scripts/test-packages runs inside a Debian tree. The packages are in /mnt/RELEASE. The manual's commands stand
# here word for word, which tests/e2e/test_manual.py checks.
set -euo pipefail
source "$(dirname "$0")/common.sh"

port=7712
address=http://127.0.0.1:$port
PATH=$HOME/.local/bin:$PATH

make_packages() {
  install_packages <(echo minisign)
  rm -f ~/release.{key,pub}
  printf 'password\npassword\n' | minisign -G -p ~/release.pub -s ~/release.key >/dev/null
  DESKGATE_RELEASE_URL=$address DESKGATE_RELEASE_KEY=$(tail -n 1 ~/release.pub) scripts/package
  echo password | scripts/sign-release ~/release.key
  rm -rf "/mnt/${1:?}"
  cp -r dist "/mnt/$1"
  cp ~/release.pub "/mnt/$1"
}

make_apt_ask_nothing() {
  echo 'APT { Get::Assume-Yes true; Install-Recommends false; }; Dpkg::Use-Pty false; quiet 2;' |
    sudo tee /etc/apt/apt.conf.d/99unattended >/dev/null
  sudo apt-get update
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
  make_apt_ask_nothing
  cp -r "/mnt/$1" dist
  sudo apt install ./dist/deskgate_*.deb 2>&1 | tail -n 3
  # Before a desktop brings what it may have forgotten to ask for.
  if ldd /usr/libexec/deskgate/deskgate* 2>&1 | grep 'not found'; then exit 1; fi
  add_desktop_and_drop_checkout
  do_main_job /usr
  keeps_state /usr sudo apt remove deskgate
  sudo apt-get install lintian 2>&1 | tail -n 1
  lintian --fail-on error "/mnt/$1"/*.deb
}

by_tarball() {
  install_packages <(printf '%s\n' minisign polkitd)
  add_desktop_and_drop_checkout
  cp -r /mnt/12 dist
  key=$(tail -n 1 dist/release.pub)
  (cd dist && minisign -Vm SHA256SUMS -P "$key" && sha256sum --check --ignore-missing SHA256SUMS)
  /usr/bin/python3 -m http.server --bind 127.0.0.1 --directory dist $port &>/dev/null &
  tar -xf dist/deskgate-*.tar.gz
  setpriv --no-new-privs deskgate-*/install
  rm -r deskgate-*
  kill -0 $!
  do_main_job ~/.local
  deskgate update --check | grep 'is the newest'
  deskgate update | grep 'is the newest'
  sudo install -m 644 ~/.local/lib/deskgate/current/share/polkit-1/actions/*.policy /usr/share/polkit-1/actions
  keeps_state ~/.local ~/.local/lib/deskgate/current/install --remove
}

by_source() {
  install_packages <(echo git)
  git clone --quiet "file://$PWD" ~/clone
  (cd ~/clone && scripts/build && sudo cmake --install build >/dev/null)
  rm -rf ~/clone
  add_desktop_and_drop_checkout
  do_main_job /usr/local
}

by_readme() {
  scripts/demo
  scripts/test "${@:2}"
  # The developer's pages.
  scripts/build inspect
  ninja -C build/check tools_keys_test && build/check/src/tools/keys/tools_keys_test
}

"$@"
