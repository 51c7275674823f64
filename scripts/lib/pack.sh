#!/bin/bash
# pack.sh deb|tarball FOLDER: makes that package of what is in build/.
set -euo pipefail
out=$(realpath "$2")
source "$(dirname "$0")/common.sh"
umask 022

top=$PWD
version=$(build/deskgate --version | cut -d ' ' -f 2)
maintainer=${DEBEMAIL:+${DEBFULLNAME:-} <$DEBEMAIL>}
maintainer=${maintainer:-$(git log -1 --max-parents=0 --format='%an <%ae>')}
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
export SOURCE_DATE_EPOCH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# stage FOLDER PREFIX
stage() {
  DESTDIR=$1 cmake --install build --prefix "$2" --strip >/dev/null
}

deb() {
  local root=$work/debian/deskgate release
  local usr=$root/usr
  # shellcheck source=/dev/null
  release=$(source /etc/os-release && echo "$version+$ID${VERSION_ID:-}")
  stage "$root" /usr
  cd "$work"
  rm -f "$usr/libexec/deskgate/deskgate-update"
  strip --remove-section=.comment --remove-section=.note "$usr"/libexec/deskgate/deskgate*
  mkdir "$usr/lib" "$root/DEBIAN"
  mv "$usr/share/systemd" "$usr/lib/"
  mv "$usr/share/zsh/site-functions" "$usr/share/zsh/vendor-completions"
  mv "$usr/share/doc/deskgate/LICENSE" "$usr/share/doc/deskgate/copyright"
  printf 'deskgate (%s) stable; urgency=medium\n\n  * Release %s, as CHANGELOG.md describes it.\n\n -- %s  %s\n' \
    "$release" "$version" "$maintainer" "$(date -Rud "@$SOURCE_DATE_EPOCH")" |
    tee debian/changelog >"$usr/share/doc/deskgate/changelog"
  gzip -9n "$usr/share/doc/deskgate/changelog" "$usr/share/man/man1/deskgate.1"

  cp "$top/packaging/debian/control" debian/
  dpkg-shlibdeps --warnings=0 "$usr"/libexec/deskgate/deskgate*
  dpkg-gencontrol -P"$root" -Vmaintainer="$maintainer"
  (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  dpkg-deb --root-owner-group --build "$root" "$out" >/dev/null
}

tarball() {
  local name=deskgate-$version-linux-$HOSTTYPE
  # The tarball's own `install` fills in the real prefix.
  stage "$work" /@PREFIX@
  mv "$work/@PREFIX@" "$work/$name"
  cp packaging/tarball/install "$work/$name/"
  /usr/bin/python3 scripts/lib/bundle.py "$work/$name"
  tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" \
    -czf "$out/$name.tar.gz" "$name"
}

$1
