#!/usr/bin/env bash
# Builds libclv and installs its libraries, headers, pkg-config file and command under PREFIX.
#
# Usage: bindings/c/install.sh PREFIX
#
# DESTDIR stages the files for a package. CLV_BUILT names a directory that already holds the
# outputs, such as target/debug; nothing is built then.
set -euo pipefail

if [ $# -ne 1 ] || [[ $1 == -* ]]; then
    echo "Usage: $0 PREFIX" >&2
    exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
case $1 in
    /*) prefix=$1 ;;
    *) prefix=$PWD/$1 ;;
esac
root=${DESTDIR:-}$prefix

built=${CLV_BUILT:-}
if [ -z "$built" ]; then
    cargo build --locked --release --manifest-path "$here/Cargo.toml" --package webcl-clv
    built=${CARGO_TARGET_DIR:-$here/../../target}/release
fi
case $(uname) in
    Darwin) shared=libclv.dylib ;;
    *) shared=libclv.so ;;
esac
id=$(cargo pkgid --offline --manifest-path "$here/Cargo.toml")

mkdir -p "$root/bin" "$root/include/clv" "$root/lib/pkgconfig"
install -m 755 "$built/webcl-validator" "$root/bin"
install -m 755 "$built/$shared" "$root/lib"
install -m 644 "$built/libclv.a" "$root/lib"
install -m 644 "$here"/include/clv/*.h "$root/include/clv"
{
    printf 'prefix=%s\n' "${prefix// /\\ }"
    sed "s/@VERSION@/${id##*[@#]}/" "$here/clv.pc.in"
} >"$root/lib/pkgconfig/clv.pc"
