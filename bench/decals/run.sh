#!/bin/sh
# Runs each decal workload in Favilla, in its npm package and in three.js, and prints one table.
# Usage: run.sh BENCH_DECALS CESIUM_MAN
set -eu

bench=$1
model=$2
here=$(cd "$(dirname "$0")" && pwd)
in_node=$here/../../web/bench/decals.js

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

columns='%-16s %9s %9s %9s %7s %7s   %9s %9s %9s\n'

# Usage: row TITLE MODE WORKLOAD...
row() {
    title=$1
    mode=$2
    shift 2
    ours=$("$bench" "$mode" "$scratch/workload" "$@")
    theirs=$(node "$in_node" three "$mode" "$scratch/workload")
    wasm=$(node "$in_node" favilla "$mode" "$scratch/workload")
    echo "$ours $wasm $theirs" | LC_ALL=C awk -v title="$title" -v columns="$columns" '{
        printf columns, title, sprintf("%.1f", $1), sprintf("%.1f", $3), sprintf("%.0f", $5),
            sprintf("%.1fx", $5 / $1), sprintf("%.1fx", $5 / $3),
            sprintf("%.0f", $2), sprintf("%.0f", $4), sprintf("%.0f", $6)
    }'
}

echo
printf '%-16s %-29s %-17s %s\n' '' '  microseconds per decal' '  ratio' '  triangles'
# shellcheck disable=SC2059 # The format is ours.
printf "$columns" workload Favilla wasm three.js Favilla wasm Favilla wasm three.js
row 'grid 10k' decals grid 10000 5000
row 'grid 100k' decals grid 100000 5000
row 'grid 1M' decals grid 1000000 5000
if [ -f "$model" ]; then
    row 'skinned 4.7k' decals character "$model" 0 0.25 2000
    row '  fronts only' fronts character "$model" 0 0.25 2000
    row 'skinned 75k' decals character "$model" 2 0.1 500
    row '  fronts only' fronts character "$model" 2 0.1 500
fi
row 'prepare 1M, ms' prepare grid 1000000 25
echo
if [ -f "$model" ]; then
    drift=$("$bench" drift "$scratch/workload" character "$model" 0 0.25 200)
    echo "$drift" | LC_ALL=C awk '{
        printf "Worst drift from the skin: %.1f mm through four bone weights, ", $1
        printf "%.1f mm through the default eight, %.4f mm through sources.\n", $2, $3
    }'
    drops=$("$bench" drops "$scratch/workload" character "$model" 2 0.1 500)
    echo "$drops" | LC_ALL=C awk '{
        printf "500 drops on the 75k mesh: %.0f microseconds a step with %.0f impacts, ", $1, $2
        printf "or %.0f with splats.\n", $3
    }'
else
    echo "The skinned workloads were left out: there is no $model"
fi
