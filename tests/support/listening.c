#include "tests/support/listening.h"

#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <stdlib.h>

static int by_onset_and_pitch(const void* left, const void* right)
{
  const cq_note* a = left;
  const cq_note* b = right;
  if (a->onset != b->onset) {
    return a->onset < b->onset ? -1 : 1;
  }
  return a->pitch != b->pitch ? a->pitch - b->pitch : a->channel - b->channel;
}

void music_sort(music* piece)
{
  qsort(piece->notes, piece->count, sizeof *piece->notes, by_onset_and_pitch);
}

void music_add(music* piece, uint8_t part, uint8_t channel, const char* text)
{
  cq_note* notes = piece->notes + piece->count;
  const size_t count = melody_read(text, (cq_metre){4, 4}, notes, MOST_NOTES - piece->count);
  for (size_t i = 0; i < count; ++i) {
    notes[i].velocity = part;
    cq_note_set_gm_channel(&notes[i], channel);
  }
  piece->count += count;
}

size_t music_play(cq_listener* listener, music* piece, size_t from, size_t to, size_t taken,
                  const cq_predictability* memory)
{
  for (size_t i = from; i < to; ++i) {
    if (i < piece->count) {
      cq_listener_hear(listener, &piece->notes[i], (uint32_t)i, memory);
    } else {
      cq_listener_flush(listener, memory);
    }
    for (cq_heard heard; cq_listener_next(listener, &heard); ++taken) {
      assert_int_equal(heard.tag, taken);
      piece->heard[taken] = heard;
    }
  }
  return taken;
}

void music_hear(music* piece, const cq_predictability* memory)
{
  music_sort(piece);
  cq_listener* listener = cq_listener_new();
  assert_int_equal(music_play(listener, piece, 0, piece->count + 1, 0, memory), piece->count);
  cq_listener_free(listener);
}

const char* music_marks(const music* piece, const char* signs)
{
  static char text[MOST_NOTES + 1];
  for (size_t i = 0; i < piece->count; ++i) {
    text[i] = signs[piece->heard[i].under_chord ? 2 : piece->heard[i].segment_start];
  }
  text[piece->count] = 0;
  return text;
}
