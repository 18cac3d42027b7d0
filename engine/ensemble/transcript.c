#include "ensemble/transcript.h"

#include "consequent/base.h"
#include "ensemble/preprocessor.h"

#include <stdlib.h>

enum {
  SEATING_NOTES = 128, // The player's last, from which the parts are told
  MOST_READ = 96,      // Of the notes in a bar
  LONGEST_WINDOW = 8 * CQ_NET_QUARTER,
  USUAL_WINDOW = 4 * CQ_NET_QUARTER,
  // Bit n is n steps into a quarter.
  SIXTEENTHS = 0x041041,
  THIRTY_SECONDS = 0x249249,
  TRIPLETS = 0x010101,
  SEXTUPLETS = 0x111111,
};

cq_window cq_transcript_window(const cq_transcript* transcript, cq_ticks at)
{
  cq_ticks bar = cq_metre_bar(transcript->metre);
  while (bar < (cq_ticks)CQ_NET_QUARTER * transcript->step) {
    bar *= 2;
  }
  // No doubling would make whole steps of a bar such as 5/7.
  for (const cq_ticks once = bar; bar % transcript->step;) {
    bar += once;
  }
  const cq_ticks line = transcript->bar_line + cq_floor_to(at - transcript->bar_line, bar);
  if (bar <= (cq_ticks)LONGEST_WINDOW * transcript->step) {
    return (cq_window){line, bar};
  }
  // The last piece takes the remainder with it.
  const cq_ticks piece = (cq_ticks)USUAL_WINDOW * transcript->step;
  const cq_ticks last = cq_floor_to(bar, piece) - piece;
  const cq_ticks into = CQ_MIN(cq_floor_to(at - line, piece), last);
  return (cq_window){line + into, into == last ? bar - last : piece};
}

// A note lasts until the onset that is nearest its end, unless a real rest lies between.
static int32_t written_length(cq_passage passage, size_t index, int32_t step)
{
  const cq_note* note = &passage.notes[index].note;
  const cq_ticks end = note->onset + note->length;
  cq_ticks best = 0;
  cq_ticks least = CQ_MIN(note->length * 2 / 3, CQ_QUARTER / 2) + 1;
  for (size_t i = index + 1; i < passage.count && passage.notes[i].note.onset < end + least; ++i) {
    const cq_ticks onset = passage.notes[i].note.onset;
    // Players let go early more than they hold on.
    const cq_ticks distance = onset < end ? 3 * (end - onset) : onset - end;
    if (onset > note->onset && distance < least) {
      least = distance;
      best = onset - note->onset;
    }
  }
  const cq_net_token token = {note->in_bar % CQ_QUARTER, note->length + note->length / 16,
                              .tempo = note->tempo};
  return best ? (int32_t)best : cq_net_quantise(token, step).length * step;
}

// The player's last notes, or anybody's if the player has none, as they would be written.
static size_t last_played(cq_transcript* transcript, cq_passage context, cq_note* notes)
{
  bool own = true;
  for (size_t i = 0; i < context.count; ++i) {
    own &= context.notes[i].own || cq_note_is_drum(&context.notes[i].note);
  }
  size_t first = SEATING_NOTES;
  float held = 0.0F;
  for (size_t i = context.count; first && i--;) {
    const cq_heard* heard = &context.notes[i];
    if (heard->own == own && !cq_note_is_drum(&heard->note)) {
      notes[--first] = heard->note;
      notes[first].length = written_length(context, i, transcript->step);
      held += CQ_MIN((float)heard->note.length / (float)notes[first].length, 1.0F);
    }
  }
  transcript->legato = held / (float)(SEATING_NOTES - first);
  return first;
}

static uint32_t grid_of(const cq_transcript* transcript, const cq_note* notes, size_t count)
{
  const bool compound = cq_metre_is_compound(transcript->metre);
  size_t finer = 0;
  size_t crossing = 0;
  for (size_t i = 0; i < count; ++i) {
    const int32_t at = cq_transcript_steps(transcript, notes[i].in_bar);
    finer += at % 6 == 3;
    crossing += at % 6 && at % 4 == 0;
  }
  // One stray note is no reason to change the division.
  return compound ? (transcript->metre.unit > 4 ? SEXTUPLETS : TRIPLETS)
                  : SIXTEENTHS | (finer > 2 ? THIRTY_SECONDS : 0U) | (crossing > 2 ? TRIPLETS : 0U);
}

static void add(cq_transcript* transcript, cq_passage passage, size_t index, cq_ticks until,
                size_t part, int pitch)
{
  const cq_heard* heard = &passage.notes[index];
  const cq_ticks length = written_length(passage, index, transcript->step);
  const cq_written_note note = {heard, (int32_t)CQ_MIN(length, until - heard->note.onset),
                                (uint8_t)pitch, (uint8_t)part};
  size_t place = transcript->count++;
  for (; place; --place) {
    const cq_written_note* other = &transcript->notes[place - 1];
    if (other->source->note.onset < heard->note.onset ||
        (other->source->note.onset == heard->note.onset && other->part <= part)) {
      break;
    }
    transcript->notes[place] = *other;
  }
  transcript->notes[place] = note;
}

// A singer takes the key's nearest note that is in range, and the last note in another octave.
static int singable(const cq_seat* part, cq_key key, int pitch, bool last)
{
  const int way = pitch < part->lowest ? 1 : -1;
  const int sung = CQ_CLAMP(pitch, part->lowest, part->highest);
  int moved = last ? pitch + (int)cq_ceil_to(abs(sung - pitch), 12) * way : sung;
  while (!last && sung != pitch && abs(moved - sung) < 2 && !cq_key_holds(key, moved)) {
    moved += way;
  }
  return CQ_CLAMP(moved, part->lowest, part->highest);
}

static void write_all(cq_transcript* transcript, const cq_arrangement* wanted, cq_ticks open)
{
  const cq_seating* parts = &transcript->parts;
  const size_t top = parts->count - 1;
  for (size_t i = 0; i < wanted->context.count; ++i) {
    const cq_heard* heard = &wanted->context.notes[i];
    if (!cq_note_is_drum(&heard->note) && heard->note.onset < open) {
      add(transcript, wanted->context, i, open, cq_seating_find(parts, heard), heard->note.pitch);
    }
  }
  for (size_t i = 0; i < wanted->original.count; ++i) {
    const cq_heard* heard = &wanted->original.notes[i];
    const size_t part = cq_seating_find(parts, heard);
    const bool stands = heard->note.onset < open;
    if (!cq_note_is_drum(&heard->note) &&
        (stands || (wanted->keeps_rhythm && !(wanted->leads && part == top)))) {
      add(transcript, wanted->original, i, wanted->end, part,
          stands ? heard->note.pitch : CQ_ANY_PITCH);
    }
  }
  for (size_t i = 0; wanted->leads && i < wanted->line.count; ++i) {
    const cq_note* note = &wanted->line.notes[i].note;
    const int sung =
        singable(&parts->of[top], wanted->key, note->pitch, i + 1 == wanted->line.count);
    if (note->onset >= open) {
      add(transcript, wanted->line, i, wanted->end, top, parts->sung ? sung : note->pitch);
    }
  }
}

void cq_transcript_make(cq_transcript* transcript, cq_tape* tape, const cq_arrangement* wanted,
                        cq_ticks open)
{
  const cq_metre metre = wanted->line.notes->note.metre;
  *transcript = (cq_transcript){wanted->bar_line, metre, .step = cq_net_step_ticks(metre)};
  cq_note notes[SEATING_NOTES];
  const size_t first = last_played(transcript, wanted->context, notes);
  int tune_low = CQ_PITCHES;
  for (size_t i = 0; i < wanted->line.count; ++i) {
    tune_low = CQ_MIN(tune_low, wanted->line.notes[i].note.pitch);
  }
  transcript->parts = cq_seat_players(notes + first, SEATING_NOTES - first, wanted->band, tune_low,
                                      wanted->lowest, wanted->highest);
  transcript->grid = grid_of(transcript, notes + first, SEATING_NOTES - first);
  transcript->notes =
      cq_tape_take(tape, wanted->context.count + wanted->original.count + wanted->line.count,
                   sizeof(*transcript->notes));
  if (transcript->notes) {
    write_all(transcript, wanted, open);
  }
}

static cq_net_note note_of(const cq_transcript* transcript, cq_written_note note, cq_ticks line)
{
  return (cq_net_note){cq_transcript_steps(transcript, note.source->note.onset - line),
                       cq_transcript_steps(transcript, note.length),
                       cq_net_pitch_class(note.source->note.pitch),
                       transcript->parts.of[note.part].instrument};
}

static void add_bar(const cq_transcript* transcript, cq_ticks length, cq_net_note* notes,
                    size_t count, cq_net_bars* bars)
{
  const cq_net_bar bar = {.length = (int16_t)cq_transcript_steps(transcript, length),
                          .opens = !bars->count};
  cq_net_bars_write(bars, bar, 0, notes, count);
}

void cq_transcribe_last_bars(const cq_transcript* transcript, cq_ticks line, bool played,
                             size_t most, cq_net_bars* bars)
{
  const cq_written_note* written = transcript->notes;
  size_t end = transcript->count;
  while (end && (written[end - 1].source->note.onset >= line ||
                 (played && written[end - 1].source->own))) {
    --end;
  }
  if (!end || !most) {
    return;
  }
  const cq_window window = cq_transcript_window(transcript, written[end - 1].source->note.onset);
  cq_transcribe_last_bars(transcript, window.line, played, most - 1, bars);
  cq_net_note notes[MOST_READ];
  size_t count = 0;
  while (end-- && written[end].source->note.onset >= window.line && count < MOST_READ) {
    notes[count++] = note_of(transcript, written[end], window.line);
  }
  add_bar(transcript, window.length, notes, count, bars);
}

void cq_transcribe_bar(const cq_transcript* transcript, cq_passage bar, cq_net_bars* bars)
{
  const cq_ticks line = bar.notes->note.onset - bar.notes->note.in_bar;
  const cq_ticks length = cq_transcript_window(transcript, transcript->bar_line).length;
  cq_net_note notes[MOST_READ];
  size_t count = 0;
  for (; count < CQ_MIN(bar.count, MOST_READ) && bar.notes[count].note.onset < line + length;
       ++count) {
    const cq_written_note note = {&bar.notes[count], written_length(bar, count, transcript->step),
                                  0,
                                  (uint8_t)cq_seating_find(&transcript->parts, &bar.notes[count])};
    notes[count] = note_of(transcript, note, line);
  }
  add_bar(transcript, length, notes, count, bars);
}

const cq_bar_note* cq_transcript_given(const cq_transcript* transcript, cq_tape* tape,
                                       cq_window window, size_t* count)
{
  cq_bar_note* given = cq_tape_take(tape, transcript->count, sizeof(*given));
  const int32_t length = cq_transcript_steps(transcript, window.length);
  *count = 0;
  for (size_t i = 0; given && i < transcript->count; ++i) {
    const cq_written_note* note = &transcript->notes[i];
    const cq_ticks since = note->source->note.onset - window.line;
    if (since >= 0 && since < window.length + (cq_ticks)CQ_NET_LONGEST * transcript->step) {
      const int32_t at = cq_transcript_steps(transcript, since);
      given[(*count)++] = (cq_bar_note){since < window.length ? CQ_MIN(at, length - 1) : at,
                                        cq_transcript_steps(transcript, note->length), note->pitch,
                                        note->part, note->source};
    }
  }
  return given;
}
