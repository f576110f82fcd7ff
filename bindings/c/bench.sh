#!/usr/bin/env bash
# Prints the size of the stripped shared library, and the time of the first validation in a fresh
# process beside libclang's. Needs clang and libclang; LIBCLANG names the latter's file.
#
# Usage: bindings/c/bench.sh [KERNEL]...
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
if [ $# -eq 0 ]; then
    set -- "$here"/../../benches/overhead/kernels/{vector_add,matmul_tiled}.cl
fi
resources=$(clang -print-resource-dir)
libclang=${LIBCLANG:-$(find "$resources/../.." -maxdepth 1 -name 'libclang*.so*' ! -name '*-cpp*' -print -quit)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$here/install.sh" "$work"
strip "$work/lib/libclv.so"
echo "libclv.so, stripped: $(($(wc -c <"$work/lib/libclv.so") / 1024)) KiB"
"${CC:-cc}" -O2 -Wall -Wextra -I"$work/include" "-DCLANG_RESOURCES=\"$resources\"" \
    "$here/benches/first_validation.c" -ldl -o "$work/first_validation"
for kernel in "$@"; do
    printf '\n%s\n' "$(basename "$kernel")"
    "$work/first_validation" "$work/lib/libclv.so" "$libclang" "$kernel"
done
