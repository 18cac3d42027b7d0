#include "production/accompaniment/drums.h"

#include "consequent/base.h"

enum {
  MOST_BARS = 8,
  EXCHANGE_ONE_IN = 4, // Beats
  GHOST_ONE_IN = 8,
};

// The last bars that the player drummed.
typedef struct {
  const cq_frame* frame;
  cq_ticks bar;
  cq_ticks beat;
  size_t count;
  cq_ticks bar_lines[MOST_BARS];
  float fill_odds[CQ_PITCHES];
  const cq_heard* strokes[CQ_PITCHES]; // The loudest on each drum
  bool triplets;
  cq_random random;
} kit;

static bool is_stroke(const cq_frame* frame, size_t i)
{
  return cq_note_is_drum(&frame->notes[i].note) &&
         frame->notes[i].own == frame->notes[frame->played - 1].own;
}

// General MIDI's snares and toms.
static bool suits_fills(int pitch)
{
  return pitch == 38 || pitch == 40 || pitch == 41 || pitch == 43 || pitch == 45 || pitch == 47 ||
         pitch == 48 || pitch == 50;
}

static void set_up(kit* drums, const cq_frame* frame)
{
  const cq_metre metre = frame->request->metre;
  *drums = (kit){.frame = frame,
                 .bar = cq_metre_bar(metre),
                 .beat = cq_metre_beat(metre),
                 .random = {cq_mix(frame->seed, CQ_DRUM_CHANNEL)}};
  int thirds = 0;
  for (size_t i = 0; i < frame->played; ++i) {
    const cq_note* note = &frame->notes[i].note;
    if (!is_stroke(frame, i)) {
      continue;
    }
    const cq_ticks bar_line = note->onset - note->in_bar % drums->bar;
    if (i >= frame->turn && drums->count < MOST_BARS &&
        (!drums->count || bar_line != drums->bar_lines[drums->count - 1])) {
      drums->bar_lines[drums->count++] = bar_line;
    }
    if (!drums->strokes[note->pitch] ||
        note->velocity >= drums->strokes[note->pitch]->note.velocity) {
      drums->strokes[note->pitch] = &frame->notes[i];
    }
    drums->fill_odds[note->pitch] = suits_fills(note->pitch) ? 1.0F : 0.001F;
    thirds += note->in_bar % drums->beat == 0 ? 0 : note->in_bar * 3 % drums->beat == 0 ? 1 : -1;
  }
  drums->triplets = thirds > 0 || cq_metre_is_compound(metre);
}

static void strike(const kit* drums, const cq_heard* like, cq_ticks onset, int percent,
                   cq_phrase* phrase)
{
  cq_heard made = cq_frame_note(drums->frame, like, onset, CQ_MIN(like->note.length, drums->beat));
  made.note.velocity = (uint8_t)CQ_MAX(made.note.velocity * percent / 100, 1);
  if (onset >= drums->frame->entry) {
    cq_phrase_add(phrase, &made);
  }
}

// Copies the strokes of a span of the context to `onset`, or only counts them if `phrase` is NULL.
static size_t copy(const kit* drums, cq_ticks from, cq_ticks span, cq_ticks onset,
                   cq_phrase* phrase)
{
  const cq_frame* frame = drums->frame;
  size_t count = 0;
  for (size_t i = frame->turn; i < frame->played && frame->notes[i].note.onset < from + span; ++i) {
    const cq_heard* heard = &frame->notes[i];
    if (heard->note.onset >= from && is_stroke(frame, i)) {
      ++count;
      if (phrase) {
        strike(drums, heard, onset + heard->note.onset - from, 100, phrase);
      }
    }
  }
  return count;
}

// Where the player had this beat of the phrase's bar. A pickup and a last stroke are no groove, so
// a bar that the player was not yet or no longer playing in gives way to the next.
static cq_ticks find_beat(const kit* drums, size_t bar, cq_ticks place)
{
  const cq_frame* frame = drums->frame;
  const cq_ticks first = frame->notes[frame->turn].note.onset;
  const cq_ticks last = frame->notes[frame->played - 1].note.onset;
  for (size_t i = 0; i < drums->count; ++i) {
    const cq_ticks from = drums->bar_lines[(bar + i) % drums->count] + place;
    if (from + drums->beat > first && (from < last || (drums->count == 1 && from == last))) {
      return from;
    }
  }
  return cq_floor_to(first - drums->bar_lines[0] + place % (last - first + drums->beat),
                     drums->beat) +
         drums->bar_lines[0];
}

static const cq_heard* fill_drum(kit* drums)
{
  return drums->strokes[cq_random_choose(&drums->random, drums->fill_odds, CQ_PITCHES)];
}

// Even strokes that grow louder, as fast as a drummer's hands go at this tempo.
static void fill(kit* drums, cq_ticks onset, cq_phrase* phrase)
{
  const double seconds = (double)drums->beat * cq_seconds_per_tick(drums->frame->request->tempo);
  const int count = drums->triplets ? 3 : seconds > 0.36 ? 4 : 2;
  const cq_heard* drum = NULL;
  for (int i = 0; i < count; ++i) {
    drum = i % 2 ? drum : fill_drum(drums);
    strike(drums, drum, onset + i * drums->beat / count, 100 - 8 * (count - 1 - i), phrase);
  }
}

void cq_add_drums(const cq_frame* frame, cq_phrase* phrase)
{
  kit drums;
  set_up(&drums, frame);
  const cq_ticks bar_line = frame->entry - frame->in_bar;
  const size_t before = phrase->count;
  // An answer lands on its close. Under phrases that go on, the beat goes on too.
  const bool lands =
      frame->close == CQ_CLOSE_FULL &&
      (frame->request->purpose == CQ_PURPOSE_ANSWER || frame->request->ending == CQ_ENDING_CLOSED);
  const cq_ticks last_beat = bar_line + cq_floor_to(frame->end - 1 - bar_line, drums.beat);
  const cq_ticks last_bar = bar_line + cq_floor_to(frame->end - 1 - bar_line, drums.bar);
  cq_ticks stop = last_beat + drums.beat;
  if (lands) {
    stop = last_bar - frame->entry >= 3 * drums.bar ? last_bar : last_beat;
    for (size_t i = 0; i < before; ++i) {
      stop = i ? CQ_MAX(stop, phrase->notes[i].note.onset) : phrase->notes[i].note.onset;
    }
  }
  const cq_ticks fill_from =
      stop - drums.beat * (cq_ticks)(frame->close ? 1 + (stop - frame->entry > 2 * drums.bar &&
                                                         cq_random_below(&drums.random, 2))
                                                  : 0);
  for (cq_ticks onset = bar_line + cq_floor_to(frame->in_bar, drums.beat);
       onset + drums.beat <= stop; onset += drums.beat) {
    const cq_ticks place = (onset - bar_line) % drums.bar;
    const size_t bar = (size_t)((onset - bar_line) / drums.bar);
    const bool exchange = place && !cq_random_below(&drums.random, EXCHANGE_ONE_IN);
    const cq_ticks from =
        find_beat(&drums, bar + (exchange ? cq_random_below(&drums.random, MOST_BARS) : 0), place);
    const bool fills = onset >= fill_from;
    copy(&drums, from, fills ? 1 : drums.beat, onset, phrase);
    if (fills) {
      fill(&drums, onset, phrase);
    } else if (!cq_random_below(&drums.random, GHOST_ONE_IN) &&
               copy(&drums, from, drums.beat, onset, NULL) > 1) {
      strike(&drums, fill_drum(&drums), onset + drums.beat - drums.beat / (drums.triplets ? 3 : 4),
             45, phrase);
    }
  }
  if (lands && !copy(&drums, find_beat(&drums, 0, 0), 1, stop, phrase)) {
    strike(&drums, fill_drum(&drums), stop, 100, phrase);
  }
  bool entered = false;
  for (size_t i = 0; i < phrase->count; ++i) {
    entered = entered || phrase->notes[i].note.onset <= frame->latest;
  }
  if (!entered) {
    phrase->count -= phrase->count == CQ_MOST_PHRASE_NOTES;
    strike(&drums, fill_drum(&drums), frame->entry, 100, phrase);
  }
}
