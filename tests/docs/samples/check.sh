#!/bin/sh
# Usage: check.sh FAVILLA COMPILER PAGE...
# Builds or runs each fenced sample of the pages, in a folder with the files that samples name.
# A fence gives the language, and then the file name by which other samples know it, or for JSON what
# it is a part of. Text with no language is not a sample.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
checkout=$here/../../..
command=$1
compiler=$2
shift 2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

stage_files() {
    cp -r "$checkout"/effects/* .
    ln -s "$checkout/effects" "$checkout/examples" "$checkout/bench" .
    for name in fire flow splat; do
        cp textures/pixel_puffs.png $name.png
    done
    cp examples/decals/dummy.gltf hero.gltf
    cp hero.gltf skull.gltf
    cp "$here/Explosion.tscn" .
    mkdir -p MyGame/Assets/Effects
    cp "$here/Explosion.prefab" MyGame/Assets
    cp "$here/Explosion.prefab" MyGame/Assets/Effects
}

# Writes each sample to a file, and prints its place, file, language and tag.
split_pages() {
    awk '/^```[a-z]/ {
             file = "sample" ++count "." substr($1, 4)
             print FILENAME ":" FNR, file, substr($1, 4), $2
             next
         }
         /^```/ && file { close(file); file = "" }
         file { print >file }' "$@"
}

# A sample's functions go outside the function that holds its statements.
wrap_c() {
    echo '#include "context.h"'
    sed -n '/^static .*) {$/,/^}$/p' "$1"
    echo 'void sample(void) {'
    sed '/^static .*) {$/,/^}$/d' "$1"
    echo '}'
}

check_c() {
    grep -q '^int main' "$1" || { wrap_c "$1" >wrapped.c && mv wrapped.c "$1"; }
    # shellcheck disable=SC2046 # They are several flags.
    "$compiler" -std=c11 -fsyntax-only -Wall -Wno-unused -Werror -I"$checkout/include" -I"$here" \
        $(pkg-config --cflags sdl2) "$1"
}

# Prints a plain emitter for each that the sample names and does not have.
missing_emitters() {
    sed -n 's/.*"emitter": \("[a-z]*"\).*/\1/p' "$1" | while read -r name; do
        grep -q "\"name\": $name" "$1" || echo ", { \"name\": $name }"
    done
}

wrap_json() {
    effect='"favilla": 1, "palettes": { "main": "palettes/lava.json" }, "parameters": { "power": 1 }'
    scene='"favilla": 1, "nodes": [{ "name": "player" }],
           "instances": [{ "name": "fire", "effect": "campfire.json" }]'
    text=$(cat "$1")
    case $2 in
    '' | *.json) echo "$text" ;;
    effect) echo "{ \"favilla\": 1, $text $(grep -q '^"emitters"' "$1" || echo ', "emitters": []') }" ;;
    emitters) echo "{ $effect, \"emitters\": [$text $(missing_emitters "$1")] }" ;;
    emitter) echo "{ $effect, \"emitters\": [{ $text }] }" ;;
    scene) echo "{ $scene, $text }" ;;
    timeline) echo "{ $scene, \"timeline\": [$text] }" ;;
    esac
}

# Usage: check_json FILE PART
check_json() {
    wrap_json "$1" "$2" >wrapped.json && "$command" check wrapped.json || return 1
    if grep -q '"shader"' "$1"; then
        "$command" shaders wrapped.json -o "$1.shaders" && glslangValidator "$1.shaders"/*.gl.*
    fi
}

# One that has a name is compiled with the JSON sample that uses it.
check_glsl() {
    if [ "$2" ]; then
        grep -q "\"shader\": \"$2\"" sample*.json
    else
        echo "\"render\": { \"shader\": \"$1\" }" >user.json && check_json user.json emitter
    fi
}

# What would open a window or run a benchmark only has its file checked, and a bake is short.
# shellcheck disable=SC2317 # The samples call it.
favilla() {
    case $1 in
    view | bench) "$command" check "$2" ;;
    bake) "$command" "$@" --frames 4 ;;
    *) "$command" "$@" ;;
    esac
}

# Runs the lines that call the command, and looks up the targets of those that call make.
check_commands() {
    rm -rf imported
    sed 's/^\$ //; s|^build/favilla|favilla|' "$1" | while read -r line; do
        case $line in
        favilla\ *) eval "$line" || return 1 ;;
        make\ [a-z]*) grep -Eq "^([a-z ]* )?$(echo "$line" | cut -d' ' -f2)[a-z ]*:" "$checkout/Makefile" || return 1 ;;
        esac
    done
}

check_sample() {
    case $2 in
    c) check_c "$1" ;;
    json) [ "$3" = output ] || check_json "$1" "$3" ;;
    glsl) check_glsl "$1" "$3" ;;
    sh | console) check_commands "$1" ;;
    js) ;;    # web/test/samples.test.js has these.
    lua) ;;   # tests/examples/love has these.
    cmake) ;; # scripts/package-check.sh has these, and the lines that call cc.
    *) echo "nothing checks samples in $2" && return 1 ;;
    esac
}

stage_files
split_pages "$@" >samples
awk '$4 ~ /\./ { print $2, $4 }' samples | xargs -n 2 cp
status=0
while read -r place file language tag; do
    if ! check_sample "$file" "$language" "$tag" >log 2>&1 </dev/null; then
        echo "$place: this sample fails:"
        cat log
        status=1
    fi
done <samples
echo "$(wc -l <samples) samples"
exit $status
