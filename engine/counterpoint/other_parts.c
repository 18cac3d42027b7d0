#include "counterpoint/other_parts.h"

// The first two are large enough to outweigh the hymns' preference for any chord.
static const float semitone_clash = 24;
static const float other_clash = 16;
static const float outside_whole_chord = 4;

// A mean is taken at so many moments.
enum {
  SAMPLES = 8
};

static bool add(cq_other_parts* parts, cq_entry entry)
{
  cq_entry* entries = cq_grow(parts->entries, &parts->capacity, parts->count + 1, sizeof(entry));
  if (!entries) {
    return false;
  }
  for (int pitch = 0; pitch < 12; ++pitch) {
    if (cq_has_class(entry.classes, pitch)) {
      entry.ends[pitch] = CQ_MAX(entry.ends[pitch], cq_note_end(&entry.note));
    }
  }
  if (parts->count) {
    const cq_ticks ahead = cq_note_start(&entries[parts->count - 1].note) - entry.note.onset;
    entry.note.deviation = (int32_t)CQ_MAX(entry.note.deviation, ahead);
  }
  entries[parts->count++] = entry;
  parts->entries = entries;
  return true;
}

bool cq_other_parts_add_note(cq_other_parts* parts, const cq_note* note)
{
  cq_entry entry = parts->count ? parts->entries[parts->count - 1] : (cq_entry){0};
  entry.note = *note;
  entry.classes = (uint16_t)cq_class_bit(note->pitch);
  return add(parts, entry);
}

bool cq_other_parts_add_chord(cq_other_parts* parts, const cq_note* place, cq_chord chord)
{
  return add(parts, (cq_entry){.note = *place, .classes = (uint16_t)cq_chord_tones(chord)});
}

static unsigned classes_at(const cq_other_parts* parts, cq_ticks time)
{
  size_t begun = 0; // How many entries have started by then
  for (size_t high = parts->count; begun < high;) {
    const size_t middle = begun + (high - begun) / 2;
    if (cq_note_start(&parts->entries[middle].note) <= time) {
      begun = middle + 1;
    } else {
      high = middle;
    }
  }
  unsigned classes = parts->held;
  for (unsigned pitch = 0; begun && pitch < 12; ++pitch) {
    classes |= parts->entries[begun - 1].ends[pitch] > time ? 1U << pitch : 0;
  }
  return classes;
}

static float dissonance(unsigned classes, int pitch)
{
  float cost = __builtin_popcount(classes) > 2 ? outside_whole_chord : 0;
  for (int interval = 1; interval < 12; ++interval) {
    if (cq_is_clash(interval) && cq_has_class(classes, pitch + interval)) {
      cost = fmaxf(cost, interval == 1 || interval == 11 ? semitone_clash : other_clash);
    }
  }
  return cq_has_class(classes, pitch) ? 0 : cost;
}

cq_dissonances cq_dissonance_with(const cq_other_parts* parts, cq_ticks from, cq_ticks to)
{
  cq_dissonances mean = {0};
  for (int i = 0; i < SAMPLES; ++i) {
    const unsigned classes = classes_at(parts, from + (to - from) * (2 * i + 1) / SAMPLES / 2);
    for (int pitch = 0; classes && pitch < 12; ++pitch) {
      mean.of[pitch] += dissonance(classes, pitch) / SAMPLES;
    }
  }
  return mean;
}
