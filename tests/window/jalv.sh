#!/bin/bash
# usage: xvfb-run -s '-screen 0 1280x800x24' jalv.sh BUNDLE [SECONDS]
# Opens the window in jalv, on a JACK server of its own, and works it with xdotool. With SECONDS it
# measures instead, while a melody plays for that long, the share of a core that each part takes.
# On Debian 13 that needs jack-example-tools.
set -euo pipefail
LV2_PATH=$(dirname "$(realpath "$1")"):/usr/lib/lv2
HOME=$(mktemp -d)
unset XDG_CONFIG_HOME
export LV2_PATH HOME JACK_DEFAULT_SERVER=consequent-$$ JACK_NO_START_SERVER=1 \
	JACK_NO_AUDIO_RESERVATION=1 NO_AT_BRIDGE=1 GDK_BACKEND=x11 GDK_SCALE=${GDK_SCALE:-1}
# shellcheck source=tests/window/clients.sh
. "$(dirname "$0")/clients.sh"

click() { xdotool mousemove --window "$window" $(($1 * GDK_SCALE)) $(($2 * GDK_SCALE)) click 1; }
is_open() { window=$(xdotool search --onlyvisible --name '^Consequent$' | tail -1); }
saves() { click 1010 556 && ls "$HOME"/Music/Consequent/*.mid; }

start jackd --no-realtime --name "$JACK_DEFAULT_SERVER" -d dummy --period 1024
await test -S "/dev/shm/jack_${JACK_DEFAULT_SERVER}_$(id -u)_0"
start stdbuf -oL jalv.gtk3 --no-menu --jack-name consequent urn:consequent:plugin
jalv=${started[0]}
await is_open

if [ $# -eq 1 ]; then
	# Only a phrase that has come all the way back from the engine can be saved.
	click 330 92
	for x in 300 350 400 450; do click "$x" $((700 - x)); done
	click 990 92
	await saves
	exit
fi

# Four bars of eighths, and five in which to answer them.
notes=()
for pitch in 67 69 71 74 72 71 69 66 64 66 67 71 69 66 62 66 \
	67 69 71 74 76 74 72 71 69 71 72 69 66 69 66 62; do
	notes+=($((${#notes[@]} * 4000)) "$pitch" 11000)
done
start jack_midiseq melody 864000 "${notes[@]}"
await jack_connect melody:out consequent:midi_in
server=$(tr -d ' ' <"/tmp/.X${DISPLAY#:}-lock")
nanoseconds() { cat "$@" | awk '{ sum += $1 } END { printf "%.0f", sum }'; }
spent() {
	echo "$(nanoseconds "/proc/$jalv/schedstat") $(nanoseconds /proc/"$jalv"/task/*/schedstat)" \
		"$(nanoseconds "/proc/$server/schedstat")"
}
before=$(spent)
sleep "$2"
echo "$before $(spent)" | awk -v seconds="$2" '{
	printf "UI thread\t%.1f%%\nAll of jalv\t%.1f%%\nX server\t%.1f%%\n",
		($4 - $1) / seconds / 1e7, ($5 - $2) / seconds / 1e7, ($6 - $3) / seconds / 1e7 }'
