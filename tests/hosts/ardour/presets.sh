#!/bin/sh
# usage: presets.sh LV2-FOLDER
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
here=$(dirname "$0")
"$here/run.sh" "$folder" "$1" "$here/presets.lua" urn:consequent:plugin
