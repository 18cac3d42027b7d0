#!/bin/bash
# usage: run.sh FOLDER LV2-FOLDER SCRIPT [ARGUMENT...]
# Runs a Lua script in headless Ardour, whose first argument is the folder. Exits with 77 if there is
# no Ardour. A home of its own keeps the user's settings out of the test, and the test out of them.
set -eu
ardour=$(compgen -G '/usr/bin/ardour[0-9]*-lua' | tail -1)
[ -n "$ardour" ] || exit 77
export HOME=$1/home XDG_CONFIG_HOME=$1/home/.config XDG_CACHE_HOME=$1/home/.cache LC_ALL=C
SCRIPTS=$1/home/.config/$(basename "$ardour" -lua)/scripts
export LV2_PATH=$2:/usr/lib/lv2 SCRIPTS
mkdir -p "$SCRIPTS"

# Whatever the plugin, Ardour 7.3's vector routines can corrupt its heap in an export, and Ardour
# 8.12 often aborts in cancelling its own threads, once the session has closed.
export ARDOUR_FPU_FLAGS=0
timeout -k 5 400 "$ardour" "$3" "$1" "${@:4}" >"$1/log" 2>&1 </dev/null ||
	{ grep -qx Finished "$1/log" && grep -q 'exception not rethrown' "$1/log"; } ||
	{ tail -n 30 "$1/log"; exit 1; }
