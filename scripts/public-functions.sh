#!/bin/sh
# Usage: public-functions.sh HEADER...
# Prints the sorted names of the functions that the headers declare with FV_API.
cat "$@" | tr '\n' ' ' | grep -o 'FV_API [^(#]*(' | grep -o 'fv_[a-z0-9_]*($' | tr -d '(' | sort
