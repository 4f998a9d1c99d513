#!/bin/sh
# Builds the core with GCC, with Clang, for 64-bit Arm and for Windows. Each build runs the library's
# effects, random effects and decals, with every instruction set that it has and on several threads.
# Their hashes must all be the same. For Windows, it also tries the DLL and the other libraries.
set -eu
cd "$(dirname "$0")/.."
out=$PWD/build/cross

# Usage: build NAME COMPILER [CMAKE_OPTION...]
build() {
    folder=$out/$1
    compiler=$2
    shift 2
    # shellcheck disable=SC2086 # CMAKE_FLAGS is a list of words.
    cmake --log-level=WARNING -S tests/cross -B "$folder" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_COMPILER="$compiler" -DLIBRARY_SOURCE="$out/library.c" ${CMAKE_FLAGS-} "$@" \
        >/dev/null
    cmake --build "$folder" --parallel "${JOBS-1}" >/dev/null
}

# Usage: run NAME [EMULATOR [SUFFIX]]
run() {
    for program in print_hashes print_decal_hashes print_library_hashes; do
        ${2-} "$out/$1/$program${3-}" || echo "$program failed"
    done >"$out/$1/hashes" 2>"$out/$1/log"
}

# Usage: compare NAME
compare() {
    if grep failed "$out/$1/hashes" || ! diff --strip-trailing-cr "$out/gcc/hashes" "$out/$1/hashes"; then
        cat "$out/$1/log"
        echo "The $1 build fails the comparison." >&2
        exit 1
    fi
    echo "$1: $(sed -n 's/^running \([a-z0-9]*\).*/\1/p' "$out/$1/log" | xargs)"
}

check_windows_libraries() {
    libraries=$out/windows/favilla/lib
    # shellcheck disable=SC2046 # One word for each header.
    sh scripts/public-functions.sh $(find include -name '*.h' ! -name json.h ! -name gl.h) \
        >"$out/windows/declared"
    x86_64-w64-mingw32-objdump -p "$libraries/favilla.dll" |
        sed -n '/Name Pointer\] Table/,/^$/s/.*[0-9]\] //p' | sort | diff "$out/windows/declared" -
    /usr/lib/wine/wine64 "$libraries/play_shared.exe" | grep 'played 100' >/dev/null ||
        { echo "A program that uses favilla.dll fails." >&2 && exit 1; }

    rm -rf "$out/windows/files"
    mkdir "$out/windows/files"
    (cd "$out/windows/files" && /usr/lib/wine/wine64 ../windows_files.exe)
    echo "windows: the DLL exports the public functions and runs, and files are read and saved"
}

# Only the first build has jansson. It writes the effects as C for all of them. Each build runs
# while the next is made.
builds='gcc clang'
build gcc gcc -DFAVILLA_JSON=ON
run gcc &
if [ "$(uname -m)" = x86_64 ]; then
    builds="$builds aarch64 windows"
    build aarch64 aarch64-linux-gnu-gcc -DCMAKE_SYSTEM_NAME=Linux
    run aarch64 qemu-aarch64 &
    build windows x86_64-w64-mingw32-gcc -DCMAKE_SYSTEM_NAME=Windows \
        -DFAVILLA_SHARED=ON -DFAVILLA_JSON=ON -DFAVILLA_GL=ON
    export WINEPREFIX="$out/wine" WINEDEBUG=-all
    run windows /usr/lib/wine/wine64 .exe &
fi
build clang clang
run clang
wait
for name in $builds; do
    compare "$name"
    if [ "$name" = windows ]; then
        check_windows_libraries
    fi
done
echo "All $(wc -l <"$out/gcc/hashes") runs gave the same bits everywhere."
