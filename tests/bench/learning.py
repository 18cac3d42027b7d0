#!/usr/bin/python3
"""Does learning count? Continues four-bar primes of pop songs with the command, at its defaults.

  learning.py BUILD [known|unheard]...

BUILD has the corpora, and its target `without_cueing` built. A hundred songs are learnt. Primes of
those are transposed, and primes of a hundred others are not. All are from the held-out half of the
set, or with TUNING=1 from the other half. Needs Debian's python3-mido and python3-sklearn.
"""
import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import mido
import numpy as np

from judge_songs import QUARTER, Excerpt, Note, alike, attacks, notes_of, score, snap, timed, triads, write_prime

BAR = 4 * QUARTER
PRIME = 4 * BAR


def excerpt(path: Path, events: list[tuple[int, mido.Message]], cut: int, shift: int) -> Excerpt | None:
    """The song from four bars before a cut, transposed. None if it has a rest there or ends soon."""
    start = cut * BAR - PRIME
    moved = [(max(time - start, 0), m.copy(note=m.note + shift) if hasattr(m, "note") else m)
             for time, m in events if start <= snap(time) < start + 14 * BAR or m.is_meta and time == 0]
    made = Excerpt(f"{path.stem}-{cut}", moved, notes_of(moved), BAR, PRIME)
    return made if all(made.before(BAR)) and all(made.after(made.notes, BAR)) else None


def excerpts(paths: list[Path], cuts: tuple[int, ...], transposed: bool) -> list[Excerpt]:
    found = []
    for n, path in enumerate(paths):
        events = timed(mido.MidiFile(path))
        found += [excerpt(path, events, cut + n % 4, (n + cut) % 11 - 5 if transposed else 0) for cut in cuts]
    return [e for e in found if e]


def tune(notes: list[Note]) -> list[Note]:
    return [Note(time, pitches[-1], 0, 0) for time, pitches in attacks(notes).items() if pitches[-1] >= 64]


def measure(prefix: Path, options: list[str], real: list[Excerpt], work: Path) -> dict[str, np.ndarray]:
    subprocess.run([prefix / "bin/consequent", "continue", "--bars", "12", *options,
                    *(work / e.name for e in real), "-o", work / "made"], check=True, stdout=subprocess.DEVNULL)
    made = [notes_of(timed(mido.MidiFile(work / "made" / e.name))) for e in real]
    shutil.rmtree(work / "made")
    four = lambda notes: [n for n in notes if PRIME <= n.onset < 2 * PRIME]
    chords = lambda e, notes: triads(e.after(notes, BAR // 2))[:8]
    with redirect_stdout(io.StringIO()):
        auc = score(real, made)["auc"]
    return {"chords": np.array([np.equal(chords(e, e.notes), chords(e, m)).mean() for e, m in zip(real, made)]),
            "notes": np.array([alike(four(e.notes), four(m)) for e, m in zip(real, made)]),
            "tune": np.array([alike(tune(four(e.notes)), tune(four(m))) for e, m in zip(real, made)]),
            "auc": np.array([auc])}


def table(title: str, real: list[Excerpt], rows: dict[str, tuple[Path, list[str]]], work: Path) -> None:
    """Each figure's standard error is of its difference from the first row's."""
    for e in real:
        write_prime(e, work / e.name)
    print(f"| {title}, {len(real)} primes | Chords right | Notes right | Tune right | Judge AUC |\n|---|---|---|---|---|")
    first = None
    for name, (prefix, options) in rows.items():
        row = measure(prefix, options, real, work)
        first = first or row
        cells = [f"{x.mean():.3f}" + (f" ± {np.std(x - first[k]) / len(x) ** 0.5:.3f}" if len(x) > 1 and row is not first else "")
                 for k, x in row.items()]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(build: Path, parts: list[str], work: Path) -> None:
    songs = sorted((build / "corpora/songs").glob("*.mid"))
    held_out = [path for n, path in enumerate(songs) if 10 * n // len(songs) % 2 != bool(os.getenv("TUNING"))]
    known, unheard = held_out[0::2][:100], held_out[1::2]
    style, memory = work / "style.lv2", work / "memory.lv2"
    subprocess.run([build / "bin/consequent", "train", *known, "-o", style], check=True, stderr=subprocess.DEVNULL)
    # The same journal under the memory's key is what playing the songs would have saved.
    shutil.copytree(style, memory)
    state = (style / "state.ttl").read_text()
    (memory / "state.ttl").write_text(state.replace("#ownStyle", "#memory").replace("pset:value 1.0", "pset:value 0.0"))
    off = build / "without_cueing"
    remembered = ["--preset", str(memory)]
    rows = {"Nothing learnt": (build, []), "In the memory": (build, remembered),
            "The same, Cueing Model off": (off, remembered)}
    if "known" in parts:
        table("Songs that were learnt", excerpts(known, (20,), True),
              {**rows, "In one's own style": (build, ["--preset", str(style)]),
               "In the memory, Fidelity 1": (build, [*remembered, "--set", "fidelity=1"])}, work)
    if "unheard" in parts:
        table("Songs never heard", excerpts(unheard, (8, 21, 34, 47, 60), False), rows, work)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), sys.argv[2:] or ["known", "unheard"], Path(folder))
