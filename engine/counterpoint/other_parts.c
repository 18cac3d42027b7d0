#include "counterpoint/other_parts.h"

#include "consequent/base.h"
#include "counterpoint/leading.h"

// The first two are large enough to outweigh the hymns' preference for any chord.
enum {
  SEMITONE_CLASH = 24 * CQ_NAT,
  OTHER_CLASH = 16 * CQ_NAT,
  OUTSIDE_WHOLE_CHORD = 4 * CQ_NAT,
};

static int compare_changes(const void* one, const void* other)
{
  const cq_other_parts_change* a = one;
  const cq_other_parts_change* b = other;
  return CQ_ORDER(CQ_SIGN(a->at, b->at), a->down - b->down, a->pitch_class - b->pitch_class);
}

cq_status cq_other_parts_make(const cq_heard* notes, size_t count, cq_other_parts* other_parts)
{
  cq_other_parts_change* changes = calloc(2 * count + 1, sizeof *changes);
  *other_parts = (cq_other_parts){changes, changes ? 2 * count : 0};
  if (!changes) {
    return CQ_NO_MEMORY;
  }
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    changes[2 * i] = (cq_other_parts_change){cq_note_start(note), 0, note->pitch % 12, true};
    changes[2 * i + 1] = (cq_other_parts_change){cq_note_end(note), 0, note->pitch % 12, false};
  }
  qsort(changes, other_parts->count, sizeof *changes, compare_changes);
  int held[12] = {0};
  unsigned classes = 0;
  for (cq_other_parts_change* change = changes; change < changes + other_parts->count; ++change) {
    const unsigned bit = 1U << change->pitch_class;
    held[change->pitch_class] += change->down ? 1 : -1;
    classes = held[change->pitch_class] ? classes | bit : classes & ~bit;
    change->classes = (uint16_t)classes;
  }
  return CQ_OK;
}

static int dissonance(unsigned classes, int pitch)
{
  if (cq_has_class(classes, pitch)) {
    return 0;
  }
  int cost = __builtin_popcount(classes) > 2 ? OUTSIDE_WHOLE_CHORD : 0;
  for (int interval = 1; interval < 12; ++interval) {
    if (cq_is_clash(interval) && cq_has_class(classes, pitch + interval)) {
      cost = CQ_MAX(cost, interval == 1 || interval == 11 ? SEMITONE_CLASH : OTHER_CLASH);
    }
  }
  return cost;
}

// The last change at or before a time, or else the first.
static size_t change_at(const cq_other_parts* other_parts, cq_ticks time)
{
  size_t low = 0;
  for (size_t high = other_parts->count; high - low > 1;) {
    const size_t middle = low + (high - low) / 2;
    *(other_parts->changes[middle].at <= time ? &low : &high) = middle;
  }
  return low;
}

cq_dissonances cq_dissonance_with(const cq_other_parts* other_parts, cq_ticks from, cq_ticks to)
{
  const cq_other_parts_change* changes = other_parts->changes;
  int64_t sums[12] = {0};
  for (size_t i = change_at(other_parts, from); i + 1 < other_parts->count && changes[i].at < to;
       ++i) {
    const cq_ticks lasts = CQ_MIN(changes[i + 1].at, to) - CQ_MAX(changes[i].at, from);
    for (int pitch = 0; lasts > 0 && pitch < 12; ++pitch) {
      sums[pitch] += lasts * dissonance(changes[i].classes, pitch);
    }
  }
  cq_dissonances dissonances;
  for (int pitch = 0; pitch < 12; ++pitch) {
    dissonances.of[pitch] = (uint8_t)(sums[pitch] / CQ_MAX(to - from, 1));
  }
  return dissonances;
}
