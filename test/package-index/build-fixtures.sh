#!/usr/bin/env bash
# Rebuilds fixtures/mirrors/ with the distributions' own tools. It needs Debian's apt-utils, rpm, createrepo-c, pacman-package-manager,
# libarchive-tools and zstd. Debian has neither apk nor pkg, so those two are packed with tar, as their manuals describe.
set -euo pipefail
out=$(cd "$(dirname "$0")" && pwd)/fixtures/mirrors
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT; cd "$work"
rm -rf "$out"; mkdir -p "$out"

# ship FOLDER NAME: a program, a unit and a settings file.
ship() {
  mkdir -p "$1"/usr/{bin,lib/systemd/system} "$1/etc/$2"
  touch "$1/usr/bin/$2ctl" "$1/usr/lib/systemd/system/$2d.service" "$1/etc/$2/$2.conf"
}

# deb SUITE COMPONENT NAME VERSION [FIELD]...
deb() {
  local root=deb/$3-$4 pool=apt/pool/$1/$2
  ship "$root" "$3"; mkdir -p "$root/DEBIAN" "$pool"
  printf '%s\n' "Package: $3" "Version: $4" 'Architecture: amd64' 'Section: net' 'Maintainer: Rolecast' 'Description: test' "${@:5}" >"$root/DEBIAN/control"
  dpkg-deb --build "$root" "$pool" >/dev/null
}
deb noble main beacon 1:2.4.1-1 'Provides: lamp, light' 'Conflicts: torch, candle (<< 2)'
deb noble universe torch 1.0-1 'Provides: light'
deb noble-updates main beacon 1:2.4.1-1ubuntu0.2 'Provides: lamp, light'
for suite in noble noble-updates; do
  dist=$out/ubuntu/dists/$suite
  for pool in apt/pool/$suite/*; do
    folder=$dist/${pool##*/}/binary-amd64; mkdir -p "$folder"
    apt-ftparchive packages "$pool" >"$folder/Packages"; xz -k "$folder/Packages"
  done
  apt-ftparchive contents "apt/pool/$suite" | gzip -n >"$dist/Contents-amd64.gz"
  apt-ftparchive -o "APT::FTPArchive::Release::Suite=$suite" release "$dist" >Release; mv Release "$dist"
  # Mirrors list the plain file, and do not carry it.
  rm "$dist"/*/binary-amd64/Packages
done

# rpm_in FOLDER NAME VERSION [TAG]...
rpm_in() {
  ship "rpm/$2" "$2"
  printf '%s\n' "Name: $2" "Version: $3" 'Release: 1.el9' 'Summary: test' 'License: MIT' 'BuildArch: noarch' "${@:4}" '%description' test \
    '%install' "cp -r $work/rpm/$2/. %{buildroot}" '%files' /usr/bin/\* /usr/lib/systemd/system/\* "/etc/$2" >spec
  rpmbuild --quiet -bb --define "_topdir $work/top" --define "_rpmdir $work/$1" spec 2>/dev/null
  createrepo_c --quiet --no-database "$1"; mkdir -p "$out/$1"; cp -r "$1/repodata" "$out/$1"
}
rpm_in rocky/9/BaseOS/x86_64/os beacon 2.4.1 'Epoch: 1' 'Provides: lamp' 'Conflicts: torch' 'Conflicts: candle < 2'
rpm_in rocky/9/AppStream/x86_64/os torch 1.0
rpm_in rocky/9/CRB/x86_64/os wick 3.1
rpm_in epel/9/Everything/x86_64 candle 0.9

# pacman_in REPOSITORY NAME VERSION [FIELD]...
pacman_in() {
  ship "pacman/$2" "$2"; mkdir -p "$out/arch/$1/os/x86_64"
  printf '%s\n' "pkgname = $2" "pkgver = $3" 'arch = x86_64' "${@:4}" >"pacman/$2/.PKGINFO"
  bsdtar -C "pacman/$2" -czf "$2-$3-x86_64.pkg.tar.gz" .PKGINFO etc usr
  repo-add --quiet "$1.db.tar.gz" "$2-$3-x86_64.pkg.tar.gz"
}
pacman_in core beacon 1:2.4.1-1 'provides = lamp=2' 'conflict = torch' 'group = lighting'
pacman_in extra torch 1.0-1
cp -L core.files "$out/arch/core/os/x86_64"; cp -L extra.db "$out/arch/extra/os/x86_64"

apk_in() {
  mkdir -p "$out/alpine/v3.21/$1/x86_64"; printf '%s\n' "${@:2}" '' >APKINDEX; echo "$1" >DESCRIPTION
  tar -czf "$out/alpine/v3.21/$1/x86_64/APKINDEX.tar.gz" DESCRIPTION APKINDEX
}
apk_in main P:beacon V:2.4.1-r1 'D:musl !torch' 'p:lamp=2 cmd:beaconctl=2.4.1-r1'
apk_in community P:torch V:1.0-r0

# The folder's real name has colons, which Windows does not allow.
mkdir -p "$out/freebsd/FreeBSD_14_amd64/quarterly"
printf '%s\n' '{"name":"beacon","origin":"net/lamp","version":"2.4.1_1"}' '{"name":"torch","origin":"net/torch","version":"1.0"}' >packagesite.yaml
tar --zstd -cf "$out/freebsd/FreeBSD_14_amd64/quarterly/packagesite.pkg" packagesite.yaml
