#!/usr/bin/python3
"""Can a classifier tell generated endings of tunes from the real ones?

  judge.py table BUILD                 the table of docs/internals/composing.md, from a build with corpora
  judge.py split TUNES PRIMES          write each tune without its last four bars
  judge.py score TUNES CONTINUED LEARNT

CONTINUED holds one MIDI file for each prime, under the prime's name; its notes after
the prime's end are judged. LEARNT holds the tunes that the generator was trained on,
none of them in TUNES. Needs Debian's python3-mido and python3-sklearn.
"""
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Callable, Iterable, NamedTuple

import mido
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

BARS = 4
SEEDS = (1, 2, 3)  # The table gives the mean over these
QUARTER = 480
REPORTED_BLOCKS = (3, 8)  # Of ten, by name. The composer's constants were tuned on blocks 1, 4 and 6
MAJOR = [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88]
MINOR = [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17]
KEY_PROFILES = np.array([np.roll(p, k) for p in (MAJOR, MINOR) for k in range(12)])  # Krumhansl-Kessler


class Note(NamedTuple):
    onset: int
    pitch: int
    length: int


@dataclass
class Tune:
    name: str
    notes: list[Note]
    metres: list[tuple[int, int]]
    tempo: int

    @property
    def bar(self) -> int:
        return self.metres[0][0] * 4 * QUARTER // self.metres[0][1]

    @property
    def beat(self) -> int:
        count, unit = self.metres[0]
        return 4 * QUARTER // unit * (3 if count > 3 and count % 3 == 0 else 1)

    @property
    def cut(self) -> int:
        return (self.notes[-1].onset // self.bar + 1 - BARS) * self.bar

    @property
    def prime(self) -> list[Note]:
        return [n._replace(length=min(n.length, self.cut - n.onset)) for n in self.notes if n.onset < self.cut]

    def ending(self, notes: list[Note]) -> list[Note]:
        return [n for n in notes if self.cut <= n.onset < self.cut + BARS * self.bar]


@cache
def read(path: Path) -> Tune:
    midi = mido.MidiFile(path)
    tune = Tune(path.name, [], [], 500000)
    for track in midi.tracks:
        ticks, held = 0, dict[int, int]()
        for message in track:
            ticks += message.time
            now = round(ticks * QUARTER / midi.ticks_per_beat)
            if message.type == "time_signature":
                tune.metres.append((message.numerator, message.denominator))
            elif message.type == "set_tempo":
                tune.tempo = message.tempo
            elif message.type in ("note_on", "note_off"):
                if (onset := held.pop(message.note, None)) is not None:
                    tune.notes.append(Note(onset, message.note, now - onset))
                if message.type == "note_on" and message.velocity:
                    held[message.note] = now
    tune.notes.sort()
    return tune


def write(path: Path, tune: Tune, notes: list[Note], end: int) -> None:
    count, unit = tune.metres[0]
    track = mido.MidiTrack([mido.MetaMessage("time_signature", numerator=count, denominator=unit),
                            mido.MetaMessage("set_tempo", tempo=tune.tempo)])
    now = 0
    for time, velocity, pitch in sorted([(n.onset, 80, n.pitch) for n in notes] +
                                        [(n.onset + n.length, 0, n.pitch) for n in notes]):
        track.append(mido.Message("note_on" if velocity else "note_off", note=pitch, velocity=velocity, time=time - now))
        now = time
    track.append(mido.MetaMessage("end_of_track", time=max(0, end - now)))
    mido.MidiFile(tracks=[track], ticks_per_beat=QUARTER).save(path)


def usable(folder: Path) -> list[Tune]:
    """Tunes in one metre, with four bars or more before the cut and none held across it."""
    tunes = (read(path) for path in sorted(folder.glob("*.mid")))
    return [t for t in tunes if len(set(t.metres)) == 1 and t.cut >= 4 * t.bar and len(t.ending(t.notes)) >= 6
            and not any(n.onset < t.cut < n.onset + n.length for n in t.notes)]


def snapped(notes: list[Note]) -> list[Note]:
    """Onsets on the nearest 48th of a whole note or 32nd, so that expressive timing is not judged."""
    return [n._replace(onset=min((round(n.onset / g) * g for g in (60, 40)), key=lambda t: abs(t - n.onset)))
            for n in notes]


def moves(notes: list[Note]) -> list[tuple[int, int]]:
    return [(b.pitch - a.pitch, b.onset - a.onset) for a, b in zip(notes, notes[1:])]


def grams(items: list[Any], n: int) -> list[tuple[Any, ...]]:
    return [tuple(items[i:i + n]) for i in range(len(items) - n + 1)]


def share(flags: Iterable[bool]) -> float:
    listed = list(flags)
    return sum(listed) / len(listed) if listed else 0.0


def longest_run(items: list[Any], known: Callable[[int], set[Any]]) -> int:
    n = 0
    while n < len(items) and any(g in known(n + 1) for g in grams(items, n + 1)):
        n += 1
    return n


def key_fit(notes: list[Note]) -> np.ndarray:
    weights = np.bincount([n.pitch % 12 for n in notes], [n.length + 1 for n in notes], 12)
    return np.corrcoef(KEY_PROFILES, weights)[-1, :-1]


def bar_rhythms(notes: list[Note], bar: int) -> list[tuple[Any, ...]]:
    return [tuple(n.onset % bar for n in notes if n.onset // bar == b) for b in sorted({n.onset // bar for n in notes})]


def features(tune: Tune, end: list[Note]) -> dict[str, float]:
    prime, bar, beat = tune.prime, tune.bar, tune.beat
    old, new = moves(prime), moves(end)
    steps = np.array([m[0] for m in new])
    gaps = np.array([max(m[1], 1) for m in new])
    pitches = np.array([n.pitch for n in end])
    heard = np.array([n.pitch for n in prime])
    key = int(key_fit(prime).argmax())
    counts = np.array(list(Counter(pitches).values())) / len(end)
    return {
        "density against prime": np.log(len(end) / BARS / (len(prime) * bar / tune.cut)),
        "downbeats struck": sum(n.onset % bar == 0 for n in end) / BARS,
        "off-beat onsets": share(n.onset % beat != 0 for n in end),
        "syncopations": share(a.onset % beat != 0 and b.onset > (a.onset // beat + 1) * beat for a, b in grams(end, 2)),
        "bar positions new": share(n.onset % bar not in {p.onset % bar for p in prime} for n in end),
        "bar rhythms from prime": share(r in bar_rhythms(prime, bar) for r in bar_rhythms(end, bar)),
        "rhythmic contrast": np.abs(np.diff(np.log(gaps))).mean(),
        "last note's place": (end[-1].onset - tune.cut) / bar,
        "last note's length": np.log(max(end[-1].length, 1) / np.median(gaps)),
        "mean interval": np.abs(steps).mean(),
        "repeated notes": share(steps == 0),
        "steps": share((steps != 0) & (np.abs(steps) <= 2)),
        "awkward leaps": share((np.abs(steps) > 9) & (np.abs(steps) != 12) | (np.abs(steps) == 6)),
        "turns": share(steps[1:] * steps[:-1] < 0),
        "range": np.ptp(pitches),
        "register against prime": pitches.mean() - heard.mean(),
        "outside prime's range": max(pitches.max() - heard.max(), heard.min() - pitches.min()),
        "interval at the join": abs(end[0].pitch - prime[-1].pitch),
        "last interval": steps[-1],
        "last note against mean": pitches[-1] - pitches.mean(),
        "pitch classes new": share(p % 12 not in heard % 12 for p in pitches),
        "pitch entropy": -(counts * np.log2(counts)).sum(),
        "fit to prime's key": key_fit(end)[key],
        "last note's stability": KEY_PROFILES[key][end[-1].pitch % 12],
        "motifs from prime": share(g in grams(old, 3) for g in grams(new, 3)),
        "longest quote of prime": longest_run(new, lambda n: set(grams(old, n))) / len(new),
        "inner repetition": 1 - len(set(grams(new, 2))) / len(grams(new, 2)),
    }


def score(tunes: list[Tune], continuations: dict[str, list[Note]], learnt: Path) -> dict[str, float]:
    corpus = [moves(read(path).notes) for path in sorted(learnt.glob("*.mid"))]

    @cache
    def known(n: int) -> set[Any]:
        return {g for tune in corpus for g in grams(tune, n)}

    pairs = [(t, t.ending(t.notes), t.ending(snapped(continuations[t.name]))) for t in tunes]
    kept = [pair for pair in pairs if len(pair[2]) >= 4]
    rows = [features(t, end) for t, real, made in kept for end in (real, made)]
    table = np.nan_to_num(np.array([list(row.values()) for row in rows], float))
    is_made = np.arange(len(rows)) % 2
    forest = RandomForestClassifier(300, min_samples_leaf=3, random_state=0)
    guess = cross_val_predict(forest, table, is_made, groups=np.arange(len(rows)) // 2, cv=GroupKFold(5),
                              method="predict_proba")[:, 1]
    tells = sorted(range(table.shape[1]), key=lambda i: -abs(roc_auc_score(is_made, table[:, i]) - 0.5))
    for i in tells[:6]:
        print(f"  gives it away: {list(rows[0])[i]:26} real {table[0::2, i].mean():6.2f}  made {table[1::2, i].mean():6.2f}",
              file=sys.stderr)
    return {
        "tunes": len(pairs),
        "too_short": len(pairs) - len(kept),
        "auc": roc_auc_score(is_made, guess),
        "notes_right": np.mean([2 * len({n[:2] for n in real} & {n[:2] for n in made}) / (len(real) + len(made))
                                for _, real, made in pairs]),
        "copied_run": np.mean([longest_run(moves(made), known) + 1 for _, _, made in kept]),
        "copied_run_real": np.mean([longest_run(moves(real), known) + 1 for _, real, _ in kept]),
        "key_fit": np.mean([key_fit(made).max() for _, _, made in kept]),
        "key_fit_real": np.mean([key_fit(real).max() for _, real, _ in kept]),
    }


def split(tunes: list[Tune], primes: Path) -> None:
    primes.mkdir(parents=True, exist_ok=True)
    for tune in tunes:
        write(primes / tune.name, tune, tune.prime, tune.cut)


def read_all(folder: Path) -> dict[str, list[Note]]:
    return {path.name: read(path).notes for path in folder.glob("*.mid")}


def gather(folder: Path, paths: list[Path]) -> Path:
    folder.mkdir(parents=True)
    for path in paths:
        (folder / path.name).symlink_to(path)
    return folder


def through_command(build: Path, learnt: Path, primes: Path) -> list[dict[str, list[Note]]]:
    """The continuations that each seed gives."""
    command = build / "bin/consequent"
    preset = learnt.with_suffix(".lv2")
    options: list[str | Path] = []
    if any(learnt.iterdir()):
        subprocess.run([command, "train", learnt, "-o", preset], check=True)
        options = ["--preset", preset]
    runs = []
    for seed in SEEDS:
        continued = learnt.with_suffix(f".continued-{seed}")
        subprocess.run([command, "continue", *options, "--seed", str(seed), "--bars", str(BARS),
                        *sorted(primes.iterdir()), "-o", continued], check=True)
        runs.append(read_all(continued))
    return runs


def report(name: str, results: list[dict[str, float]]) -> None:
    result = {key: np.mean([one[key] for one in results]) for key in results[0]}
    print("| {name} | {tunes:.0f} | {auc:.2f} | {notes_right:.2f} | {copied_run:.1f} ({copied_run_real:.1f}) "
          "| {key_fit:.3f} ({key_fit_real:.3f}) |".format(name=name, **result), flush=True)


def print_table(build: Path, scratch: Path) -> None:
    print("| Learnt | Tunes | AUC | Notes right | Copied run (real) | Key fit (real) |\n|---|---|---|---|---|---|")
    for name in ("essen", "china", "chorales"):
        paths = sorted((build / "corpora" / name).glob("*.mid"))
        held_out = [path for i, path in enumerate(paths) if 10 * i // len(paths) in REPORTED_BLOCKS]
        rest = [path for path in paths if path not in held_out]
        tunes = usable(gather(scratch / name / "held-out", held_out))
        primes = scratch / name / "primes"
        split(tunes, primes)
        memories = {name: rest}
        if name == "essen":
            memories |= {"five tunes of essen": rest[::len(rest) // 5][:5], "nothing": []}
        for label, pieces in memories.items():
            learnt = gather(scratch / name / label, pieces)
            report(label, [score(tunes, run, learnt) for run in through_command(build, learnt, primes)])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["table", folder]:
            with TemporaryDirectory() as temporary:
                print_table(Path(folder).resolve(), Path(temporary))
        case ["split", source, target]:
            split(usable(Path(source)), Path(target))
        case ["score", source, target, training]:
            figures = score(usable(Path(source)), read_all(Path(target)), Path(training))
            print(" ".join(f"{name}={value:.3g}" for name, value in figures.items()))
        case _:
            sys.exit(__doc__)
