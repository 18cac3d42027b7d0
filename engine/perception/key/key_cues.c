#include "perception/key/key_cues.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

const float cq_key_profiles[CQ_KEY_CUES][CQ_KEYS] = {
#include "perception/key/key_profiles.generated.inc"
};

const float cq_harmony_profiles[CQ_HARMONY_CUES][CQ_HARMONY_KEYS] = {
#include "perception/key/harmony_profiles.generated.inc"
};

enum {
  MEAN_NOTES = 12,  // The running means follow about this many notes
  CHORD_NOTES = 16, // The share of played chords follows about this many notes
  FRESH_NOTES = 16, // A pitch class is wholly fresh again after this many others
};

static void add_arrival(int interval, float amounts[CQ_KEY_CUES])
{
  amounts[CQ_KEY_CUE_STEP_UP] = (float)(interval == 1 || interval == 2);
  amounts[CQ_KEY_CUE_STEP_DOWN] = (float)(interval == -1 || interval == -2);
  amounts[CQ_KEY_CUE_THIRD] = (float)(abs(interval) == 3 || abs(interval) == 4);
  amounts[CQ_KEY_CUE_FOURTH_UP] = (float)(interval == 5 || interval == -7);
  amounts[CQ_KEY_CUE_FIFTH_UP] = (float)(interval == 7 || interval == -5);
}

// Legato notes overlap a little, so a note counts as held only if it lasts well into the next.
static bool is_held(const cq_key_context* context, cq_ticks end, const cq_note* note)
{
  return context->notes > 0 &&
         (note->onset == context->onset || end > note->onset + note->length / 2);
}

static void add_harmony(cq_key_context* context, const cq_note* note, float amounts[CQ_KEY_CUES])
{
  if (is_held(context, context->bass_end, note) && note->pitch > context->bass) {
    const int above = (note->pitch - context->bass) % 12;
    amounts[CQ_KEY_CUE_THIRD_OVER_BASS] = (float)(above == 3 || above == 4);
    amounts[CQ_KEY_CUE_FIFTH_OVER_BASS] = (float)(above == 7);
  } else if ((float)note->pitch < context->pitch || !is_held(context, context->end, note)) {
    context->bass = note->pitch;
    context->bass_end = cq_note_end(note);
    amounts[CQ_KEY_CUE_BASS] = (float)note->pitch < context->pitch ? context->texture : 0.0F;
  }
}

void cq_key_cues(cq_key_context* context, const cq_heard* heard, float amounts[CQ_KEY_CUES])
{
  static const float accents[] = {-0.5F, -0.5F, -0.25F, 0.25F, 0.5F, 1.0F};
  const cq_note* note = &heard->note;
  const bool first = context->notes == 0;
  const float rate = 1.0F / (float)(context->notes < MEAN_NOTES ? context->notes + 1 : MEAN_NOTES);
  context->length += rate * ((float)note->length - context->length);
  context->texture += rate * ((float)is_held(context, context->end, note) - context->texture);
  context->pitch += rate * ((float)note->pitch - context->pitch);

  memset(amounts, 0, CQ_KEY_CUES * sizeof(*amounts));
  uint32_t* last = &context->last_heard[note->pitch % 12];
  amounts[CQ_KEY_CUE_NOTE] = 1.0F;
  amounts[CQ_KEY_CUE_LONG] = (float)((float)note->length > 1.5F * context->length);
  amounts[CQ_KEY_CUE_FRESH] = *last && context->notes - *last < FRESH_NOTES
                                  ? (float)(context->notes - *last) / FRESH_NOTES
                                  : 1.0F;
  amounts[CQ_KEY_CUE_ACCENT] = accents[cq_metre_accent(note->metre, note->in_bar)];
  amounts[CQ_KEY_CUE_LENGTH] =
      2.0F * ((float)note->length - context->length) / ((float)note->length + context->length);
  amounts[CQ_KEY_CUE_FIRST] = first;
  amounts[CQ_KEY_CUE_FIRST_DOWNBEAT] = (float)(note->in_bar == 0 && !context->downbeat_heard);
  amounts[CQ_KEY_CUE_TEXTURE] = context->texture;
  add_harmony(context, note, amounts);
  if (!heard->under_chord) {
    if (!heard->voice_start) {
      add_arrival(note->pitch - context->pitches[heard->voice], amounts);
    }
    context->pitches[heard->voice] = note->pitch;
  }

  *last = ++context->notes;
  context->downbeat_heard |= note->in_bar == 0;
  context->onset = note->onset;
  if (first || cq_note_end(note) > context->end) {
    context->end = cq_note_end(note);
  }
}

static void describe_chord(const cq_chord_context* context, const cq_heard* heard,
                           float amounts[CQ_CHORD_CUES])
{
  const unsigned above = cq_classes_above(cq_chord_classes(heard->chord), heard->chord.root);
  const bool major = cq_has_class(above, 4);
  const bool diminished = cq_has_class(above, 6);
  const int up = context->root ? cq_pitch_class(heard->chord.root + 1 - context->root) : -1;
  const int32_t in_bar = heard->note.in_bar - heard->in_chord;
  const bool has[CQ_CHORD_CUES] = {
      [CQ_CHORD_CUE_MAJOR] = major,
      [CQ_CHORD_CUE_MINOR] = cq_has_class(above, 3) && !diminished,
      [CQ_CHORD_CUE_DIMINISHED] = diminished,
      [CQ_CHORD_CUE_DOMINANT_SEVENTH] = major && cq_has_class(above, 10),
      [CQ_CHORD_CUE_MAJOR_SEVENTH] = major && cq_has_class(above, 11),
      [CQ_CHORD_CUE_FIRST] = !context->root,
      [CQ_CHORD_CUE_DOWNBEAT] = in_bar % cq_metre_bar(heard->note.metre) == 0,
      [CQ_CHORD_CUE_STAYS] = up == 0,
      [CQ_CHORD_CUE_STEP_UP] = up == 1 || up == 2,
      [CQ_CHORD_CUE_STEP_DOWN] = up == 10 || up == 11,
      [CQ_CHORD_CUE_FOURTH_UP] = up == 5,
      [CQ_CHORD_CUE_FIFTH_UP] = up == 7,
  };
  // Fitting penalises all weights alike, so a chord's cues are scaled up to count as several notes.
  for (int cue = 0; cue < CQ_CHORD_CUES; ++cue) {
    amounts[cue] = has[cue] ? 4.0F : 0.0F;
  }
}

bool cq_chord_cues(cq_chord_context* context, const cq_heard* heard, float amounts[CQ_CHORD_CUES])
{
  const cq_chord chord = heard->chord;
  // A tune that spells out a triad is still a single line, but a bass line is as good as chords.
  context->accompanied =
      heard->role != CQ_ROLE_MELODY ? CHORD_NOTES : (uint8_t)CQ_MAX(context->accompanied - 1, 0);
  const bool played = chord.quality != CQ_NO_CHORD &&
                      (chord.implied ? heard->role == CQ_ROLE_BASS : context->accompanied > 0);
  context->notes = (uint8_t)CQ_MIN(context->notes + 1, CHORD_NOTES);
  context->played += ((float)played - context->played) / (float)context->notes;
  const cq_ticks start = heard->note.onset - heard->in_chord;
  if (!played || (context->root && start <= context->start)) {
    return false;
  }
  describe_chord(context, heard, amounts);
  context->root = chord.root + 1;
  context->start = start;
  return true;
}
