#!/bin/sh
# Usage: same-output.sh PROGRAM PROGRAM
# Fails unless both succeed and print the same, which must not be nothing.
set -eu

first=$("$1")
second=$("$2")
[ -n "$first" ] && [ "$first" = "$second" ]
