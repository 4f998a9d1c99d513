#!/bin/sh
# Usage: run.sh GAME
# Runs main.lua beside a copy of the built example GAME: from a folder, and then packed in a .love
# file with the libraries beside it.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/game"
cp -r "$1/favilla" "$1/effects" "$1/conf.lua" "$(dirname "$0")/main.lua" "$work/game"
cp "$1/main.lua" "$work/game/example.lua"
awk '/^```/ { inside = $0 == "```lua"; next } inside' "$(dirname "$0")/../../../docs/love.md" \
    >"$work/game/manual.lua"
cd "$work/game"

export XDG_DATA_HOME="$work/data"
xvfb-run --auto-servernum love .

mv favilla/libfavilla* ..
cmake -E tar cf ../game.love --format=zip .
cd ..
rm -r game
xvfb-run --auto-servernum love game.love
