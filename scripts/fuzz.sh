#!/bin/sh
# Usage: fuzz.sh FOLDER [TARGET...], where FOLDER holds the built fuzzers.
#
# Runs each target for a fixed number of inputs from a fixed seed, so that every run is the same.
# With MINUTES set, it searches for that long instead, and keeps its corpus for the next time.
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
cd "$1"
shift
[ $# -gt 0 ] || set -- effect paths shader godot unity designer calls snapshots

# Prints a file, and the palettes and shaders that it names, as one input.
bundle() {
    echo "==> main"
    cat "$1"
    grep -o -E '(palettes/[a-z_]+\.json|^#include "[a-z_.]+)' "$1" | sed 's/.*"//' | sort -u |
        while read -r name; do
            echo "==> ${name##*/}"
            cat "${1%/*}/$name"
        done
}

write_seeds() {
    rm -rf "$1"
    mkdir "$1"
    cp -R "$source"/tests/fuzz/seeds/* "$1"
    (cd "$1" && ../write_seeds)
    for file in "$source"/effects/*.json "$source"/effects/palettes/*.json; do
        bundle "$file" >"$1/effect/${file##*/}"
    done
    for file in "$source"/effects/shaders/*.glsl; do
        bundle "$file" >"$1/shader/${file##*/}"
    done
}

# Usage: fuzz TARGET PROGRAM RUNS FOLDER. The dictionary is the quoted words in that folder's code.
fuzz() {
    target=$1 program=$2 runs=$3
    grep -o -h '"[A-Za-z_][A-Za-z0-9_]*"' "$source/$4"/*.c | sort -u >"$target.dict"
    if [ -n "${MINUTES:-}" ]; then
        corpus=corpus/$target
        set -- -max_total_time=$((MINUTES * 60)) -timeout=60
    else
        corpus=$target.seeds/found
        # Comparisons that it overhears may hold addresses, which differ from run to run.
        set -- -seed=1 -runs="$runs" -use_cmp=0 -use_memmem=0 -reload=0
    fi
    write_seeds "$target.seeds"
    mkdir -p "$corpus"
    seeds=$(find "$target.seeds/$target" -type f | LC_ALL=C sort | paste -s -d , -)
    "./fuzz_$program" "$@" -dict="$target.dict" -entropic=0 -mutate_depth=3 -max_len=8192 -print_funcs=0 \
        -artifact_prefix="$target-" -seed_inputs="$seeds" "$corpus" >"$target.log" 2>&1 || {
        grep -v '^#[0-9]*[[:space:]]' "$target.log" | cut -c 1-300
        echo "To repeat it, give that input to $PWD/fuzz_$program"
        exit 1
    }
    echo "$target: $(grep DONE "$target.log")"
}

export CMOCKA_TEST_ABORT=1 UBSAN_OPTIONS=print_stacktrace=1
for name in "$@"; do
    case $name in
    effect) fuzz effect effect 600 src/effect ;;
    paths) fuzz paths paths 300 src/effect ;;
    shader) fuzz shader shader 2000 src/shading ;;
    godot) fuzz godot import 300 tools/import/godot ;;
    unity) fuzz unity import 300 tools/import/unity ;;
    designer) fuzz designer import 500 tools/import/designer ;;
    calls) fuzz calls calls 300 src/world ;;
    snapshots) fuzz snapshots snapshots 300 src/world ;;
    *)
        echo "There is no fuzzer called $name" >&2
        exit 2
        ;;
    esac
done
