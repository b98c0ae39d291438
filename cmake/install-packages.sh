#!/bin/sh
# install-packages.sh GROUP...: installs the missing packages of those groups in debian-packages.txt.
set -eu

packages=$(awk -v groups=" $* " '{ sub(/#.*/, "") } NF && index(groups, " " $1 " ") {
  for (k = 2; k <= NF; k++) printf "%s ", $k }' "$(dirname "$0")/debian-packages.txt")
if [ -z "$packages" ]; then
  echo "usage: $0 GROUP..., where a group is one in debian-packages.txt, such as build" >&2
  exit 2
fi

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian, so nothing is installed. carom needs your system's versions of: $packages" >&2
  exit 0
fi

set --
for package in $packages; do
  dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing missing Debian packages: $*" >&2
# One unreachable source fails the update, though the others may have all that is needed.
as_root apt-get -q update >&2 || true
if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get -q install -y --no-install-recommends "$@" >&2; then
  echo "Could not install them. As root, run: apt-get install $*" >&2
  exit 1
fi
