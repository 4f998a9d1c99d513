#!/bin/sh
# Times workloads on one thread and on more, and prints one table.
# Usage: threads.sh FAVILLA
set -eu

favilla=$1
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cores=$(getconf _NPROCESSORS_ONLN)
counts=2
for count in 4 8 16; do
    if [ "$count" -le "$cores" ]; then
        counts="$counts $count"
    fi
done

# Usage: vary NAME FILTER
vary() {
    jq "$2" "$here/$1.json" >"$scratch/effect.json"
}

# Usage: row TITLE FILE INSTANCES
row() {
    for threads in 1 $counts; do
        "$favilla" bench "$2" --instances "$3" --threads "$threads" --json
    done | jq -r '"\(.live) \(.ns_per_particle)"' | LC_ALL=C awk -v title="$1" '
        NR == 1 { alone = $2; printf "%-20s %9d %9.2f", title, $1, $2 }
        NR > 1 { printf " %8.2fx", alone / $2 }
        END { print "" }'
}

printf '\n%-20s %9s %9s' threads live 'ns on 1'
for threads in $counts; do
    printf ' %9s' "on $threads"
done
echo
vary turbulence '.emitters[0].spawn.rate = 500000'
row 'turbulence 1M' "$scratch/effect.json" 1
for size in 1M:500000 100k:50000 1k:500; do
    vary fountain ".emitters[0].spawn.rate = ${size#*:}"
    row "fountain ${size%:*}" "$scratch/effect.json" 1
done
vary fountain '.emitters[0].spawn.rate = 500000 | .emitters[0].render.sort = "depth"'
row 'sorted fountain 1M' "$scratch/effect.json" 1
vary fountain '.emitters[0].spawn.rate = 25'
row crowd "$scratch/effect.json" 1000
row '100 fireworks' "$here/../effects/fireworks.json" 100
echo
echo "Each speed-up is one thread's CPU time over the clock's time on more. This machine has $cores cores."
