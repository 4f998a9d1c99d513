#!/bin/sh
# Usage: package-check.sh FOLDER
# Uses the tarball and the .deb in FOLDER, and this tree through FetchContent, as a new user would:
# from outside the checkout.
# shellcheck disable=SC2046 # What pkg-config prints is a list of words.
set -eu
packages=$(realpath "$1")
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root/tests/package" "$work/game"
cd "$work"

fail() {
    echo "$*" >&2
    exit 1
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || fail "$(cat "$work/log")
Failed: $*"
}

# Usage: build_game FOLDER [CMAKE_OPTION...]
build_game() {
    folder=$1
    shift
    quietly cmake -S game -B "$folder" -DCMAKE_RULE_MESSAGES=OFF "$@"
    quietly cmake --build "$folder" --parallel "${JOBS-1}"
}

# Each program prints a verb and a count. Its name ends in how it should have been linked.
run_programs() {
    for program in "$@"; do
        quietly "$program"
        grep -Eqx 'played 100|(loaded|drew) [1-9][0-9]*' log || fail "$program: $(cat log)"
        linked=static
        if objdump -p "$program" | grep -q 'NEEDED *libfavilla'; then
            linked=shared
        fi
        [ "${program##*_}" = $linked ] || fail "$program is linked with the $linked libraries."
    done
}

check_headers() {
    # C++'s own <math.h> takes far longer than all of ours, so it is compiled once.
    echo '#include <math.h>' >maths.h
    g++ -x c++-header -std=c++17 maths.h
    for header in "$prefix"/include/favilla/*.h; do
        echo "#include <favilla/${header##*/}>" | tee one.h
        for compiler in 'gcc -x c -std=c11' 'g++ -x c++ -std=c++17 -include maths.h'; do
            $compiler -fsyntax-only -Wall -Wextra -Wpedantic -Werror -I"$prefix/include" one.h
        done
    done >all.h
    # A function that a header leaves out of extern "C" would get a mangled name here.
    {
        echo '#include "all.h"'
        sh "$root/scripts/public-functions.sh" "$prefix"/include/favilla/*.h |
            sed 's/.*/auto *use_& = &;/'
        echo 'int main() {}'
    } >all.cpp
    g++ -std=c++17 all.cpp -o all $(pkg-config --cflags --libs favilla_json favilla_gl)
    echo "Each header compiles alone as C11 and C++17, and C++ links every function."
}

check_symbols() {
    sh "$root/scripts/public-functions.sh" "$prefix"/include/favilla/*.h >declared
    nm --dynamic --defined-only --just-symbols "$libraries"/libfavilla*.so | grep . | sort >exported
    diff declared exported || fail "The shared libraries must export what the headers declare."
    nm --extern-only --defined-only --just-symbols "$libraries"/libfavilla*.a >global
    ! grep -v '^fv_' global || fail "Those global symbols of the static libraries lack fv_."
    echo "The shared libraries export only the $(wc -l <declared) public functions."
}

check_cmake_package() {
    build_game installed -DCMAKE_PREFIX_PATH="$prefix" -DPARTS='json;gl'
    run_programs installed/*_static installed/*_shared

    # Where jansson is missing, the core is still found, and asking for more names the cause.
    # Here the package is reached through a link, as /lib leads to /usr/lib.
    mkdir merged
    ln -s "$prefix/lib" merged/lib
    set -- -DCMAKE_PREFIX_PATH="$work/merged" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    quietly cmake -S game -B bare "$@"
    ! cmake -S game -B bare "$@" -DPARTS=json >log 2>&1 || fail "json was found with no jansson."
    xargs <log | grep -q 'it needs jansson' || fail "$(cat log)"
    echo "The CMake package works, static and shared."
}

check_pkg_config() {
    mkdir plain
    effects=-DEFFECTS=\"$(pkg-config --variable=effectsdir favilla)\"
    gcc game/play.c -o plain/play_shared $(pkg-config --cflags --libs favilla)
    gcc game/load.c -o plain/load_shared "$effects" $(pkg-config --cflags --libs favilla_json)
    gcc game/draw.c -o plain/draw_shared $(pkg-config --cflags --libs favilla_gl egl gl)
    gcc game/play.c -o plain/play_static -static $(pkg-config --static --cflags --libs favilla)
    gcc game/load.c -o plain/load_static -static "$effects" \
        $(pkg-config --static --cflags --libs favilla_json)
    # OpenGL's own libraries are always shared.
    gcc game/draw.c -o plain/draw_static $(pkg-config --static --cflags --libs favilla_gl egl gl |
        sed -E 's/-l(favilla[a-z_]*)/-l:lib\1.a/g')
    (
        export LD_LIBRARY_PATH="$libraries"
        run_programs plain/*
    )
    gcc "$root/examples/sdl2/main.c" $(pkg-config --cflags --libs favilla_json sdl2 stb)
    gcc "$root/examples/projection/main.c" $(pkg-config --cflags --libs favilla)
    echo "The pkg-config files work, static and shared."
}

# Usage: check_command PROGRAM PREFIX
check_command() {
    [ "$("$1" --version)" = "favilla $(pkg-config --modversion favilla)" ] ||
        fail "FV_VERSION is not the version in CMakeLists.txt."
    "$1" check --deps builtin:rain | grep -qx "$2/share/favilla/effects/shaders/ripple.glsl" ||
        fail "$1 does not find the effects that were installed with it."
}

check_tarball_command() {
    diff -r --exclude=README.md "$root/effects" "$prefix/share/favilla/effects"
    ln -s "$prefix/bin/favilla" linked-command
    check_command ./linked-command "$prefix"
    quietly "$prefix/bin/favilla" render builtin:campfire -o fire.png --size 64x64 --time 0 --raw
    file fire.png | grep -q 'PNG image data, 64 x 64' || fail "The command drew no picture."
    ! grep -rlF "$root" "$prefix" || fail "Those files hold the path of the checkout."
    echo "The installed command finds its effects."
}

check_debian_package() {
    set -- "$packages"/favilla_*.deb
    dpkg-deb --extract "$1" debian
    (cd debian/usr && find . | sort) >in-debian
    (cd "$prefix" && find . | sort) | diff in-debian - || fail "The packages hold different files."
    check_command debian/usr/bin/favilla "$work/debian/usr"
    dpkg-deb --field "$1" Depends | grep -q libassimp || fail "The .deb lacks its dependencies."
    quietly apt-get install --simulate --no-install-recommends "$1"
    echo "The .deb holds the same, and apt can install it."
}

# It holds the tree as it is now, committed or not.
make_repository() {
    git init --quiet --bare --initial-branch=main favilla.git
    set -- -c user.name=check -c user.email= --git-dir=favilla.git --work-tree="$root"
    git "$@" add --all
    git "$@" commit --quiet --no-gpg-sign --message=Favilla
}

# With no build type, nothing is optimised, which makes this quick.
check_fetch_content() {
    build_game fetched -DFAVILLA_URL="file://$work/favilla.git" -DKINDS=static \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DFAVILLA_FOR_X86_64=OFF
    run_programs fetched/play_static
    quietly cmake --install fetched --prefix game-installed
    [ ! -e game-installed ] || fail "Installing a game installs Favilla's files too."

    # pkg-config then knows of only jansson and epoxy.
    mkdir modules
    for module in jansson epoxy; do
        grep -v '^Requires.private' "$(pkg-config --path $module)" >modules/$module.pc
    done
    export PKG_CONFIG_LIBDIR="$work/modules" PKG_CONFIG_PATH=
    build_game fetched -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=OFF -DPARTS='json;gl' \
        -DKINDS='static;shared' -DFAVILLA_JSON=ON -DFAVILLA_GL=ON -DFAVILLA_SHARED=ON
    run_programs fetched/*_static fetched/*_shared
    echo "FetchContent works, with none of the command's dependencies."
}

# The manual's own lines for CMake are configured, and those for cc are run.
check_manual() {
    page=$root/docs/installing.md
    mkdir manual
    cp game/load.c manual/game.c
    cd manual
    awk '/^```/ { file = "" } file { print >file } /^```cmake/ { file = ++count ".cmake" }' "$page"
    for sample in *.cmake; do
        mkdir "${sample%.*}"
        {
            echo 'cmake_minimum_required(VERSION 3.21)'
            echo 'project(game C)'
            echo 'add_executable(game ../game.c)'
            sed "s|/path/to/favilla|file://$work/favilla.git|" "$sample"
        } >"${sample%.*}/CMakeLists.txt"
        quietly cmake -S "${sample%.*}" -B "$sample.build" -DCMAKE_PREFIX_PATH="$prefix"
    done
    sed -n 's/^cc /cc -DEFFECTS=\\"effects\\" /p' "$page" | grep . >compile.sh
    quietly sh -e compile.sh

    ln -s "$root/include" "$root/build" "$root/effects" .
    awk '/^```/ { inside = $0 == "```c"; next } inside' "$root/README.md" >first.c
    quietly sh -c "$(grep '^cc first.c' "$root/README.md")"
    grep -q 'embers: [1-9]' "$work/log" || fail "The README's program draws no embers."
    cd ..
    echo "The manual's samples work."
}

prefix=$work/unpacked
mkdir "$prefix"
tar --extract --file "$packages"/favilla-*.tar.gz --strip-components=1 --directory "$prefix"
libraries=$(dirname "$(find "$prefix" -name libfavilla.a)")
export PKG_CONFIG_PATH="$libraries/pkgconfig"

check_headers
check_symbols
check_cmake_package
check_pkg_config
check_tarball_command
check_debian_package
make_repository
check_manual
check_fetch_content
