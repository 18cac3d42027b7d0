#!/bin/bash
# usage: xvfb-run play.sh BUNDLE
# Runs scripts/play on JACK's dummy driver, plays a phrase, and listens for the answer.
set -euo pipefail
CONSEQUENT_BUNDLE=$(realpath "$1")
HOME=$(mktemp -d)
export CONSEQUENT_BUNDLE HOME JACK_DEFAULT_SERVER=consequent-play-$$ JACK_NO_START_SERVER=1 \
	JACK_NO_AUDIO_RESERVATION=1 NO_AT_BRIDGE=1
# shellcheck source=tests/window/clients.sh
. "$(dirname "$0")/clients.sh"

is_connected() { jack_lsp --connections "$1" | grep -q "$2"; }

# Whether a second of the synthesiser's sound has a sample above a hundredth of full scale.
sounds() {
	jack_rec -f "$HOME/heard.wav" -d 1 -b 16 synth:left &&
		od -An -v -j 44 -t d2 -w2 "$HOME/heard.wav" | awk '$1 > 327 { loud = 1 } END { exit !loud }'
}

start "$(dirname "$0")/../../scripts/play" --no-realtime -d dummy --period 1024
await is_connected consequent:midi_out synth:
await is_connected synth:left system:playback
if sounds; then
	echo "It sounds before any key is struck"
	exit 1
fi

# Six notes in a loop of four seconds.
start jack_midiseq keyboard 192000 0 48 11000 12000 50 11000 24000 52 11000 36000 55 11000 \
	48000 53 11000 60000 52 11000
await is_connected consequent:midi_in keyboard:out
await sounds

# What is struck beyond the keyboard's own notes is the answer.
start sh -c "exec stdbuf -oL jack_midi_dump keys >'$HOME/keys'"
await jack_connect keyboard:out keys:input
start sh -c "exec stdbuf -oL jack_midi_dump listener >'$HOME/notes'"
await jack_connect consequent:midi_out listener:input
answers() { [ "$(grep -c 'note on' "$HOME/notes")" -gt $(($(grep -c 'note on' "$HOME/keys") + 2)) ]; }
await answers
