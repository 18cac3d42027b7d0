#include "ensemble/transcript.h"

#include "ensemble/preprocessor.h"

#include <stdlib.h>

enum {
  STUDIED_NOTES = 128, // The player's last, from which the parts are told
  MOST_READ = 96,      // Of the notes in a bar
  LONGEST_WINDOW = 8 * CQ_NET_QUARTER,
  USUAL_WINDOW = 4 * CQ_NET_QUARTER,
  // Bit n is n steps into a quarter.
  SIXTEENTHS = 0x041041,
  THIRTY_SECONDS = 0x249249,
  TRIPLETS = 0x010101,
  SEXTUPLETS = 0x111111,
};

int32_t cq_transcript_time(const cq_transcript* transcript, cq_ticks onset)
{
  const cq_ticks steps =
      cq_floor_to(onset - transcript->wanted->bar_line, transcript->step) / transcript->step;
  return (int32_t)CQ_CLAMP(steps, INT32_MIN / 2, INT32_MAX / 2);
}

cq_window cq_transcript_window(const cq_transcript* transcript, int32_t at)
{
  int32_t ticks = cq_metre_bar(transcript->wanted->line.notes->note.metre);
  while (ticks < CQ_NET_QUARTER * transcript->step) {
    ticks *= 2;
  }
  // No doubling would make whole steps of a bar such as 5/7.
  for (const int32_t once = ticks; ticks % transcript->step;) {
    ticks += once;
  }
  const int32_t bar = ticks / transcript->step;
  const int32_t line = (int32_t)cq_floor_to(at, bar);
  // The last piece of a long bar takes the remainder with it.
  const int32_t last = bar > LONGEST_WINDOW ? (bar / USUAL_WINDOW - 1) * USUAL_WINDOW : 0;
  const int32_t into = CQ_MIN((at - line) / USUAL_WINDOW * USUAL_WINDOW, last);
  return (cq_window){line + into, line + (into == last ? bar : into + USUAL_WINDOW)};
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

// Fills the end of `notes` with the player's last ones, or with ours if the player has none, as
// they would be written. Returns how much of the room is unused, and sets the transcript's legato.
static size_t last_played(cq_transcript* transcript, cq_passage context, cq_note* notes)
{
  bool own = true;
  for (size_t i = 0; i < context.count; ++i) {
    own &= context.notes[i].own || cq_note_is_drum(&context.notes[i].note);
  }
  size_t first = STUDIED_NOTES;
  float held = 0.0F;
  for (size_t i = context.count; first && i--;) {
    const cq_heard* heard = &context.notes[i];
    if (heard->own == own && !cq_note_is_drum(&heard->note)) {
      notes[--first] = heard->note;
      notes[first].length = written_length(context, i, transcript->step);
      held += CQ_MIN((float)heard->note.length / (float)notes[first].length, 1.0F);
    }
  }
  transcript->legato = held / (float)(STUDIED_NOTES - first);
  return first;
}

static uint32_t grid_of(const cq_transcript* transcript, const cq_note* notes, size_t count)
{
  const cq_metre metre = transcript->wanted->line.notes->note.metre;
  const bool compound = cq_metre_is_compound(metre);
  size_t finer = 0;
  size_t crossing = 0;
  for (size_t i = 0; i < count; ++i) {
    const int32_t at = (notes[i].in_bar + transcript->step / 2) / transcript->step;
    finer += at % 6 == 3;
    crossing += at % 6 && at % 4 == 0;
  }
  // One stray note is no reason to change the division.
  return compound ? (metre.unit > 4 ? SEXTUPLETS : TRIPLETS)
                  : SIXTEENTHS | (finer > 2 ? THIRTY_SECONDS : 0U) | (crossing > 2 ? TRIPLETS : 0U);
}

static int32_t steps_of(const cq_transcript* transcript, cq_ticks length)
{
  return (int32_t)((length + transcript->step / 2) / transcript->step);
}

// Inserts a passage's note in its place, and cuts it short at `until`.
static void add(cq_transcript* transcript, cq_passage passage, size_t index, cq_ticks until,
                size_t part, int pitch)
{
  const cq_heard* heard = &passage.notes[index];
  const cq_ticks length = written_length(passage, index, transcript->step);
  const cq_part_note note = {cq_transcript_time(transcript, heard->note.onset),
                             steps_of(transcript, CQ_MIN(length, until - heard->note.onset)),
                             (uint8_t)pitch, (uint8_t)part, heard};
  cq_part_note* place = &transcript->notes[transcript->count++];
  for (; place > transcript->notes &&
         CQ_ORDER(place[-1].at - note.at, place[-1].part - note.part) > 0;
       --place) {
    *place = place[-1];
  }
  *place = note;
}

// A pitch that is out of a singer's range becomes the key's nearest note within it. The melody's
// last note is moved by octaves instead, so that the close stays as it is.
static int singable(const cq_ensemble_part* part, cq_key key, int pitch, bool last)
{
  const int way = pitch < part->lowest ? 1 : -1;
  const int sung = CQ_CLAMP(pitch, part->lowest, part->highest);
  int moved = last ? pitch + (int)cq_ceil_to(abs(sung - pitch), 12) * way : sung;
  while (!last && sung != pitch && abs(moved - sung) < 2 && !cq_key_holds(key, moved)) {
    moved += way;
  }
  return CQ_CLAMP(moved, part->lowest, part->highest);
}

static void write_all(cq_transcript* transcript)
{
  const cq_arrangement* wanted = transcript->wanted;
  const cq_ticks entry = transcript->entry;
  const cq_ensemble_parts* parts = &transcript->parts;
  const size_t top = parts->count - 1;
  for (size_t i = 0; i < wanted->context.count; ++i) {
    const cq_heard* heard = &wanted->context.notes[i];
    if (!cq_note_is_drum(&heard->note) && heard->note.onset < entry) {
      add(transcript, wanted->context, i, entry, cq_ensemble_part_of(parts, heard),
          heard->note.pitch);
    }
  }
  for (size_t i = 0; i < wanted->original.count; ++i) {
    const cq_heard* heard = &wanted->original.notes[i];
    const size_t part = cq_ensemble_part_of(parts, heard);
    const bool stands = heard->note.onset < entry;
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
    if (note->onset >= entry) {
      add(transcript, wanted->line, i, wanted->end, top, parts->sung ? sung : note->pitch);
    }
  }
}

cq_transcript cq_transcript_of(const cq_arrangement* wanted, cq_tape* tape)
{
  const cq_note* first = &wanted->line.notes->note;
  cq_transcript made = {wanted,
                        wanted->original.count ? CQ_MAX(first->onset, wanted->from) : first->onset,
                        .step = cq_net_step_ticks(first->metre)};
  cq_note notes[STUDIED_NOTES];
  const size_t unused = last_played(&made, wanted->context, notes);
  int tune_low = CQ_PITCHES;
  for (size_t i = 0; i < wanted->line.count; ++i) {
    tune_low = CQ_MIN(tune_low, wanted->line.notes[i].note.pitch);
  }
  made.parts = cq_choose_ensemble_parts(notes + unused, STUDIED_NOTES - unused, wanted->band,
                                        tune_low, wanted->lowest, wanted->highest);
  made.grid = grid_of(&made, notes + unused, STUDIED_NOTES - unused);
  made.notes =
      cq_tape_take(tape, wanted->context.count + wanted->original.count + wanted->line.count,
                   sizeof(*made.notes));
  if (made.notes) {
    write_all(&made);
  }
  return made;
}

void cq_transcribe_last_bars(const cq_transcript* transcript, int32_t line, bool played,
                             size_t most, cq_net_bars* bars)
{
  const cq_part_note* written = transcript->notes;
  size_t end = transcript->count;
  while (end && (written[end - 1].at >= line || (played && written[end - 1].source->own))) {
    --end;
  }
  if (!end || !most) {
    return;
  }
  const cq_window window = cq_transcript_window(transcript, written[end - 1].at);
  cq_transcribe_last_bars(transcript, window.line, played, most - 1, bars);
  cq_net_note notes[MOST_READ];
  size_t count = 0;
  while (end-- && written[end].at >= window.line && count < MOST_READ) {
    notes[count++] =
        (cq_net_note){written[end].at, written[end].length, cq_net_pitch_class(written[end].pitch),
                      transcript->parts.of[written[end].part].instrument};
  }
  cq_net_bars_write(bars, (cq_net_bar){.length = (int16_t)(window.end - window.line)}, window.line,
                    notes, count);
}

void cq_transcribe_bar(const cq_transcript* transcript, cq_passage bar, cq_net_bars* bars)
{
  const cq_ticks line = bar.notes->note.onset - bar.notes->note.in_bar;
  const int32_t length = cq_transcript_window(transcript, 0).end;
  cq_net_note notes[MOST_READ];
  size_t count = 0;
  for (size_t i = 0; i < CQ_MIN(bar.count, MOST_READ); ++i) {
    const size_t part = cq_ensemble_part_of(&transcript->parts, &bar.notes[i]);
    notes[count] = (cq_net_note){steps_of(transcript, bar.notes[i].note.onset - line),
                                 steps_of(transcript, written_length(bar, i, transcript->step)),
                                 cq_net_pitch_class(bar.notes[i].note.pitch),
                                 transcript->parts.of[part].instrument};
    count += notes[count].onset < length;
  }
  cq_net_bars_write(bars, (cq_net_bar){.length = (int16_t)length}, 0, notes, count);
}
