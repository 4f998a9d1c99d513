#!/bin/sh
# Times every feature, and puts the tables between their markers in docs/performance.md.
# Usage: record.sh BENCH_FEATURES FAVILLA, both as absolute paths
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
page=$root/docs/performance.md
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

{ "$1" "$root/effects" '' "$2" && touch finished; } | tee tables
test -f finished

sed -e '/<!-- features -->/,/<!-- end of features -->/{//!d;}' "$page" |
    sed -e '/<!-- features -->/r tables' >rewritten
cp rewritten "$page"
