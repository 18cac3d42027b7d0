#include "counterpoint/backdrop.h"

#include "counterpoint/top_line.h"
#include "counterpoint/voicer.h"

// The hymns' liking for a chord must give way to the first two.
enum {
  SEMITONE_RUB = 24 * CQ_NAT,
  OTHER_CLASH = 16 * CQ_NAT,
  OUTSIDE_WHOLE_CHORD = 4 * CQ_NAT,
};

static int compare_changes(const void* one, const void* other)
{
  const cq_backdrop_change* a = one;
  const cq_backdrop_change* b = other;
  if (a->at != b->at) {
    return a->at < b->at ? -1 : 1;
  }
  return a->down != b->down ? a->down - b->down : a->pitch_class - b->pitch_class;
}

cq_status cq_backdrop_make(const cq_heard* notes, size_t count, cq_backdrop* backdrop)
{
  cq_backdrop_change* changes = calloc(2 * count + 1, sizeof *changes);
  *backdrop = (cq_backdrop){changes, changes ? 2 * count : 0};
  if (!changes) {
    return CQ_NO_MEMORY;
  }
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    changes[2 * i] = (cq_backdrop_change){cq_note_start(note), 0, note->pitch % 12, true};
    changes[2 * i + 1] = (cq_backdrop_change){cq_note_end(note), 0, note->pitch % 12, false};
  }
  qsort(changes, backdrop->count, sizeof *changes, compare_changes);
  int held[12] = {0};
  unsigned classes = 0;
  for (cq_backdrop_change* change = changes; change < changes + backdrop->count; ++change) {
    const unsigned bit = 1U << change->pitch_class;
    held[change->pitch_class] += change->down ? 1 : -1;
    classes = held[change->pitch_class] ? classes | bit : classes & ~bit;
    change->classes = (uint16_t)classes;
  }
  return CQ_OK;
}

static int rub(unsigned classes, int pitch)
{
  if (cq_has_class(classes, pitch)) {
    return 0;
  }
  int cost = __builtin_popcount(classes) > 2 ? OUTSIDE_WHOLE_CHORD : 0;
  for (int interval = 1; interval < 12; ++interval) {
    if (cq_is_clash(interval) && cq_has_class(classes, pitch + interval)) {
      cost = CQ_MAX(cost, interval == 1 || interval == 11 ? SEMITONE_RUB : OTHER_CLASH);
    }
  }
  return cost;
}

// The last change at or before a time, or else the first.
static size_t change_at(const cq_backdrop* backdrop, cq_ticks time)
{
  size_t low = 0;
  for (size_t high = backdrop->count; high - low > 1;) {
    const size_t middle = low + (high - low) / 2;
    *(backdrop->changes[middle].at <= time ? &low : &high) = middle;
  }
  return low;
}

cq_rubs cq_backdrop_rubs(const cq_backdrop* backdrop, cq_ticks from, cq_ticks to)
{
  const cq_backdrop_change* changes = backdrop->changes;
  int64_t sums[12] = {0};
  for (size_t i = change_at(backdrop, from); i + 1 < backdrop->count && changes[i].at < to; ++i) {
    const cq_ticks lasts = CQ_MIN(changes[i + 1].at, to) - CQ_MAX(changes[i].at, from);
    for (int pitch = 0; lasts > 0 && pitch < 12; ++pitch) {
      sums[pitch] += lasts * rub(changes[i].classes, pitch);
    }
  }
  cq_rubs rubs;
  for (int pitch = 0; pitch < 12; ++pitch) {
    rubs.of[pitch] = (uint8_t)(sums[pitch] / CQ_MAX(to - from, 1));
  }
  return rubs;
}
