#include "memory/journal/played_along.h"

#include <stdlib.h>

enum {
  OCTAVE = 12,
  DYNAMIC_STEP = 12, // Velocities that are further apart are of different dynamics
  LEAST_MATCHES = 3, // In one take, which are no coincidence if they are unlike the rest
};

void cq_played_along_hear(cq_played_along* along, const cq_note* note, const cq_stored_note* found,
                          size_t count)
{
  cq_compared_note heard = {.note = *note};
  for (size_t i = 0; i < count; ++i) {
    const int32_t lack = found[i].take->notes[found[i].note].length - note->length;
    const bool cut_short = lack > CQ_LENGTH_SLACK;
    if (lack >= -CQ_LENGTH_SLACK && (!cut_short || !heard.take || heard.cut_short)) {
      heard.take = found[i].take;
      heard.cut_short = cut_short;
    }
  }
  along->notes[along->count++ % CQ_COMPARED_NOTES] = heard;
}

static const cq_compared_note* note_of_age(const cq_played_along* along, size_t age)
{
  return &along->notes[(along->count - age) % CQ_COMPARED_NOTES];
}

bool cq_played_along_is_stored(const cq_played_along* along, size_t age)
{
  return note_of_age(along, age)->take != NULL;
}

static bool is_exact(const cq_note* note)
{
  return abs(note->deviation) <= CQ_SONG_SLACK;
}

static bool lie_apart(const cq_note* a, const cq_note* b)
{
  return a->channel != b->channel || abs(a->pitch - b->pitch) > OCTAVE;
}

static bool are_unlike(const cq_note* a, const cq_note* b)
{
  return lie_apart(a, b) || abs(a->velocity - b->velocity) > DYNAMIC_STEP ||
         a->length > 2 * b->length || b->length > 2 * a->length;
}

bool cq_played_along_is_region(const cq_played_along* along, size_t age)
{
  const cq_compared_note* asked = note_of_age(along, age);
  size_t others = 0;
  size_t apart = 0;
  size_t unlike = 0;
  size_t off_grid = 0;
  size_t matches = 0;
  size_t exact_matches = 0;
  for (size_t i = 0; asked->take && i < CQ_MIN(along->count, CQ_COMPARED_NOTES); ++i) {
    const cq_compared_note* other = &along->notes[i];
    if (other->take != asked->take || (other->cut_short && other != asked)) {
      ++others;
      apart += lie_apart(&other->note, &asked->note);
      unlike += are_unlike(&other->note, &asked->note);
      off_grid += !is_exact(&other->note);
    } else if (!other->cut_short) {
      ++matches;
      exact_matches += is_exact(&other->note);
    }
  }
  if (!others) {
    return false;
  }
  // The weaker the signs of another part, the more notes must match.
  const bool exact = is_exact(&asked->note);
  if (exact && 2 * off_grid >= others) {
    return 4 * unlike >= 3 * others || (exact_matches >= LEAST_MATCHES && !asked->cut_short);
  }
  return (exact && apart == others && others >= LEAST_MATCHES) ||
         (8 * unlike >= 7 * others && matches >= LEAST_MATCHES);
}
