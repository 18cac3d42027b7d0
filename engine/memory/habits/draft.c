#include "memory/habits/draft.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

enum {
  LEAST_RANGE = 7, // A player who has not yet spanned a fifth is taken to have that much room
};

bool cq_draft_breathes(const cq_draft* draft, int tone, int count)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const bool last = tone + 1 == count;
  const int32_t next = tone + 1 == draft->past.count ? draft->form.start
                       : last                        ? draft->form.end
                                                     : tones[tone + 1].at;
  const int32_t gap = next - tones[tone].at;
  return (!last && tones[tone + 1].phrase_start) ||
         (gap >= 2 * draft->tune.beat && gap >= 3 * draft->past.usual_gap);
}

int cq_draft_source(const cq_draft* draft, const cq_bar_plan* plan, int bar, int32_t at)
{
  const cq_tune* tune = &draft->tune;
  return plan->kind == CQ_BAR_NEW
             ? -1
             : cq_tune_find(tune, at - (bar - plan->source) * tune->bar + 1) - 1;
}

cq_situation cq_draft_situation(const cq_draft* draft, int tone, cq_tonality tonality)
{
  const cq_tune* tune = &draft->tune;
  const cq_tune_tone* at = &tune->tones[tone];
  return (cq_situation){
      .onset = at->at, .in_bar = at->at % tune->bar, .metre = tune->metre, .tonality = tonality};
}

int cq_draft_shift(const cq_draft* draft, int pitch, int steps)
{
  const int moved = steps ? cq_key_pitch(draft->key, draft->steps[pitch] + steps) : pitch;
  return CQ_CLAMP(moved, 0, CQ_PITCHES - 1);
}

static void sum_up_pitches(cq_draft* draft, int centre)
{
  cq_past* past = &draft->past;
  const cq_tune_tone* tones = draft->tune.tones;
  int sum = 0;
  int repeats = 0;
  past->lowest = CQ_PITCHES;
  for (int i = 0; i < past->count; ++i) {
    const int pitch = tones[i].pitch;
    if (cq_draft_goes_by(draft, i)) {
      ++past->played;
      ++past->pitches[pitch];
      ++past->classes[pitch % 12];
      sum += pitch;
      past->lowest = CQ_MIN(past->lowest, pitch);
      past->highest = CQ_MAX(past->highest, pitch);
      repeats += i && pitch == tones[i - 1].pitch;
    }
  }
  // A few notes say little, so they are counted along with four of an ordinary tune.
  past->repeating = ((float)repeats + 0.8F) / (float)(past->played + 4);
  past->centre = past->played ? (sum + past->played / 2) / past->played : centre;
  if (past->highest - past->lowest < LEAST_RANGE) {
    past->lowest = CQ_MAX(CQ_MIN(past->lowest, past->centre - LEAST_RANGE / 2), 0);
    past->highest = CQ_CLAMP(past->lowest + LEAST_RANGE, past->highest, CQ_PITCHES - 1);
  }
}

static int32_t median_gap(const cq_draft* draft)
{
  enum {
    PARTS = 24, // Of a beat
    LONGEST = 4 * PARTS
  };
  const cq_tune* tune = &draft->tune;
  int counts[LONGEST + 1] = {0};
  for (int i = 1; i < draft->past.count; ++i) {
    ++counts[CQ_CLAMP((tune->tones[i].at - tune->tones[i - 1].at) * PARTS / tune->beat, 1,
                      LONGEST)];
  }
  int parts = 0;
  for (int seen = 0; 2 * seen < draft->past.count - 1; seen += counts[parts]) {
    ++parts;
  }
  return parts ? parts * tune->beat / PARTS : tune->beat;
}

// Whether a beat shows the player's rhythm. The silence after the player has stopped does not.
static bool is_played_beat(const cq_draft* draft, int beat)
{
  const cq_tune* tune = &draft->tune;
  const int next = cq_tune_find(tune, (beat + 1) * tune->beat);
  if (!next || !cq_draft_goes_by(draft, next - 1)) {
    return false;
  }
  const cq_tune_tone* last = &tune->tones[next - 1];
  return beat * tune->beat < last->at + last->length ||
         (next < draft->past.count && cq_draft_goes_by(draft, next));
}

static void sum_up_rhythm(cq_draft* draft)
{
  cq_past* past = &draft->past;
  const cq_tune* tune = &draft->tune;
  int onsets = 0;
  cq_cells_init(&draft->cells, tune);
  for (int beat = 0; beat < draft->form.start / tune->beat; ++beat) {
    const int cell = cq_cells_find(&draft->cells, tune, beat);
    draft->rhythm[beat] = (uint8_t)cell;
    if (is_played_beat(draft, beat)) {
      const int place = beat % tune->beats % CQ_PLACES;
      ++past->cells[cell];
      ++past->beats_at[place];
      ++past->cells_at[place][cell];
      if (past->beat_count++) {
        ++past->cell_pairs[draft->rhythm[beat - 1]][cell];
      }
      onsets += draft->cells.of[cell].count;
    }
  }
  past->pace = (float)(onsets + 1) / (float)(past->beat_count + 1);
  past->usual_gap = median_gap(draft);
  const int32_t entry = past->count ? tune->tones[0].at % tune->bar : 0;
  past->opening = entry && 2 * entry >= tune->bar;
  past->pickup = past->opening ? tune->bar - entry : 0;
}

static void sum_up_bar(cq_draft* draft, int index)
{
  const cq_tune* tune = &draft->tune;
  cq_bar* bar = &draft->past.bars[index];
  *bar = (cq_bar){.first = cq_tune_find(tune, index * tune->bar), .rest_on = -1};
  bar->count = cq_tune_find(tune, (index + 1) * tune->bar) - bar->first;
  for (int i = bar->first; i < bar->first + bar->count; ++i) {
    const cq_tune_tone* tone = &tune->tones[i];
    const int rise = draft->steps[tone->pitch] - draft->steps[tune->tones[bar->first].pitch];
    const uint64_t place = (uint64_t)(tone->at % tune->bar);
    bar->rhythm = cq_mix(bar->rhythm, place);
    bar->shape = cq_mix(bar->shape ^ place, (uint64_t)rise);
    bar->notes = cq_mix(bar->notes ^ place, tone->pitch);
    bar->highest = CQ_MAX(bar->highest, tone->pitch);
    bar->own = tone->own;
    if (!bar->breathes) {
      bar->rest_on = i;
      bar->breathes = cq_draft_breathes(draft, i, draft->past.count);
      draft->past.rests_on[tone->pitch] += bar->breathes;
    }
  }
}

static void sum_up_bars(cq_draft* draft)
{
  cq_past* past = &draft->past;
  for (int i = 0; i < past->bar_count; ++i) {
    sum_up_bar(draft, i);
  }
  for (int i = 0; i < past->bar_count; ++i) {
    cq_bar* bar = &past->bars[i];
    for (int j = 0; j < past->bar_count; ++j) {
      bar->same_rhythm += bar->rhythm == past->bars[j].rhythm;
      bar->same_notes += bar->notes == past->bars[j].notes;
    }
    past->restated += (float)(bar->same_notes > 1) / (float)past->bar_count;
  }
}

void cq_draft_begin(cq_draft* draft, cq_key key, int centre, int32_t start, int32_t end)
{
  const cq_tune* tune = &draft->tune;
  draft->key = key;
  draft->barred_classes = 0;
  draft->barred_cells = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    draft->steps[pitch] = (uint8_t)cq_key_step(key, pitch);
  }
  draft->form = (cq_form){.start = start,
                          .end = end,
                          .first_bar = start / tune->bar,
                          .last_bar = (end - 1) / tune->bar};
  memset(&draft->past, 0, sizeof draft->past);
  draft->past.count = cq_tune_find(tune, start);
  draft->past.bar_count = draft->form.first_bar;
  bool all_own = true;
  for (int i = 0; i < draft->past.count; ++i) {
    all_own = all_own && tune->tones[i].own;
  }
  draft->past.all_own = all_own;
  sum_up_pitches(draft, centre);
  sum_up_rhythm(draft);
  sum_up_bars(draft);
}
