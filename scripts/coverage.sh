#!/bin/sh
# Usage: coverage.sh BUILD, after its tests have run. Fails if they ran under 95% of the core's lines.
set -eu
cd "$1"

llvm-profdata merge -sparse counts/*.profraw -o counts/all.profdata
set -- lib/libfavilla.so -instr-profile=counts/all.profdata -ignore-filename-regex=/include/favilla/
llvm-cov show "$@" -show-instantiations=false >lines.txt
llvm-cov export "$@" -format=lcov -skip-functions >lines.lcov
echo "The count of each line is in $PWD/lines.txt"
# A header can be listed under several spellings of its path.
awk -F '[:,]' '
    $1 == "SF" { sub(/.*\/src\//, ""); file = $0 }
    $1 == "DA" { counts[file, $2] += $3 }
    END {
        for (line in counts) {
            lines++
            run += counts[line] > 0
        }
        printf "The tests run %d of %d lines: %.2f%%\n", run, lines, 100 * run / lines
        exit run < 0.95 * lines
    }' lines.lcov
