#!/bin/sh
# Draws three moments of each effect for docs/gallery.md, the last of them in daylight.
# The page gives the moments, in each picture's text: ![At 0.1, 0.4 and 0.2 s](images/gallery/hit.webp)
# Usage: gallery.sh FAVILLA [NAME...]
#        gallery.sh --check           only checks that the page has every effect
set -eu

top=$(dirname "$0")/..
page=$top/docs/gallery.md
daylight='#9dbcdc'

moments_of() {
    number='\([0-9.]*\)'
    sed -n "s|^!\[At $number, $number and $number s\](images/gallery/$1.webp)\$|\1 \2 \3|p" "$page"
}

all_names() {
    for effect in "$top"/effects/*.json; do
        basename "$effect" .json
    done
}

check_page() {
    for name in $(all_names); do
        if [ -z "$(moments_of "$name")" ]; then
            echo "docs/gallery.md has no picture of effects/$name.json. Add one, with its moments." >&2
            exit 1
        fi
    done
}

# Takes NAME and its three moments.
draw() {
    scene=$top/effects/scenes/$1.json
    [ -e "$scene" ] || scene=$top/effects/$1.json
    "$favilla" render "$scene" --size 512x384 --time "$2" -o "$scratch/1.png"
    "$favilla" render "$scene" --size 512x384 --time "$3" -o "$scratch/2.png"
    "$favilla" render "$scene" --size 512x384 --time "$4" -o "$scratch/3.png" --background "$daylight"
    convert "$scratch"/[123].png -background black +smush 4 -quality 90 \
        -define webp:use-sharp-yuv=true "$top/docs/images/gallery/$1.webp"
}

check_page
[ "$1" != --check ] || exit 0

favilla=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$top/docs/images/gallery"

# shellcheck disable=SC2046 # Names are single words.
[ $# -gt 0 ] || set -- $(all_names)
for name; do
    echo "$name"
    # shellcheck disable=SC2046 # The moments are three words.
    draw "$name" $(moments_of "$name")
done
