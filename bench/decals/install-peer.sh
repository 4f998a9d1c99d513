#!/bin/sh
# Copies the peer's scripts to build/decal-peer, and installs their npm packages there.
set -eu
cd "$(dirname "$0")/../.."

folder=build/decal-peer
mkdir -p "$folder"
cp bench/decals/peer/* "$folder"
npm --prefix "$folder" ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error >&2
