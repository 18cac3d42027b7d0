// Fits the profiles for notes alone, with no chords.

#include "tools/fit_key/fit.h"

#include <stdlib.h>

enum {
  EXCERPT_NOTES = 24,
  EXCERPTS_OF_A_PIECE = 12,
};

static void add_excerpt(excerpts* all, const cq_heard* notes, int key, float weight)
{
  excerpt* added = excerpt_add(all, EXCERPT_NOTES, key, weight);
  cq_key_context context = {0};
  bool begun[CQ_MOST_VOICES] = {0};
  for (size_t i = 0; i < EXCERPT_NOTES; ++i) {
    cq_heard heard = notes[i];
    heard.voice_start |= !begun[heard.voice];
    begun[heard.voice] |= !heard.under_chord;
    key_sign* sign = &added->signs[added->count++];
    cq_key_cues(&context, &heard, sign->amounts);
    sign->pitch = heard.note.pitch;
  }
}

// The opening, and passages in the main key that follow a long note or a rest.
static void add_excerpts(excerpts* all, const heard_piece* piece, const cq_heard* notes,
                         size_t count, int key, int label)
{
  size_t added = 0;
  for (size_t i = 0; i + EXCERPT_NOTES <= count && added < EXCERPTS_OF_A_PIECE; ++i) {
    const cq_ticks from = notes[i].note.onset;
    const cq_ticks to = notes[i + EXCERPT_NOTES - 1].note.onset;
    const cq_ticks gap = i ? from - notes[i - 1].note.onset : 0;
    if (i == 0 || (gap * EXCERPT_NOTES >= 2 * (to - from) && stays_in(piece, from, to, key))) {
      add_excerpt(all, notes + i, label, i ? 0.6F : 4.0F);
      ++added;
      i += EXCERPT_NOTES / 3;
    }
  }
}

// The top line of the first channel.
static size_t take_tune(const heard_piece* piece, cq_heard* tune)
{
  size_t count = 0;
  for (size_t i = 0; i < piece->count; ++i) {
    const cq_note* note = &piece->notes[i].note;
    const cq_note* last = count ? &tune[count - 1].note : NULL;
    if (note->channel != 0 ||
        (last && note->pitch < last->pitch && cq_note_end(last) > note->onset)) {
      continue;
    }
    count -= last && last->onset == note->onset;
    tune[count++] = (cq_heard){.note = *note};
  }
  return count;
}

static void make_pentatonic(cq_heard* tune, size_t count, int key)
{
  const int major = key < 12 ? key : cq_key_relative(key);
  cq_key gapped = cq_key_of_mode((uint8_t)major, CQ_IONIAN);
  gapped.scale &= (uint16_t) ~(1U << (major + 5) % 12 | 1U << (major + 11) % 12);
  for (size_t i = 0; i < count; ++i) {
    tune[i].note.pitch = (uint8_t)cq_key_fit(gapped, tune[i].note.pitch, -1);
  }
}

// These sets have few modal or pentatonic tunes, though players improvise many, so some are recast.
static void add_piece(excerpts* all, const heard_piece* piece, int key, size_t index)
{
  static const cq_church_mode modes[] = {CQ_AEOLIAN,    CQ_DORIAN,  CQ_AEOLIAN,
                                         CQ_MIXOLYDIAN, CQ_AEOLIAN, CQ_DORIAN};
  cq_heard* tune = heard_allocate(piece->count, sizeof(cq_heard));
  const size_t count = take_tune(piece, tune);
  add_excerpts(all, piece, piece->notes, piece->count, key, key);
  add_excerpts(all, piece, tune, count, key, key);
  if (key < 12 && index % 3 == 0) {
    const cq_church_mode mode = modes[index / 3 % CQ_COUNT(modes)];
    heard_change_mode(tune, count, key, mode);
    add_excerpts(all, piece, tune, count, key,
                 heard_key_number(cq_key_of_mode((uint8_t)key, mode)));
  } else if (index % 3 == 1) {
    make_pentatonic(tune, count, key);
    add_excerpts(all, piece, tune, count, key, key);
  }
  free(tune);
}

void fit_lines(void)
{
  excerpts all = {0};
  for_open_pieces(&all, add_piece);
  fit_profiles(&all, (profile_fit){.table = "perception/key/key_profiles",
                                   .command = "fit_key lines",
                                   .cues = CQ_KEY_CUES,
                                   .keys = CQ_KEYS,
                                   .steps = 100000,
                                   .rate = 0.2F,
                                   .decay = 0.002F});
}
