#!/usr/bin/env bash
# Compares our verdicts with those that the Khronos validator's tests expect of it. Fails unless the
# differences are exactly those in the table of docs/migration.md. Nothing in the checkout is run.
#
# Usage: bindings/c/compare-khronos.sh CHECKOUT [COMMAND]
#
# CHECKOUT is a copy of KhronosGroup/webcl-validator. COMMAND is our webcl-validator, if it is built.
set -euo pipefail

if [ $# -lt 1 ] || [ ! -f "$1/test/lit.cfg" ]; then
    echo "Usage: $0 CHECKOUT [COMMAND], with a checkout of KhronosGroup/webcl-validator" >&2
    exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
tests=$1/test
command=${2:-}
if [ -z "$command" ]; then
    cargo build --manifest-path "$here/Cargo.toml" --package webcl-clv
    command=${CARGO_TARGET_DIR:-$here/../../target}/debug/webcl-validator
fi

total=0 refused=0 same=0 listed=0 wrong=0
for file in "$tests"/*.cl; do
    name=$(basename "$file" .cl)
    run=$(grep -m 1 -o 'RUN:.*%webcl-validator.*' "$file") || continue
    # The options between the input and the first pipe or redirection.
    options=()
    read -ra words <<<"$(sed -E 's/.*%webcl-validator +[^ ]+//; s/(2?>|\|).*//; s/"//g' <<<"$run")"
    for word in "${words[@]}"; do
        options+=("${word//%include/$tests/include}")
    done

    theirs=accepts
    if grep -qE 'CHECK(-DAG|-NEXT)?:.*(error|must be initialized)' "$file"; then
        theirs=refuses refused=$((refused + 1))
    fi
    status=0
    log=$(sed 's/@SIZE@/4/g' "$file" | "$command" - "${options[@]}" 2>&1 >/dev/null) || status=$?
    case $status in
        0) ours=accepts ;;
        1) ours=refuses ;;
        *) ours="exits with $status" ;;
    esac

    total=$((total + 1))
    row=$(grep -F "| \`$name\` |" "$here/../../docs/migration.md" || true)
    if [ "$ours" = "$theirs" ] && [ -z "$row" ]; then
        same=$((same + 1))
    elif [ "$ours" != "$theirs" ] && [[ $row == *"| $ours |"* ]]; then
        listed=$((listed + 1))
    else
        wrong=$((wrong + 1))
        echo "$name: the Khronos validator $theirs, ours $ours${row:+, and the manual lists it}"
        grep -m 3 -A 1 '^error' <<<"$log" | sed 's/^/    /' || true
    fi
done
echo "$total programs, of which it refuses $refused: $same same verdicts, $listed listed differences, $wrong others"
[ "$wrong" -eq 0 ]
