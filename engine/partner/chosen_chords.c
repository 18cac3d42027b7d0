#include "partner/chosen_chords.h"

#include <stdlib.h>
#include <string.h>

enum {
  FORMAT_VERSION = 1,
  ALL_CLASSES = 0xFFF,
};

// This is far past the end of any song, and small enough that sums of such times do not overflow.
static const int64_t furthest = (int64_t)1 << 40U;

static bool makes_sense(cq_chosen_chord chosen)
{
  const cq_chord chord = chosen.chord;
  return chosen.start >= -furthest && chosen.start <= furthest && chosen.length > 0 &&
         chord.root < 12 && chord.bass < 12 && chord.quality < CQ_QUALITIES &&
         chord.tones <= ALL_CLASSES;
}

bool cq_chosen_chords_hear(cq_chosen_chords* list, cq_chosen_chord chosen)
{
  if (!makes_sense(chosen)) {
    return false;
  }
  const size_t before = list->count;
  list->count = 0;
  for (const cq_chosen_chord* old = list->chords; old < list->chords + before; ++old) {
    if (old->in_song != chosen.in_song || old->start >= chosen.start + chosen.length ||
        chosen.start >= old->start + old->length) {
      list->chords[list->count++] = *old;
    }
  }
  if (chosen.clears) {
    return list->count < before;
  }
  if (list->count == CQ_MOST_CHOSEN_CHORDS) {
    memmove(list->chords, list->chords + 1, --list->count * sizeof(chosen));
  }
  list->chords[list->count++] = chosen;
  return true;
}

static int compare_starts(const void* left, const void* right)
{
  const cq_chosen_chord* a = left;
  const cq_chosen_chord* b = right;
  return CQ_SIGN(a->start, b->start);
}

void cq_chosen_chords_place(const cq_chosen_chords* list, cq_ticks bar_line, cq_ticks song_origin,
                            cq_chosen_chords* placed)
{
  placed->count = 0;
  for (int in_song = 0; in_song <= (song_origin != CQ_NOWHERE); ++in_song) {
    for (size_t i = 0; i < list->count; ++i) {
      cq_chosen_chord chosen = list->chords[i];
      if (chosen.in_song == in_song) {
        // The host's position is a few ticks off the notes' grid.
        const cq_ticks step = CQ_QUARTER / 48;
        const cq_ticks start = chosen.start + (in_song ? song_origin : bar_line);
        chosen.start = bar_line + cq_floor_to(start - bar_line + step / 2, step);
        chosen.in_song = false;
        cq_chosen_chords_hear(placed, chosen);
      }
    }
  }
  qsort(placed->chords, placed->count, sizeof(cq_chosen_chord), compare_starts);
}

void cq_chosen_chords_write(const cq_chosen_chords* list, cq_bytes* bytes)
{
  cq_put_unsigned(bytes, FORMAT_VERSION);
  cq_put_unsigned(bytes, list->count);
  for (const cq_chosen_chord* chosen = list->chords; chosen < list->chords + list->count;
       ++chosen) {
    cq_put_signed(bytes, chosen->start);
    cq_put_unsigned(bytes, (uint64_t)chosen->length);
    cq_put_unsigned(bytes, chosen->in_song);
    cq_put_unsigned(bytes, chosen->chord.root);
    cq_put_unsigned(bytes, chosen->chord.bass);
    cq_put_unsigned(bytes, chosen->chord.quality);
    cq_put_unsigned(bytes, chosen->chord.tones);
  }
}

cq_status cq_chosen_chords_read(cq_chosen_chords* list, cq_reader* reader)
{
  const uint64_t version = cq_get_unsigned(reader, UINT64_MAX);
  cq_chosen_chords read = {0};
  if (version != FORMAT_VERSION) {
    return version ? CQ_TOO_NEW : CQ_DAMAGED;
  }
  for (uint64_t left = cq_get_unsigned(reader, CQ_MOST_CHOSEN_CHORDS); left; --left) {
    cq_chosen_chord chosen = {.start = cq_get_signed(reader, -furthest, furthest)};
    chosen.length = (int32_t)cq_get_unsigned(reader, INT32_MAX);
    chosen.in_song = cq_get_unsigned(reader, 1);
    chosen.chord.root = (uint8_t)cq_get_unsigned(reader, 11);
    chosen.chord.bass = (uint8_t)cq_get_unsigned(reader, 11);
    chosen.chord.quality = (uint8_t)cq_get_unsigned(reader, CQ_QUALITIES - 1);
    chosen.chord.tones = (uint16_t)cq_get_unsigned(reader, ALL_CLASSES);
    reader->failed |= !cq_chosen_chords_hear(&read, chosen);
  }
  *list = reader->failed ? *list : read;
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}
