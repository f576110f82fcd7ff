#!/usr/bin/env bash
# Tests libclv as a host meets it: installed, found by pkg-config, and called from C and C++.
# Needs cc, c++, pkg-config, valgrind, the OpenCL headers and a driver.
#
# Usage: bindings/c/test.sh [DIRECTORY]
#
# DIRECTORY holds a library that is already built, such as target/release. Without it, the library
# is built in the dev profile.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
built=${1:-}
if [ -z "$built" ]; then
    cargo build --manifest-path "$here/Cargo.toml" --package webcl-clv
    built=${CARGO_TARGET_DIR:-$here/../../target}/debug
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

CLV_BUILT=$built "$here/install.sh" "$work"
export PKG_CONFIG_PATH=$work/lib/pkgconfig LD_LIBRARY_PATH=$work/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
read -ra flags <<<"-g -Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags clv)"
read -ra shared <<<"$(pkg-config --libs clv)"
read -ra static <<<"$(pkg-config --libs --static clv | sed 's/-lclv/-l:libclv.a/')"

echo "== the library exports what the headers declare, and needs neither OpenCL nor LLVM"
diff <(grep -ohE 'CLV_CALL clv\w+' "$here"/include/clv/*.h | cut -d' ' -f2 | sort) \
    <(nm --dynamic --defined-only --format=just-symbols "$work/lib/libclv.so" | sort)
if ldd "$work/lib/libclv.so" | grep -iE 'opencl|llvm|clang'; then
    exit 1
fi

echo "== the API, under Valgrind"
for test in khronos_api ext_api; do
    "${CC:-cc}" -std=c99 -pthread "${flags[@]}" "-DPACKAGE_VERSION=\"$(pkg-config --modversion clv)\"" \
        "$here/tests/$test.c" "${shared[@]}" -o "$work/$test"
    valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=all \
        --errors-for-leak-kinds=all "$work/$test"
    # Valgrind runs one thread at a time.
    "$work/$test" >/dev/null
done

for example in host fast_host; do
    echo "== $example.c as C with the shared library, and as C++ with the static one"
    "${CC:-cc}" -std=c99 "${flags[@]}" "$here/examples/$example.c" "${shared[@]}" -lOpenCL -o "$work/c"
    "${CXX:-c++}" -std=c++11 "${flags[@]}" -x c++ "$here/examples/$example.c" "${static[@]}" -lOpenCL \
        -o "$work/c++"
    "$work/c"
    "$work/c++"
done

echo "== every released symbol is there, and the first release's examples run with its headers"
released=$here/../../tests/release/record/c
nm --dynamic --defined-only --format=just-symbols "$work/lib/libclv.so" | sort >"$work/symbols"
if grep -vxFf "$work/symbols" "$released/symbols.txt"; then
    exit 1
fi
[ -z "${RECORD_RELEASE:-}" ] || cp "$work/symbols" "$released/symbols.txt"
for example in "$released"/examples/*.c; do
    "${CC:-cc}" -std=c99 -I "$released/include" "$example" "${shared[@]}" -lOpenCL -o "$work/c"
    "$work/c"
done
