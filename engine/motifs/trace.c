#include "motifs/trace.h"

#include <stdlib.h>

// What each kind of fault counts.
static const float ALTERED = 1; // By a step or an octave, or the first note by its length
static const float MISSING = 1.5F;
static const float OTHER_VOICE = 0.3F;

static const float FAULTS_A_TONE = 0.25F; // Allowed for each tone after the first few
static const float EARLY_FAULTS = 1.7F;   // How far a trace may run ahead of that allowance

enum {
  RUBATO = 3,             // In a performance a gap may be off by a third,
  SLIP = CQ_QUARTER / 16, // and by this much more
  FARTHEST_DEVIATION = CQ_QUARTER / 6,
  FAULTLESS_TONES = 3,
  WHOLE_TONE = 2,
  MOST_CANDIDATES = 128, // For one tone: more than an orchestra strikes at once
};

void cq_model_line_of(const cq_layout* layout, const uint32_t* notes, uint32_t count,
                      cq_transformation how, cq_model_line* model)
{
  static const int halves[CQ_PACES] = {2, 4, 1};
  const int sign = how.inverse ? -1 : 1;
  model->count = count;
  model->how = how;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t index = notes[how.reversed ? count - 1 - i : i];
    const cq_written* note = &layout->notes[index];
    // Backwards, a note begins where it ended
    const uint32_t after = count - i;
    const cq_ticks end = how.reversed && after < count ? cq_layout_time(layout, notes[after])
                                                       : note->onset + note->length;
    model->tones[i].onset =
        (how.reversed ? -end : cq_layout_time(layout, index)) * halves[how.pace] / 2;
    model->tones[i].pitch = sign * note->pitch;
    model->tones[i].step = sign * note->step;
  }
}

// A tone of the model, and the note that was taken for it.
typedef struct {
  uint32_t tone;
  uint32_t note;
} match;

// Where another tone is due, judging by a match.
typedef struct {
  int pitch;
  int step;
} aim;

static aim aim_from(const cq_layout* layout, const cq_model_line* model, match from, uint32_t tone)
{
  const cq_written* note = &layout->notes[from.note];
  return (aim){note->pitch + model->tones[tone].pitch - model->tones[from.tone].pitch,
               note->step + model->tones[tone].step - model->tones[from.tone].step};
}

// Whether a note is the one wanted, and whether it could be an alteration of it. These two run for
// every candidate, and have no branch to mispredict.
static bool hits(aim wanted, const cq_written* note)
{
  return abs(note->pitch - wanted.pitch) <= WHOLE_TONE * (note->step == wanted.step);
}

static bool is_near(aim wanted, const cq_written* note)
{
  const int steps = abs(note->step - wanted.step);
  return (abs(note->pitch - wanted.pitch) <= WHOLE_TONE) + (steps == 1) + (steps == 7);
}

// Finds the note that best stands for a tone, given the last two tones that were matched. A note
// that agrees with the earlier of those has no fault of pitch: the later was the altered one, and
// its fault is counted already.
static uint32_t step_to(const cq_layout* layout, const cq_model_line* model, const match matched[2],
                        uint32_t tone, bool may_alter, float* fault, uint32_t* work)
{
  const uint32_t chord = layout->links[matched[0].note].chord;
  const cq_ticks gap = model->tones[tone].onset - model->tones[matched[0].tone].onset;
  const cq_ticks due = cq_layout_time(layout, matched[0].note) + gap;
  const cq_ticks slack = layout->performed ? llabs(gap) / RUBATO + SLIP : 0;
  const cq_range chords =
      cq_layout_chords_at(layout, chord, due, slack ? slack + FARTHEST_DEVIATION : 0);
  cq_range range = {layout->chords[chords.begin].notes.begin,
                    layout->chords[chords.end].notes.begin};
  if (tone) {
    range.begin = CQ_MAX(range.begin, layout->chords[chord].notes.end);
  } else {
    range.end = CQ_MIN(range.end, layout->chords[chord].notes.begin);
  }
  range.begin = CQ_CLAMP(range.begin, range.end - CQ_MIN(range.end, MOST_CANDIDATES), range.end);
  const uint32_t chords_passed = CQ_MAX(chords.end, chord + 1) - CQ_MIN(chords.begin, chord);
  *work += chords_passed + cq_range_size(range);
  const aim aims[2] = {aim_from(layout, model, matched[0], tone),
                       aim_from(layout, model, matched[1], tone)};
  uint32_t best = CQ_NO_NOTE;
  *fault = MISSING;
  for (uint32_t note = range.end; note-- > range.begin;) {
    const cq_written* candidate = &layout->notes[note];
    const bool right = hits(aims[0], candidate) + hits(aims[1], candidate);
    if (!(right + (may_alter && is_near(aims[0], candidate))) ||
        llabs(cq_layout_time(layout, note) - due) > slack) {
      continue;
    }
    const float own = (right ? 0 : ALTERED) +
                      (candidate->voice == layout->notes[matched[0].note].voice ? 0 : OTHER_VOICE);
    if (own < *fault) {
      *fault = own;
      best = note;
      may_alter = may_alter && !right;
    }
  }
  return best;
}

void cq_trace_line(const cq_layout* layout, const cq_model_line* model, uint32_t second,
                   float most_faults, cq_trace* trace)
{
  match matched[2] = {{1, second}, {1, second}};
  const uint32_t before = layout->links[second].before;
  float faults = 0;
  trace->work = 0;
  trace->notes[0] =
      step_to(layout, model, matched, 0, most_faults >= ALTERED, &faults, &trace->work);
  if (faults > ALTERED && before != CQ_NO_NOTE && cq_layout_silence(layout, second) <= CQ_QUARTER &&
      is_near(aim_from(layout, model, matched[0], 0), &layout->notes[before])) {
    trace->notes[0] = before;
    faults = ALTERED;
  }
  trace->notes[1] = second;
  trace->faults[0] = trace->faults[1] = faults;
  for (trace->count = 2; trace->count < model->count && faults <= most_faults; ++trace->count) {
    const float limit = CQ_MIN(most_faults, EARLY_FAULTS + FAULTS_A_TONE * (float)trace->count);
    float fault = 0;
    const uint32_t note = step_to(layout, model, matched, trace->count, faults + ALTERED <= limit,
                                  &fault, &trace->work);
    faults += fault;
    if (faults > limit) {
      break;
    }
    trace->notes[trace->count] = note;
    trace->faults[trace->count] = faults;
    if (note != CQ_NO_NOTE) {
      matched[1] = matched[0];
      matched[0] = (match){trace->count, note};
    }
  }
}

float cq_trace_allowance(uint32_t count)
{
  return FAULTS_A_TONE * ((float)count - FAULTLESS_TONES);
}

cq_transformation cq_trace_transformation(const cq_layout* layout, const cq_model_line* model,
                                          const cq_trace* trace)
{
  cq_transformation how = model->how;
  const cq_written* second = &layout->notes[trace->notes[1]];
  const int shift = second->pitch - model->tones[1].pitch;
  how.likeness = shift ? CQ_SAME_INTERVALS : CQ_SAME_PITCHES;
  for (uint32_t i = 0; i < trace->count; ++i) {
    const cq_written* note = trace->notes[i] == CQ_NO_NOTE ? NULL : &layout->notes[trace->notes[i]];
    const bool moved = note && note->pitch - model->tones[i].pitch != shift;
    const bool diatonic =
        moved && note->step - model->tones[i].step == second->step - model->tones[1].step;
    how.likeness = diatonic ? CQ_SAME_STEPS : how.likeness;
    how.varied = how.varied || !note || (moved && !diatonic) ||
                 (!layout->performed &&
                  note->onset - second->onset != model->tones[i].onset - model->tones[1].onset);
  }
  if (how.likeness == CQ_SAME_STEPS && second->step == model->tones[1].step) {
    how.likeness = CQ_SAME_PITCHES; // On the same lines, with other accidentals
    how.varied = true;
  }
  return how;
}
