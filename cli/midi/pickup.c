// Finds the bar lines of a tune that begins off the beat.

#include "midi/contents.h"

#include <stdlib.h>

enum {
  MOST_DIVISIONS = 6,
  MOST_BEATS = 16,
  FEWEST_NOTES = 8,
  // How many times heavier another beat must be than the file's. Music with a backbeat or off-beat
  // chords still has its bass on the beat, and so stays well below this.
  CLEAR_RATIO = 4,
  BASS_DEPTH = 7, // Semitones by which a bass lies below a tune, at the least
};

// The factor that favours the shortest pickup, and one that lets the last note end with its bar.
static const double favour = 1.5;

// Whether a note begins on one of the lines `step` apart from `first`.
static bool is_on(const cq_midi_note* note, cq_ticks first, cq_ticks step, cq_ticks beat)
{
  const cq_ticks leeway = beat / 16;
  const cq_ticks since = note->onset + leeway - first;
  return since - cq_floor_to(since, step) <= 2 * leeway;
}

// The weight of those lines: the total length of the notes that begin on them.
static double weight_on(const cq_midi_file* file, cq_ticks first, cq_ticks step, cq_ticks beat)
{
  double weight = 0;
  for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    weight += is_on(note, first, step, beat) ? (double)CQ_MIN(note->length, 2 * beat) : 0;
  }
  return weight;
}

// The lowest pitch that begins on those lines.
static int lowest_on(const cq_midi_file* file, cq_ticks first, cq_ticks step, cq_ticks beat)
{
  int lowest = CQ_PITCHES;
  for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    lowest = is_on(note, first, step, beat) ? CQ_MIN(lowest, note->pitch) : lowest;
  }
  return lowest;
}

// How far the tune's beats lie after the file's, or 0 if they do not plainly differ.
static cq_ticks find_shift(const cq_midi_file* file, cq_metre metre)
{
  const cq_ticks beat = cq_metre_beat(metre);
  const cq_ticks step = beat / (cq_metre_is_compound(metre) ? MOST_DIVISIONS : 4);
  const double most = weight_on(file, 0, 1, beat);
  const double least = CQ_MAX(CLEAR_RATIO * weight_on(file, 0, beat, beat), most / 2);
  for (cq_ticks shift = step; shift < beat; shift += step) {
    if (weight_on(file, shift, beat, beat) > least) {
      return shift;
    }
  }
  return 0;
}

static cq_ticks find_downbeat(const cq_midi_file* file, cq_metre metre, cq_ticks shift)
{
  const cq_ticks beat = cq_metre_beat(metre);
  const cq_ticks bar = cq_metre_bar(metre);
  const cq_midi_note* last = &file->notes[file->note_count - 1];
  const cq_ticks end = shift + cq_floor_to(last->onset + last->length - shift + beat / 2, beat);
  cq_ticks best = shift;
  double most = 0;
  for (cq_ticks first = shift; first < CQ_MIN(bar, MOST_BEATS * beat); first += beat) {
    const double weight = weight_on(file, first, bar, beat) * (first == shift ? favour : 1) *
                          ((end - first) % bar ? 1 : favour);
    best = weight > most ? first : best;
    most = CQ_MAX(most, weight);
  }
  return best;
}

// Tests for a pickup of whole beats, which leaves the file's beats right but not its bar lines.
// Both the weight and the bass must fall on `downbeat`, since weight alone could be off-beat chords
// or a sarabande's long second beat.
static bool has_bass_downbeat(const cq_midi_file* file, cq_metre metre, cq_ticks downbeat)
{
  const cq_ticks beat = cq_metre_beat(metre);
  const cq_ticks bar = cq_metre_bar(metre);
  const double weight = weight_on(file, downbeat, bar, beat);
  const bool is_regular = 2 * weight > (double)file->notes[file->note_count - 1].onset;
  return is_regular && weight > CLEAR_RATIO * weight_on(file, 0, bar, beat) &&
         lowest_on(file, downbeat, bar, beat) + BASS_DEPTH <= lowest_on(file, 0, bar, beat);
}

void cq_follow_pickup(cq_midi_file* file)
{
  const cq_metre metre = file->timings[0].metre;
  const cq_ticks bar = cq_metre_bar(metre);
  // A file can only have an unmarked pickup if it begins at once, and never moves its bar lines.
  bool unmarked = file->note_count >= FEWEST_NOTES && file->notes[0].onset == 0;
  for (size_t i = 0; i < file->timing_count; ++i) {
    unmarked &=
        cq_metre_equals(file->timings[i].metre, metre) && file->timings[i].bar_line % bar == 0;
  }
  if (!unmarked) {
    return;
  }
  const cq_ticks shift = find_shift(file, metre);
  const cq_ticks downbeat = find_downbeat(file, metre, shift);
  const bool has_pickup = shift || has_bass_downbeat(file, metre, downbeat);
  for (size_t i = 0; has_pickup && i < file->timing_count; ++i) {
    file->timings[i].bar_line = downbeat + cq_floor_to(file->timings[i].onset - downbeat, bar);
  }
}
