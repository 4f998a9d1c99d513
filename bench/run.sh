#!/bin/sh
# Runs each workload in Favilla and in its peers, one after another, and prints one table.
# Usage: run.sh FAVILLA BENCH_START BENCH_OSG GODOT
set -eu

favilla=$1
bench_start=$2
bench_osg=$3
godot=$4
here=$(cd "$(dirname "$0")" && pwd)

# Godot writes its logs beside the script.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$here/godot_particles.gd" "$scratch"

# Each run_ function takes WORKLOAD RATE INSTANCES, and prints the live count and nanoseconds.

json_field() {
    sed -n "s/.*\"$1\": *\"\{0,1\}\([^,\"}]*\).*/\1/p" "$scratch/result.json"
}

run_favilla() {
    effect=$([ "$1" = start ] && echo fountain || echo "$1")
    sed "s/\"rate\": 50000/\"rate\": $2/" "$here/$effect.json" >"$scratch/effect.json"
    if [ "$1" = start ]; then
        "$bench_start" "$scratch/effect.json"
        return
    fi
    "$favilla" bench "$scratch/effect.json" --instances "$3" --json >"$scratch/result.json"
    echo "$(json_field live) $(json_field ns_per_particle) $(json_field particle_bytes)"
}

run_godot() {
    (cd "$scratch" && "$godot" --fixed-fps 60 --script godot_particles.gd "$@") \
        >"$scratch/godot.log" 2>&1 || true
    sed -n 's/^result //p' "$scratch/godot.log" | grep . || {
        cat "$scratch/godot.log" >&2
        return 1
    }
}

columns='%-14s %9s %12s %9s %7s   %9s %12s %9s %12s\n'

row() {
    title=$1
    shift
    ours=$(run_favilla "$@")
    osg=$("$bench_osg" "$@")
    godot_result=$(run_godot "$@")
    echo "$osg $godot_result $ours" | LC_ALL=C awk -v title="$title" -v columns="$columns" '{
        fastest = $2 < $4 ? $2 : $4
        printf columns, title, sprintf("%.2f", $6), sprintf("%.1f", $2), sprintf("%.1f", $4),
            sprintf("%.1fx", fastest / $6), $5, $1, $3, NF == 7 ? sprintf("%.1f", $7 / $5) : "-"
    }'
}

# For what no peer here can do.
row_alone() {
    title=$1
    shift
    ours=$(run_favilla "$@")
    echo "$ours" | LC_ALL=C awk -v title="$title" -v columns="$columns" '{
        printf columns, title, sprintf("%.2f", $2), "-", "-", "-", $1, "-", "-", sprintf("%.1f", $3 / $1)
    }'
}

heading() {
    # shellcheck disable=SC2059 # The format is ours.
    printf "$columns" "$@"
}

printf '%-14s %-42s %s\n' '' '  ns per live particle, or per start' '  live particles'
heading workload Favilla osgParticle Godot ratio Favilla osgParticle Godot 'state bytes'
row 'fountain 1k' fountain 500 1
row 'fountain 100k' fountain 50000 1
row 'fountain 1M' fountain 500000 1
row crowd fountain 25 1000
row 'curves 100k' curves 50000 1
row_alone turbulence turbulence 50000 1
row start start 25 1000
echo
echo "ratio: the fastest peer's time over Favilla's ($(json_field simd) kernels, one thread)."
echo "state bytes: Favilla's, per live particle. bench/README.md has the method."
