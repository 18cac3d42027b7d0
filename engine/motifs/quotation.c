#include "motifs/quotation.h"

enum {
  NOTES_THAT_SHOW_A_SCALE = 48
};

void cq_quotation_add(cq_quotation* quotation, int pitch, int32_t gap)
{
  if (quotation->count < CQ_LONGEST_QUOTATION) {
    quotation->tones[quotation->count++] =
        (cq_theme_tone){gap, (uint8_t)cq_octave_within(pitch, 0, CQ_PITCHES - 1)};
  }
}

int cq_theme_steps(const cq_theme* theme, int from, int to)
{
  return cq_key_step(theme->key, theme->tones[to].pitch) -
         cq_key_step(theme->key, theme->tones[from].pitch);
}

int cq_pitch_in_key(cq_key key, int step)
{
  return cq_key_fit(key, cq_key_pitch(key, step), 1);
}

cq_key cq_key_without_gaps(cq_key key)
{
  const unsigned mode = cq_key_of_mode(key.tonic, key.mode).scale;
  const unsigned altered = key.scale & ~mode;
  // A note that the player only uses raised or lowered is no gap
  const unsigned replaced = altered >> 1U | altered << 11U | altered << 1U | altered >> 11U;
  key.scale |= (uint16_t)(mode & ~replaced);
  return key;
}

cq_key cq_key_to_quote_in(const cq_quoting* quoting, cq_key key)
{
  return quoting->key_is_fixed || quoting->count >= NOTES_THAT_SHOW_A_SCALE
             ? key
             : cq_key_without_gaps(key);
}
