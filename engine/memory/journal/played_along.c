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

typedef struct {
  int lowest;
  int highest;
} pitch_range;

static void widen(pitch_range* range, int pitch)
{
  *range = (pitch_range){CQ_MIN(range->lowest, pitch), CQ_MAX(range->highest, pitch)};
}

// The latest notes, as seen from one that is stored.
typedef struct {
  size_t matches;       // Stored in the same take, and as long as they are there
  size_t exact_matches; // Those of them that lie on the grid
  size_t others;
  size_t apart; // These three count among the others
  size_t unlike;
  size_t off_grid;
  pitch_range of_matches;
  pitch_range of_others;
} comparison;

static comparison compare(const cq_played_along* along, const cq_compared_note* asked)
{
  comparison found = {.of_matches = {CQ_PITCHES, 0}, .of_others = {CQ_PITCHES, 0}};
  for (size_t i = 0; i < CQ_MIN(along->count, CQ_COMPARED_NOTES); ++i) {
    const cq_compared_note* other = &along->notes[i];
    if (other->take != asked->take || (other->cut_short && other != asked)) {
      ++found.others;
      found.apart += lie_apart(&other->note, &asked->note);
      found.unlike += are_unlike(&other->note, &asked->note);
      found.off_grid += !is_exact(&other->note);
      widen(&found.of_others, other->note.pitch);
    } else if (!other->cut_short) {
      ++found.matches;
      found.exact_matches += is_exact(&other->note);
      widen(&found.of_matches, other->note.pitch);
    }
  }
  return found;
}

bool cq_played_along_is_region(const cq_played_along* along, size_t age)
{
  const cq_compared_note* asked = note_of_age(along, age);
  const comparison found = asked->take ? compare(along, asked) : (comparison){0};
  if (!found.others) {
    return false;
  }
  // The weaker the signs of another part, the more notes must match.
  const bool exact = is_exact(&asked->note);
  const bool repeated = found.exact_matches >= LEAST_MATCHES && !asked->cut_short;
  if (exact && 2 * found.off_grid >= found.others) {
    return 4 * found.unlike >= 3 * found.others || repeated;
  }
  const bool own_register = found.of_others.lowest > found.of_matches.highest ||
                            found.of_others.highest < found.of_matches.lowest;
  if (exact && found.others >= LEAST_MATCHES &&
      (found.apart == found.others || (own_register && repeated))) {
    return true;
  }
  return 8 * found.unlike >= 7 * found.others && found.matches >= LEAST_MATCHES;
}
