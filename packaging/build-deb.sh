#!/bin/sh
# Builds the Debian package in FOLDER (dist by default) and prints its path. It holds compiled
# libraries, so build it on the release and the architecture that it is for.
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$source/dist}
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
umask 022
chmod 755 "$root"

program=$root/opt/kontext-agent
python=$(readlink -f "${PYTHON:-/usr/bin/python3}")
PYTHON=$python "$source/packaging/install-program.sh" "$program" >&2
version=$("$program/bin/kontext-agent" --version)
version=${version##* }

# Drop the installer, and whatever names the folder that this was built in.
"$program/bin/python" -I -m pip --quiet uninstall --yes pip setuptools 2>/dev/null
find "$program/bin" -type f ! -name 'kontext-agent*' -delete
rm "$program"/lib/*/site-packages/kontext_agent-*.dist-info/direct_url.json
sed -i '/^command = /d' "$program/pyvenv.cfg"

cd "$source"
install -d "$root/usr/bin"
ln -s ../../opt/kontext-agent/bin/kontext-agent ../../opt/kontext-agent/bin/kontext-agent-hook "$root/usr/bin"
install -Dm644 -t "$root/usr/lib/systemd/user" service/kontext-agent.service service/kontext-agent.path
install -Dm644 packaging/managed-hooks/claude-code.json "$root/etc/claude-code/managed-settings.d/kontext-agent.json"
install -Dm644 -t "$program/share" packaging/managed-hooks/codex.json
install -Dm644 LICENSE "$root/usr/share/doc/kontext-agent/copyright"
install -Dm755 -t "$root/DEBIAN" packaging/debian/postinst packaging/debian/prerm
architecture=$(dpkg --print-architecture)
sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$architecture/" -e "s/@PYTHON@/${python##*/}/" \
    -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" packaging/debian/control >"$root/DEBIAN/control"
cd - >/dev/null

mkdir -p "$out"
package=$out/kontext-agent_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip -z3 --build "$root" "$package" >&2
echo "$package"
