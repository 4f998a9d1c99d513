#!/bin/sh
# Builds the core with GCC, with Clang and for 64-bit Arm, runs the same random effects and
# decals on each with every instruction set that it has, and compares the hashes.
set -eu
cd "$(dirname "$0")/.."

# Usage: hash_with NAME COMPILER [EMULATOR]
hash_with() {
    folder=build/cross/$1
    # shellcheck disable=SC2086 # CMAKE_FLAGS is a list of words.
    cmake --log-level=WARNING -S . -B "$folder" -DCMAKE_C_COMPILER="$2" ${CMAKE_FLAGS-} \
        -DFAVILLA_JSON=OFF -DFAVILLA_GL=OFF -DFAVILLA_TOOLS=OFF >/dev/null
    cmake --build "$folder" --parallel "${JOBS-1}" >/dev/null
    "$2" -std=c11 -O2 -ffp-contract=off -static -Iinclude -Itests -o "$folder/print_hashes" \
        tests/core/print_hashes.c tests/core/random_effect.c "$folder/src/libfavilla.a" -lm
    "$2" -std=c11 -O2 -ffp-contract=off -static -Iinclude -Itests -o "$folder/print_decal_hashes" \
        tests/geometry/print_decal_hashes.c tests/geometry/meshes.c tests/core/random_effect.c \
        "$folder/src/libfavilla.a" -lm
    echo "$1:"
    ${3-} "$folder/print_hashes" >"$folder/hashes"
    ${3-} "$folder/print_decal_hashes" >>"$folder/hashes"
    cmp build/cross/gcc/hashes "$folder/hashes"
}

hash_with gcc gcc
hash_with clang clang
if [ "$(uname -m)" != aarch64 ]; then
    hash_with aarch64 aarch64-linux-gnu-gcc qemu-aarch64
fi
echo "All $(wc -l <build/cross/gcc/hashes) runs gave the same bits everywhere."
