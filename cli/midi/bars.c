// Finds places in a file's bars.

#include "midi/midi_file.h"

#include <stdlib.h>

enum {
  // These two divide a beat. Programs end a track a tick or two off it, and players strike early.
  END_LEEWAY = 32,
  ONSET_LEEWAY = 16,
  // In bars. A note that outlasts the last onset by more was left hanging, and a lone note after a
  // longer silence is a stray.
  LONGEST_CLOSE = 8,
  FEWEST_BEFORE_STRAY = 8,
};

// The first bar line at or after a time, or with `beats` the first beat.
static cq_ticks next_line(const cq_midi_file* file, cq_ticks ticks, bool beats)
{
  const cq_midi_timing* timing = cq_midi_file_timing(file, ticks);
  const cq_ticks step = beats ? cq_metre_beat(timing->metre) : cq_metre_bar(timing->metre);
  const cq_ticks line = timing->bar_line + cq_ceil_to(ticks - timing->bar_line, step);
  // A time signature begins a bar, wherever it falls.
  while (++timing < file->timings + file->timing_count && timing->onset < line) {
    if (timing->bar_line == timing->onset) {
      return timing->onset;
    }
  }
  return line;
}

static cq_ticks longest_close(const cq_midi_file* file, cq_ticks at)
{
  return LONGEST_CLOSE * cq_metre_bar(cq_midi_file_timing(file, at)->metre);
}

// When the first `count` notes are over, apart from any that were left hanging.
static cq_ticks last_release(const cq_midi_file* file, size_t count)
{
  const cq_ticks struck = file->notes[count - 1].onset;
  const cq_ticks latest = struck + longest_close(file, struck);
  cq_ticks released = struck;
  for (const cq_midi_note* note = file->notes; note < file->notes + count; ++note) {
    const cq_ticks end = note->onset + note->length;
    released = note->off_offset && end <= latest ? CQ_MAX(released, end) : released;
  }
  return released;
}

static bool ends_with_stray(const cq_midi_file* file)
{
  if (file->note_count <= FEWEST_BEFORE_STRAY) {
    return false;
  }
  const cq_ticks released = last_release(file, file->note_count - 1);
  return file->notes[file->note_count - 1].onset > released + longest_close(file, released);
}

cq_ticks cq_continuation_start(const cq_midi_file* file)
{
  if (!file->note_count) {
    return next_line(file, file->end, true);
  }
  const size_t count = file->note_count - ends_with_stray(file);
  const cq_ticks struck = file->notes[count - 1].onset;
  const cq_ticks released = last_release(file, count);
  const cq_metre metre = cq_midi_file_timing(file, struck)->metre;
  const cq_ticks beat = cq_metre_beat(metre);
  const cq_ticks earliest = struck + beat / ONSET_LEEWAY + 1;

  // An end-of-track on a beat marks where a clip was meant to end. If it lies just beside a beat,
  // it counts only when the notes end there too.
  const cq_ticks leeway = beat / END_LEEWAY;
  const cq_ticks marked = next_line(file, CQ_MAX(file->end - leeway, 0), true);
  const bool on_beat = marked == file->end || (llabs(marked - file->end) <= leeway &&
                                               llabs(marked - released) <= beat / 4);
  if (on_beat && marked >= earliest && marked <= released + cq_metre_bar(metre) + beat / 2) {
    return marked;
  }
  // A last note may ring on over the bar line for less than a beat.
  return next_line(file, CQ_MAX(earliest, released - beat * 3 / 4), false);
}

cq_ticks cq_bar_start(const cq_midi_file* file, int64_t number)
{
  cq_ticks start = 0;
  for (; number > 1; --number) {
    start = next_line(file, start + 1, false);
  }
  return start;
}
