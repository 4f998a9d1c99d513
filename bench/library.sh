#!/bin/sh
# Times each effect of the library, alone and as a crowd, and prints one table.
# Usage: library.sh FAVILLA
set -eu

favilla=$1
effects=$(dirname "$0")/../effects

# Takes FILE INSTANCES, and prints the live count, ns per particle and microseconds per frame.
measure() {
    result=$("$favilla" bench "$1" --instances "$2" --json)
    echo "$result" | jq -r '[.live, .ns_per_particle, .ms_per_frame * 1000] | @tsv'
}

printf '%-18s %27s   %27s\n' '' 'one instance' '100 instances'
printf '%-18s %8s %8s %9s   %8s %8s %9s\n' effect live ns/each us/frame live ns/each us/frame

for effect in "$effects"/*.json; do
    name=$(basename "$effect" .json)
    scene=$effects/scenes/$name.json
    [ -e "$scene" ] || scene=$effect
    alone=$(measure "$scene" 1)
    crowd=$(measure "$scene" 100)
    echo "$name $alone $crowd" | LC_ALL=C awk '{
        printf "%-18s %8.0f %8.1f %9.1f   %8.0f %8.1f %9.1f\n", $1, $2, $3, $4, $5, $6, $7
    }'
done
