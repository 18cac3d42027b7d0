#!/bin/sh
# usage: presets.sh LV2-FOLDER
# Runs presets.lua in headless Ardour, with a home of its own.
set -eu
command -v ardour7-lua >/dev/null || exit 77
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
HOME=$folder XDG_CONFIG_HOME=$folder/.config XDG_CACHE_HOME=$folder/.cache LC_ALL=C \
	LV2_PATH=$1:/usr/lib/lv2 \
	ardour7-lua "$(dirname "$0")/presets.lua" "$folder" urn:consequent:plugin </dev/null
