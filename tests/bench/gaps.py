#!/usr/bin/python3
"""How much of four missing bars do `fill` and `vary` get right?

  gaps.py CONSEQUENT SONGS STEP fill|vary [OPTION]...

It takes every STEPth of the songs that are held out from fitting, as in tests/support/corpus.h.
Each has bars 21 to 24 and 38 to 41 written anew.
Notes are right by onset and pitch (F1), and chords by the best triad of each half bar. Copying is
the passage elsewhere in the song whose two bars on each side are likest. Needs python3-mido.
"""
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

import mido

BARS = 4
CUTS = (20, 37)
TRIADS = [{root, (root + third) % 12, (root + 7) % 12} for third in (4, 3) for root in range(12)]
Note = tuple[int, int, float]  # Onset in sixteenths, pitch, and weight


def notes_of(path: Path) -> list[Note]:
    midi, notes = mido.MidiFile(path), []
    sixteenth = midi.ticks_per_beat / 4
    for track in midi.tracks:
        now, held = 0, {}
        for message in track:
            now += message.time
            if message.type in ("note_on", "note_off"):
                if (start := held.pop((message.channel, message.note), None)) is not None:
                    notes.append((round(start / sixteenth), message.note, min((now - start) / sixteenth, 4) + 1))
                if message.type == "note_on" and message.velocity:
                    held[message.channel, message.note] = now
    return notes


def passage(notes: list[Note], bar: int, bars: int) -> list[Note]:
    return [(onset - 16 * bar, *rest) for onset, *rest in notes if 16 * bar <= onset < 16 * (bar + bars)]


def alike(a: list[Note], b: list[Note]) -> float:
    a, b = {note[:2] for note in a}, {note[:2] for note in b}
    return 2 * len(a & b) / max(len(a) + len(b), 1)


def triads(notes: list[Note]) -> list[int]:
    found = []
    for half in range(2 * BARS):
        span = [note for note in notes if note[0] // 8 == half]
        total, bass = sum(note[2] for note in span), min((note[1] for note in span), default=0) % 12
        cover = lambda i: sum(w for _, pitch, w in span if pitch % 12 in TRIADS[i]) / total + 0.2 * (i % 12 == bass)
        found.append(max(range(24), key=cover) if span else found[-1] if found else 0)
    return found


def score(real: list[Note], made: list[Note]) -> tuple[float, float]:
    return mean(a == b for a, b in zip(triads(real), triads(made))), alike(real, made)


def main(program: str, folder: str, step: str, *command: str) -> None:
    paths = sorted(Path(folder).glob("*.mid"))
    songs = [path for i, path in enumerate(paths) if i * 10 // len(paths) % 2][::int(step)]
    rows = []
    with tempfile.NamedTemporaryFile(suffix=".mid") as out:
        for song in songs:
            notes = notes_of(song)
            bars = [passage(notes, bar, 1) for bar in range(max(notes)[0] // 16 + 1)]
            for cut in (cut for cut in CUTS if cut + 12 < len(bars) and all(bars[cut - 2:cut + BARS + 2])):
                subprocess.run([program, *command, "--from", str(cut + 1), "--to", str(cut + BARS), song, "-o", out.name], check=True)
                real, made = passage(notes, cut, BARS), passage(notes_of(Path(out.name)), cut, BARS)
                places = [bar for bar in range(2, len(bars) - BARS - 1) if abs(bar - cut) >= BARS]
                likest = max(places, key=lambda bar: sum(alike(bars[cut + i], bars[bar + i]) for i in (-2, -1, BARS, BARS + 1)))
                copied = mean(max(alike(passage(made, i, 1), bar) for bar in bars) > 0.95 for i in range(BARS))
                rows.append((*score(real, made), copied, *score(real, passage(notes, likest, BARS))))
    names = ("chords", "notes", "bars_copied", "copying_chords", "copying_notes")
    print(f"gaps={len(rows)}", *(f"{name}={mean(column):.2f}" for name, column in zip(names, zip(*rows))))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) >= 5 else sys.exit(__doc__)
