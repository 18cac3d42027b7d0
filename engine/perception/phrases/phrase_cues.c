#include "perception/phrases/phrase_cues.h"

#include "consequent/base.h"
#include "support/vectors.h"

#include <math.h>
#include <stdlib.h>

const float cq_phrase_weights[CQ_PHRASE_CUES] = {
#include "perception/phrases/phrase_weights.generated.inc"
};

_Static_assert(CQ_PHRASE_CUES <= UINT8_MAX + 1, "a cue is a byte");

enum {
  MEAN_NOTES = 12, // The running means follow about this many notes
  UNISON = 128,    // In a figure's tune
};

// A silence this long, and of two beats at least, ends a phrase however short.
static const double pause_seconds = 2.0;

// A voice is in free time when this share of its notes are further from the grid than a player
// who follows it would stray.
static const float free_share = 0.3F;
static const double off_grid_seconds = 0.04;

// Cues being listed. Its count and score stay in registers until they are filed.
typedef struct {
  const float* weights;
  cq_cues* cues;
  float score;
  uint32_t count;
} list;

static void add(list* to, int cue)
{
  to->cues->of[to->count++] = (uint8_t)cue;
  to->score += to->weights[cue];
}

static void file(const list* full)
{
  full->cues->score = full->score;
  full->cues->count = full->count;
}

// How many of the rising limits a value reaches.
static inline int class_of(float value, const float* limits, size_t count)
{
  int reached = 0;
#pragma GCC unroll 12
  for (size_t i = 0; i < count; ++i) {
    reached += value >= limits[i];
  }
  return reached;
}
#define CLASS(value, limits) class_of((float)(value), limits, CQ_COUNT(limits))

// Shorter, equal, half as long again, twice and three times as long.
static int ratio_class(float a, float b)
{
  static const float limits[] = {0.85F, 1.2F, 1.75F, 2.5F};
  return CLASS(a / b, limits);
}

// A leap or a step down, a repeat, a step or a leap up.
static int move_class(cq_note_pattern figure)
{
  return 2 + CQ_CLAMP((int)(figure.tune & 0xFFU) - UNISON, -2, 2);
}

static int notes_class(uint32_t notes)
{
  static const float limits[] = {2, 3, 4, 5, 6, 7, 9, 11, 13, 16, 24};
  return CLASS(notes, limits);
}

static int bars_class(cq_ticks ticks, const cq_phrase_note* note)
{
  static const float limits[] = {0.7F, 1.3F, 1.7F, 2.3F, 2.7F, 3.4F, 4.4F, 6.0F};
  return CLASS((float)ticks / (float)note->bar, limits);
}

// Whole bars apart, half bars, within a beat of whole bars, whole beats, or none of these.
static int place_class(const cq_phrase_note* a, const cq_phrase_note* b)
{
  const int32_t apart = abs(a->in_bar - b->in_bar);
  if (apart == 0 || 2 * apart == b->bar) {
    return apart != 0;
  }
  if (apart < b->beat || b->bar - apart < b->beat) {
    return 2;
  }
  return apart % b->beat == 0 ? 3 : 4;
}

static int length_class(cq_ticks ticks, cq_phrase_size before)
{
  static const float limits[] = {0.55F, 0.85F, 0.99F, 1.01F, 1.18F};
  return before.notes ? CLASS((float)ticks / (float)before.ticks, limits) : 6;
}

// How many bytes agree, from the lowest until one is 0.
static int in_common(uint32_t a, uint32_t b)
{
  // The lowest byte of `a` that is 0 is the lowest to have its top bit set in this.
  const uint32_t ended = (a - 0x01010101U) & ~a & 0x80808080U;
  return __builtin_ctzll((a ^ b) | ended | (uint64_t)1 << 32U) / 8;
}

static void add_time_cues(const cq_phrase_line* line, const cq_heard* heard,
                          const cq_phrase_note* note, list* own)
{
  static const float paces[] = {0.6F, 0.85F, 1.25F, 1.75F, 2.5F, 3.5F};
  static const float rests[] = {0.4F, 0.8F, 1.5F, 2.5F, 5.0F};
  static const float rest_seconds[] = {0.08F, 0.18F, 0.3F, 0.5F, 0.9F};
  const float gap = (float)note->gap;
  const float earlier = line->last.gap ? (float)line->last.gap : gap;
  add(own, CQ_CUE_GAP + CLASS(gap / line->pace, paces));
  add(own, CQ_CUE_GAP_AFTER + ratio_class(gap, earlier));
  add(own, CQ_CUE_EARLIER_GAP + ratio_class(earlier, line->pace));

  const float rest = gap - (float)line->length / line->touch;
  add(own, CQ_CUE_REST + CLASS(rest / line->pace, rests));
  if (note->free_time) {
    const double seconds = (gap - (float)line->length) * cq_seconds_per_tick(heard->note.tempo);
    add(own, CQ_CUE_FREE_REST + CLASS(seconds, rest_seconds));
  }
}

static void add_metre_cues(const cq_phrase_line* line, int accent, const cq_phrase_note* note,
                           list* own)
{
  const bool upbeat = note->in_bar + note->beat >= note->bar && accent < CQ_ACCENT_HALF_BAR;
  add(own, CQ_CUE_ACCENT + (upbeat ? 5 + CQ_MAX(accent, 1) : accent));
  add(own, CQ_CUE_LAST_ACCENT + line->accent);

  const cq_ticks since = note->onset - line->first_onset;
  const cq_phrase_note first = {
      .in_bar = (int32_t)((note->in_bar + note->bar - since % note->bar) % note->bar)};
  const int place = place_class(&first, note);
  const cq_ticks bars = since / note->bar;
  add(own, CQ_CUE_FIRST_PLACE + (place == 0 && bars % 2 == 0 ? 5 + (bars % 4 == 0) : place));
}

static void add_pitch_cues(const cq_phrase_line* line, const cq_heard* heard, cq_phrase_note* note,
                           list* own)
{
  static const float leaps[] = {1, 3, 5, 8};
  const int from = cq_key_step(heard->key, line->last.pitch);
  note->ending.tune = line->last.ending.tune << 8U |
                      (uint8_t)(UNISON + cq_key_step(heard->key, note->pitch) - from);
  if (!cq_note_is_drum(&heard->note)) {
    add(own, CQ_CUE_LEAP + CLASS(abs(note->pitch - line->last.pitch), leaps));
    add(own, CQ_CUE_LAST_MOVE + move_class(line->last.ending));
    add(own, CQ_CUE_LAST_DEGREE + from % 7);
  }
}

CQ_WIDE void cq_phrase_line_hear(cq_phrase_line* line, const cq_heard* heard, const float* weights)
{
  const cq_note* played = &heard->note;
  const cq_accent accent = cq_metre_accent(played->metre, played->in_bar);
  cq_phrase_note note = {.onset = played->onset,
                         .in_bar = played->in_bar,
                         .bar = cq_metre_bar(played->metre),
                         .beat = cq_metre_beat(played->metre),
                         .pitch = played->pitch};
  if (heard->voice_start) {
    *line = (cq_phrase_line){.first_onset = played->onset};
    note.afresh = true;
  } else {
    note.number = line->last.number + 1;
    note.gap = (int32_t)CQ_CLAMP(note.onset - line->last.onset, 1, CQ_LONGEST_NOTE);
    const float gap = (float)note.gap;
    const float touch = CQ_MIN((float)line->length / gap, 1.0F);
    if (note.number == 1) {
      line->pace = CQ_CLAMP(gap, (float)note.beat / 4, (float)note.beat);
      line->touch = touch;
    }
    const int32_t rest = note.gap - line->length;
    note.afresh =
        rest >= 2 * note.beat && rest * cq_seconds_per_tick(played->tempo) >= pause_seconds;
    const float rate = 1.0F / (float)CQ_MIN(note.number + 1, MEAN_NOTES);
    const bool off_grid =
        accent == CQ_ACCENT_NONE ||
        fabs(played->deviation * cq_seconds_per_tick(played->tempo)) > off_grid_seconds;
    line->off_grid += rate * ((float)off_grid - line->off_grid);
    note.free_time = line->off_grid > free_share;
    note.ending.rhythm =
        line->last.ending.rhythm << 8U | (uint8_t)CQ_MIN(1 + note.gap * 12 / CQ_QUARTER, UINT8_MAX);
    list own = {.weights = weights, .cues = &note.own};
    add_time_cues(line, heard, &note, &own);
    add_pitch_cues(line, heard, &note, &own);
    if (!note.free_time) {
      add_metre_cues(line, (int)accent, &note, &own);
    }
    add(&own, CQ_CUE_SEGMENT + heard->segment_start);
    file(&own);
    line->first_onset = note.afresh ? note.onset : line->first_onset;
    // One long note or rest must not change what is usual.
    line->pace += rate * (CQ_MIN(gap, 2.0F * line->pace) - line->pace);
    line->touch += rate * (CQ_MAX(touch, 0.75F * line->touch) - line->touch);
  }
  line->last = note;
  line->length = played->length;
  line->accent = (uint8_t)accent;
}

static cq_note_pattern opening_of(const cq_phrase_note* const* notes, int count)
{
  cq_note_pattern opening = {0};
  for (int i = CQ_MIN(count - 1, 4); i > 0; --i) {
    opening.rhythm = opening.rhythm << 8U | (notes[i]->ending.rhythm & 0xFFU);
    opening.tune = opening.tune << 8U | (notes[i]->ending.tune & 0xFFU);
  }
  return opening;
}

void cq_phrase_history_settle(cq_phrase_history* history, const cq_phrase_note* const* notes,
                              int count, bool starts)
{
  const cq_phrase_note* note = notes[0];
  if (!starts) {
    history->longest_gap = CQ_MAX(history->longest_gap, note->gap);
    return;
  }
  if (note->number == 0) {
    *history = (cq_phrase_history){0};
  } else {
    history->sizes[1] = history->sizes[0];
    history->sizes[0] = cq_phrase_size_of(&history->start, note);
  }
  history->start = *note;
  history->longest_gap = 0;
  // The first phrase is the likeliest to return, so it keeps its place.
  const uint32_t place = history->count ? 1 + (history->count - 1) % (CQ_PHRASES_KEPT - 1) : 0;
  history->starts[place].ending = note->ending;
  history->starts[place].opening = opening_of(notes, count);
  history->starts[place].pitch = note->pitch;
  ++history->count;
}

CQ_WIDE void cq_start_cues(const cq_phrase_history* history, const cq_phrase_note* const* notes,
                           int count, const float* weights, cq_cues* cues)
{
  const cq_phrase_note* note = notes[0];
  const cq_note_pattern opening = opening_of(notes, count);
  *cues = note->own;
  list all = {weights, cues, note->own.score, note->own.count};
  add(&all,
      CQ_CUE_GAP_BEFORE + (count > 1 ? ratio_class((float)note->gap, (float)notes[1]->gap) : 5));
  add(&all, CQ_CUE_NEXT_MOVE + (count > 1 ? move_class(opening) : 5));

  int rhythm = 0;
  int tune = 0;
  int pitch = 0;
  int ending_rhythm = 0;
  int ending_tune = 0;
  for (uint32_t i = 0; i < CQ_MIN(history->count, CQ_PHRASES_KEPT); ++i) {
    const int gaps = in_common(opening.rhythm, history->starts[i].opening.rhythm);
    const int steps = in_common(opening.tune, history->starts[i].opening.tune);
    const int last_gaps = in_common(note->ending.rhythm, history->starts[i].ending.rhythm);
    const int last_steps = in_common(note->ending.tune >> 8U, history->starts[i].ending.tune >> 8U);
    rhythm = CQ_MAX(rhythm, gaps);
    tune = CQ_MAX(tune, steps);
    pitch = CQ_MAX(pitch, note->pitch == history->starts[i].pitch ? 1 + steps : 0);
    ending_rhythm = CQ_MAX(ending_rhythm, last_gaps);
    ending_tune = CQ_MAX(ending_tune, last_steps);
  }
  add(&all, CQ_CUE_OPENING_RHYTHM + rhythm);
  add(&all, CQ_CUE_OPENING_TUNE + tune);
  add(&all, CQ_CUE_OPENING_PITCH + pitch);
  add(&all, CQ_CUE_ENDING_RHYTHM + ending_rhythm);
  add(&all, CQ_CUE_ENDING_TUNE + ending_tune);
  file(&all);
}

CQ_WIDE void cq_phrase_cues(const cq_phrase_note* start, const cq_phrase_note* next,
                            int32_t longest_gap, const cq_phrase_size before[2],
                            const float* weights, cq_cues* cues)
{
  const cq_phrase_size size = cq_phrase_size_of(start, next);
  list all = {.weights = weights, .cues = cues};
  add(&all, CQ_CUE_NOTES + notes_class(size.notes));
  add(&all, CQ_CUE_LONGEST_GAP + ratio_class((float)next->gap, (float)CQ_MAX(longest_gap, 1)));
  if (!next->free_time) {
    const long more = labs((long)size.notes - (long)before[0].notes);
    add(&all, CQ_CUE_BARS + bars_class(size.ticks, next));
    add(&all, CQ_CUE_PLACE + place_class(start, next));
    add(&all, CQ_CUE_LENGTH + length_class(size.ticks, before[0]));
    add(&all, CQ_CUE_EARLIER_LENGTH + length_class(size.ticks, before[1]));
    add(&all, CQ_CUE_NOTES_AGAIN + (before[0].notes ? (int)CQ_MIN(more, 3) : 4));
  }
  file(&all);
}

CQ_WIDE void cq_open_phrase_cues(const cq_phrase_note* start, const cq_phrase_note* last,
                                 cq_phrase_size before, bool ended, const float* weights,
                                 cq_cues* cues)
{
  const cq_phrase_size size = cq_phrase_size_of(start, last);
  list all = {.weights = weights, .cues = cues};
  add(&all, (ended ? CQ_CUE_FINAL_NOTES : CQ_CUE_OPEN_NOTES) + notes_class(size.notes + 1));
  if (!last->free_time) {
    add(&all, CQ_CUE_OPEN_BARS + bars_class(size.ticks, last));
    add(&all, CQ_CUE_OPEN_LENGTH + length_class(size.ticks, before));
  }
  file(&all);
}
