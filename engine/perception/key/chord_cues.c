#include "perception/key/chord_cues.h"

#include "consequent/base.h"

#include <string.h>

const float cq_harmony_profiles[CQ_HARMONY_CUES][CQ_HARMONY_KEYS] = {
#include "perception/key/harmony_profiles.generated.inc"
};

enum {
  MEAN_NOTES = 16, // The running share follows about this many notes
  ROOT_BITS = 4,
  KEPT_ROOTS = 64 / ROOT_BITS,
};

static void add_quality(cq_chord chord, float amounts[CQ_CHORD_CUES])
{
  const unsigned above = cq_classes_moved(cq_chord_classes(chord), 12U - chord.root);
  const bool major = cq_has_class(above, 4);
  const bool diminished = cq_has_class(above, 6);
  amounts[CQ_CHORD_CUE_MAJOR] = major;
  amounts[CQ_CHORD_CUE_MINOR] = (float)(cq_has_class(above, 3) && !diminished);
  amounts[CQ_CHORD_CUE_DIMINISHED] = diminished;
  amounts[CQ_CHORD_CUE_DOMINANT_SEVENTH] = (float)(major && cq_has_class(above, 10));
  amounts[CQ_CHORD_CUE_MAJOR_SEVENTH] = (float)(major && cq_has_class(above, 11));
}

static void add_arrival(int up, float amounts[CQ_CHORD_CUES])
{
  amounts[CQ_CHORD_CUE_STAYS] = (float)(up == 0);
  amounts[CQ_CHORD_CUE_STEP_UP] = (float)(up == 1 || up == 2);
  amounts[CQ_CHORD_CUE_STEP_DOWN] = (float)(up == 10 || up == 11);
  amounts[CQ_CHORD_CUE_FOURTH_UP] = (float)(up == 5);
  amounts[CQ_CHORD_CUE_FIFTH_UP] = (float)(up == 7);
}

bool cq_chord_cues(cq_chord_context* context, const cq_heard* heard, float amounts[CQ_CHORD_CUES])
{
  const cq_chord chord = heard->chord;
  // A tune that spells out a triad is still a single line, but a bass line is as good as chords.
  context->accompanied =
      heard->role != CQ_ROLE_MELODY ? MEAN_NOTES : (uint8_t)CQ_MAX(context->accompanied - 1, 0);
  const bool played = chord.quality != CQ_NO_CHORD &&
                      (chord.implied ? heard->role == CQ_ROLE_BASS : context->accompanied > 0);
  context->notes = (uint8_t)CQ_MIN(context->notes + 1, MEAN_NOTES);
  context->played += ((float)played - context->played) / (float)context->notes;
  const cq_ticks start = heard->note.onset - heard->in_chord;
  if (!played || (context->roots && start <= context->start)) {
    return false;
  }
  memset(amounts, 0, CQ_CHORD_CUES * sizeof *amounts);
  add_quality(chord, amounts);
  amounts[CQ_CHORD_CUE_DOWNBEAT] =
      (float)((heard->note.in_bar - heard->in_chord) % cq_metre_bar(heard->note.metre) == 0);
  const int last = (int)(context->roots % (1U << ROOT_BITS)) - 1;
  if (last < 0) {
    amounts[CQ_CHORD_CUE_FIRST] = 1.0F;
  } else {
    add_arrival(cq_pitch_class(chord.root - last), amounts);
  }
  // Fitting holds all weights down alike, and a chord should count for as much as several notes.
  for (int cue = 0; cue < CQ_CHORD_CUES; ++cue) {
    amounts[cue] *= 4.0F;
  }
  if (chord.root != last) {
    context->roots = context->roots << ROOT_BITS | (chord.root + 1U);
  }
  context->start = start;
  return true;
}

bool cq_chords_go_round(const cq_chord_context* context)
{
  for (unsigned period = 2; period <= KEPT_ROOTS / 2; ++period) {
    // To go twice through two or three chords is a common way to close.
    const unsigned repeated = period < 4 ? 6 : period;
    const uint64_t differences = context->roots ^ context->roots >> (ROOT_BITS * period);
    if (context->roots && differences % (UINT64_C(1) << (ROOT_BITS * repeated)) == 0) {
      return true;
    }
  }
  return false;
}
