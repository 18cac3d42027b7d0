#!/bin/sh
# usage: library.sh PLUGIN.so REALTIME.a WINDOW.so LV2_AUDIO.a
# Checks what the window exports, what the plugin exports and needs, and what its real-time code can call.
set -eu

# Fails, naming them, if any of the names in $2 does not match the pattern in $3.
allow() {
	strays=$(printf '%s\n' "$2" | grep -Ev "^($3)\$" || true)
	if [ -z "$2" ] || [ -n "$strays" ]; then
		echo "$1: ${strays:-nothing}"
		exit 1
	fi
}

allow "The plugin exports" "$(nm -D --defined-only -j "$1")" 'lv2_descriptor'
allow "The window exports" "$(nm -D --defined-only -j "$3")" 'lv2ui_descriptor'
allow "The plugin needs" "$(objdump -p "$1" | awk '$1 == "NEEDED" { print $2 }')" \
	'lib[cmz]\.so\.[0-9]+|ld-linux.*'
allow "Real-time code calls" "$(nm -u -j "$2" "$4" | grep -v -e ':$' -e '^$')" \
	'cq_.*|_GLOBAL_OFFSET_TABLE_|__stack_chk_.*|__aarch64_.*|mem(cpy|set|move|cmp)|(l?l?round|floor|ceil|fmax|nextafter)f?'
