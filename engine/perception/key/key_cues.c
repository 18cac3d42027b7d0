#include "perception/key/key_cues.h"

#include <string.h>

const float cq_key_profiles[CQ_KEY_CUES][CQ_KEYS] = {
#include "perception/key/key_profiles.generated.inc"
};

enum {
  MEAN_NOTES = 12,  // The running means follow about this many notes
  FRESH_NOTES = 16, // A pitch class is wholly fresh again after this many others
};

static void add_arrival(int interval, float amounts[CQ_KEY_CUES])
{
  if (interval == 1 || interval == 2) {
    amounts[CQ_KEY_CUE_STEP_UP] = 1.0F;
  } else if (interval == -1 || interval == -2) {
    amounts[CQ_KEY_CUE_STEP_DOWN] = 1.0F;
  } else if (interval == 3 || interval == 4 || interval == -3 || interval == -4) {
    amounts[CQ_KEY_CUE_THIRD] = 1.0F;
  } else if (interval == 5 || interval == -7) {
    amounts[CQ_KEY_CUE_FOURTH_UP] = 1.0F;
  } else if (interval == 7 || interval == -5) {
    amounts[CQ_KEY_CUE_FIFTH_UP] = 1.0F;
  }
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
