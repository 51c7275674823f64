#!/bin/bash
# The steps of scripts/in-debian that need root.
set -euo pipefail
export PATH=$PATH:/usr/sbin

# create TREE SUITE UID
create() {
  local tree=$1.new suite=$2 mirror
  [[ ! -d $1 ]] || return 0
  rm -rf --one-file-system "$tree"
  echo "Making a tree of Debian $suite"
  unshare --mount debootstrap --variant=minbase --include=sudo "$suite" "$tree" >"$1.log"
  read -r _ mirror _ <"$tree/etc/apt/sources.list"
  printf 'deb %s main\n' "$mirror $suite-updates" "$mirror-security $suite-security" >>"$tree/etc/apt/sources.list"
  # What this machine needs to reach its package servers.
  apt-config dump --no-empty Acquire::http Acquire::https Acquire::Check-Date Acquire::Check-Valid-Until \
    >"$tree/etc/apt/apt.conf.d/90host"
  cp -a /usr/local/share/ca-certificates "$tree/usr/local/share/"
  echo force-unsafe-io >"$tree/etc/dpkg/dpkg.cfg.d/unsafe-io"
  printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$tree/usr/sbin/policy-rc.d"
  chroot "$tree" useradd --create-home --shell /bin/bash --uid "$3" user
  chroot "$tree" runuser -u user -- mkdir -p /home/user/.cache/{ccache,deskgate-lint}
  echo 'user ALL=(ALL) NOPASSWD: ALL' >"$tree/etc/sudoers.d/user"
  mv "$tree" "$1"
}

# clone TREE COMMIT UID: files that have not changed keep their times, so a kept tree rebuilds little.
clone() {
  local folder=$1/home/user/deskgate
  local git=(git --git-dir="$folder/.git" --work-tree="$folder")
  mkdir -p "$folder"
  [[ -d $folder/.git ]] || "${git[@]}" init --quiet --initial-branch=main
  "${git[@]}" config --unset core.worktree || true
  "${git[@]}" fetch --quiet "$PWD" "$2"
  "${git[@]}" update-index -q --refresh || true
  "${git[@]}" reset --quiet --hard "$2"
  chown -R --from=0 "$3:$3" "$folder"
}

# enter TREE CACHES SHARE COMMAND: as the first process of new namespaces. It pivots, because the kernel gives
# no user namespace to a process in a chroot.
enter() {
  mount --bind "$1" "$1"
  cd "$1"
  cp -L /etc/hosts /etc/resolv.conf etc/
  mount -t proc proc proc
  mount --rbind /sys sys
  mount --rbind /dev dev
  mount -t tmpfs tmpfs dev/shm
  mount -t tmpfs -o mode=755 tmpfs run
  install -d -m 1777 run/lock tmp/.X11-unix
  mount --bind "$2/ccache" home/user/.cache/ccache
  mount --bind "$2/deskgate-lint" home/user/.cache/deskgate-lint
  [[ -z $3 ]] || mount --bind "$3" mnt
  pivot_root . .
  umount --lazy .
  cd /home/user/deskgate
  hash -r
  setpriv --reuid=user --regid=user --init-groups env -i HOME=/home/user USER=user LANG=C.UTF-8 \
    TERM="${TERM:-dumb}" PATH=/usr/local/bin:/usr/bin:/bin CCACHE_MAXSIZE=20G \
    NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt bash -c "$4"
}

"$@"
