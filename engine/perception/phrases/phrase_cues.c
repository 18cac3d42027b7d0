#include "perception/phrases/phrase_cues.h"

#include "consequent/base.h"
#include "support/perceptron.h"

#include <stdlib.h>
#include <string.h>

enum {
  MEAN_NOTES = 12, // The running means follow about this many notes
  UNISON = 128,    // In a pattern's tune
  CANDIDATE_CUES = 34,
};

// A silence this long, and of two beats at least, ends a phrase however short.
static const double pause_seconds = 2.0;

// A voice is in free time when this share of its notes are further from the grid than a player
// who follows it would stray. Its metre then gives no cues.
static const float free_share = 0.3F;
static const double off_grid_seconds = 0.04;

// The first two of these cues show how strong a break the note follows.
static void describe_note(const cq_phrase_line* line, const cq_heard* heard, cq_accent accent,
                          cq_phrase_note* note)
{
  const float gap = (float)note->gap;
  const float rest = CQ_MAX(gap - (float)line->length / line->touch, 0);
  const float silence = CQ_MAX(gap - (float)line->length, 0);
  const int interval = cq_note_is_drum(&heard->note) ? 0 : note->pitch - line->last.pitch;
  float* cues = note->cues;
  *cues++ = 3 * cq_contrast(gap, line->pace);
  *cues++ = 3 * cq_squash(rest, line->pace);
  *cues++ = 3 * cq_squash(silence * (float)cq_seconds_per_tick(heard->note.tempo), 0.4F);
  *cues++ = 2 * cq_squash((float)abs(interval), 4);
  *cues++ = cq_squash((float)interval, 1);
  *cues++ = heard->segment_start;
  if (!note->free_time) {
    const cq_ticks bar = cq_metre_bar(note->metre);
    const cq_ticks since = (note->onset - line->first_onset) % (4 * bar);
    *cues++ = (float)(accent == CQ_ACCENT_DOWNBEAT);
    *cues++ = (float)(accent >= CQ_ACCENT_HALF_BAR);
    *cues++ = (float)(accent >= CQ_ACCENT_BEAT);
    *cues++ = (float)(note->in_bar + cq_metre_beat(note->metre) >= bar);
    *cues++ = (float)(since % bar == 0);
    *cues++ = (float)(since == 0 || since == 2 * bar);
    *cues = (float)(since == 0);
  }
}

static void continue_line(cq_phrase_line* line, const cq_heard* heard, cq_phrase_note* note)
{
  const cq_note* played = &heard->note;
  const cq_accent accent = cq_metre_accent(played->metre, played->in_bar);
  const int32_t beat = cq_metre_beat(played->metre);
  const double tick = cq_seconds_per_tick(played->tempo);
  note->number = line->last.number + 1;
  note->gap = (int32_t)CQ_CLAMP(note->onset - line->last.onset, 1, CQ_LONGEST_NOTE);
  const float gap = (float)note->gap;
  const float touch = CQ_MIN((float)line->length / gap, 1.0F);
  if (note->number == 1) {
    line->pace = CQ_CLAMP(gap, (float)beat / 4, (float)beat);
    line->touch = touch;
  }
  const int32_t rest = note->gap - line->length;
  note->afresh = rest >= 2 * beat && rest * tick >= pause_seconds;
  const float rate = 1.0F / (float)CQ_MIN(note->number + 1, MEAN_NOTES);
  const bool off_grid =
      accent == CQ_ACCENT_NONE || fabs(played->deviation * tick) > off_grid_seconds;
  line->off_grid += rate * ((float)off_grid - line->off_grid);
  note->free_time = line->off_grid > free_share;

  const int from = cq_key_step(heard->key, line->last.pitch);
  const int steps = cq_key_step(heard->key, note->pitch) - from;
  const int twelfths = CQ_MIN(1 + note->gap * 12 / CQ_QUARTER, UINT8_MAX);
  note->ending.tune = line->last.ending.tune << 8U | (uint8_t)(UNISON + steps);
  note->ending.rhythm = line->last.ending.rhythm << 8U | (uint8_t)twelfths;
  note->last_degrees = cq_note_is_drum(played) ? 0 : (uint8_t)(1U << (unsigned)(from % 7));
  describe_note(line, heard, accent, note);
  // One long note or rest must not change what is usual.
  line->pace += rate * (CQ_MIN(gap, 2.0F * line->pace) - line->pace);
  line->touch += rate * (CQ_MAX(touch, 0.75F * line->touch) - line->touch);
}

void cq_phrase_line_hear(cq_phrase_line* line, const cq_heard* heard)
{
  cq_phrase_note note = {.onset = heard->note.onset,
                         .in_bar = heard->note.in_bar,
                         .metre = heard->note.metre,
                         .pitch = heard->note.pitch,
                         .afresh = true};
  if (heard->voice_start) {
    *line = (cq_phrase_line){0};
  } else {
    continue_line(line, heard, &note);
  }
  line->first_onset = note.afresh ? note.onset : line->first_onset;
  line->last = note;
  line->length = heard->note.length;
}

// The pattern of the notes that follow one of the window's.
static cq_note_pattern opening_at(const cq_phrase_window* window, int index)
{
  cq_note_pattern opening = {0};
  for (int i = CQ_MIN(window->count - 1, index + 4); i > index; --i) {
    opening.rhythm = opening.rhythm << 8U | (window->notes[i]->ending.rhythm & 0xFFU);
    opening.tune = opening.tune << 8U | (window->notes[i]->ending.tune & 0xFFU);
  }
  return opening;
}

void cq_phrase_history_add(cq_phrase_history* history, const cq_phrase_window* window, bool starts)
{
  const cq_phrase_note* note = window->notes[0];
  if (note->number == 0) {
    *history = (cq_phrase_history){.start = *note};
  }
  history->last = *note;
  history->longest_gap = starts ? 0 : CQ_MAX(history->longest_gap, note->gap);
  if (starts) {
    history->lengths[1] = history->lengths[0];
    history->lengths[0] = note->onset - history->start.onset;
    history->notes = note->number - history->start.number;
    history->start = *note;
    // The first phrase is the likeliest to return, so it keeps its place.
    const uint32_t place = history->count ? 1 + (history->count - 1) % (CQ_PHRASES_KEPT - 1) : 0;
    history->starts[place].ending = note->ending;
    history->starts[place].opening = opening_at(window, 0);
    history->starts[place].pitch = note->pitch;
    ++history->count;
  }
}

// How many bytes agree, from the lowest until one is 0.
static int in_common(uint32_t a, uint32_t b)
{
  // The lowest byte of `a` that is 0 is the lowest to have its top bit set in this.
  const uint32_t ended = (a - 0x01010101U) & ~a & 0x80808080U;
  return __builtin_ctzll((a ^ b) | ended | (uint64_t)1 << 32U) / 8;
}

// How far the notes around one agree with those around the start of some earlier phrase.
static float* describe_likeness(const cq_phrase_history* history, const cq_phrase_note* note,
                                cq_note_pattern opening, float* cues)
{
  int most[5] = {0};
  for (uint32_t i = 0; i < CQ_MIN(history->count, CQ_PHRASES_KEPT); ++i) {
    const int steps = in_common(opening.tune, history->starts[i].opening.tune);
    const int shared[] = {steps, note->pitch == history->starts[i].pitch ? 1 + steps : 0,
                          in_common(opening.rhythm, history->starts[i].opening.rhythm),
                          in_common(note->ending.rhythm, history->starts[i].ending.rhythm),
                          in_common(note->ending.tune >> 8U, history->starts[i].ending.tune >> 8U)};
    for (size_t kind = 0; kind < CQ_COUNT(most); ++kind) {
      most[kind] = CQ_MAX(most[kind], shared[kind]);
    }
  }
  for (size_t kind = 0; kind < CQ_COUNT(most); ++kind) {
    *cues++ = (float)most[kind] / 3;
  }
  return cues;
}

// The open phrase, if it were to end before a note.
static void describe_phrase(const cq_phrase_history* history, const cq_phrase_note* next,
                            float* cues)
{
  const uint32_t notes = next->number - history->start.number;
  const cq_ticks length = next->onset - history->start.onset;
  *cues++ = 3 * cq_contrast((float)notes, 8);
  *cues++ = 2 * cq_contrast((float)next->gap, (float)history->longest_gap);
  *cues++ = (float)(notes == history->notes);
  if (!next->free_time) {
    const int32_t bar = cq_metre_bar(next->metre);
    const int32_t apart = abs(next->in_bar - history->start.in_bar);
    const float bars = (float)length / (float)bar;
    *cues++ = 3 * cq_contrast(bars, 2.5F);
    for (int whole = 2; whole <= 4; ++whole) {
      *cues++ = CQ_MAX(1 - 2 * fabsf(bars - (float)whole), 0);
    }
    *cues++ = (float)(apart == 0);
    *cues++ = (float)(2 * apart == bar);
    *cues++ = (float)(CQ_MIN(apart, bar - apart) < cq_metre_beat(next->metre));
    for (size_t i = 0; i < CQ_COUNT(history->lengths); ++i) {
      const cq_ticks before = history->lengths[i];
      *cues++ = (float)(length == before);
      *cues++ = before ? 3 * cq_contrast((float)length, (float)before) : 0;
    }
  }
}

// Writes CANDIDATE_CUES cues for a phrase's starting at one of the window's notes.
static void describe_candidate(const cq_phrase_history* history, const cq_phrase_window* window,
                               int index, float* cues)
{
  if (index < window->count) {
    const cq_phrase_note* note = window->notes[index];
    *cues++ = 1;
    *cues++ = (float)(window->ended ? 4.0 / (1 + window->count - index) : 0);
    memcpy(cues, note->cues, sizeof note->cues);
    cues = describe_likeness(history, note, opening_at(window, index), cues + CQ_NOTE_CUES);
    describe_phrase(history, note, cues);
  }
}

static float strength_of_break(const cq_phrase_history* history, const cq_phrase_note* note)
{
  return note->cues[0] + note->cues[1] + 0.5F * (float)(note->in_bar == history->start.in_bar);
}

CQ_WIDE void cq_phrase_cues(const cq_phrase_history* history, const cq_phrase_window* window,
                            float cues[CQ_PHRASE_CUES])
{
  memset(cues, 0, CQ_PHRASE_CUES * sizeof *cues);
  int rival = 2;
  for (int i = rival + 1; i < window->count; ++i) {
    const float lead = strength_of_break(history, window->notes[i]) -
                       strength_of_break(history, window->notes[rival]);
    rival = lead > 0 ? i : rival;
  }
  const int candidates[] = {0, 1, rival};
  for (size_t i = 0; i < CQ_COUNT(candidates); ++i, cues += CANDIDATE_CUES) {
    describe_candidate(history, window, candidates[i], cues);
  }
  const cq_phrase_note* note = window->notes[0];
  *cues++ = 4 / (float)rival;
  *cues++ = (float)window->count / CQ_PHRASE_WINDOW;
  *cues++ = (float)(history->count == 1);
  *cues++ = note->free_time;
  for (unsigned degree = 0; degree < 7; ++degree) {
    *cues++ = (float)((unsigned)note->last_degrees >> degree & 1U);
  }
  memcpy(cues, history->last.cues, sizeof history->last.cues);
}
