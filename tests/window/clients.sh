# shellcheck shell=bash
# Starts programs that end with the test, and waits for what they do. HOME is a folder of its own.
log=$HOME/log

# The clients go before their server.
started=()
finish() {
	local status=$?
	for id in "${started[@]}"; do
		{ kill "$id" && wait "$id"; } 2>/dev/null || true
	done
	[ "$status" -eq 0 ] || cat "$log"
	rm -rf "$HOME"
}
trap finish EXIT
start() {
	"$@" >>"$log" 2>&1 &
	started=("$!" "${started[@]}")
}

await() {
	for _ in $(seq 600); do
		! "$@" >/dev/null 2>&1 || return 0
		sleep 0.1
	done
	echo "In vain: $*"
	return 1
}
