#!/bin/sh
# Times each effect of the library, alone and as a crowd, and prints one table.
# Usage: library.sh FAVILLA
set -eu

favilla=$1
effects=$(dirname "$0")/../effects

# Takes FILE INSTANCES, and prints the live count, ns per particle and microseconds per frame.
measure() {
    result=$("$favilla" bench "$1" --instances "$2" --json) || exit
    echo "$result" | jq -r '[.live, .ns_per_particle, .ms_per_frame * 1000] | @tsv' |
        LC_ALL=C awk '{ printf "%10.0f %8.1f %9.1f", $1, $2, $3 }'
}

heading=$(printf '%10s %8s %9s' live ns/each us/frame)
printf '%-18s%29s%29s%29s\n' '' 'one instance' '100 instances' 'in its scene'
printf '%-18s%s%s%s\n' effect "$heading" "$heading" "$heading"

for effect in "$effects"/*.json; do
    name=$(basename "$effect" .json)
    alone=$(measure "$effect" 1)
    crowd=$(measure "$effect" 100)
    staged=
    if grep -q '"receiver' "$effect"; then
        staged=$(measure "$effects/scenes/$name.json" 1)
    fi
    printf '%-18s%s%s%s\n' "$name" "$alone" "$crowd" "$staged"
done
