#include "memory/working/working_memory.h"

#include "consequent/base.h"

#include <math.h>
#include <string.h>

// The constants of Algorithms 4.3 and 4.4.
enum {
  CAPACITY = 9
};
#define SALIENCE_THRESHOLD 0.2F
#define DECAY_SECONDS 15.0F
#define HABITUATION_SECONDS 12.0F
#define LEAST_STAY_SECONDS 5.0

// Two notes have one of three contours, so most would seem to restate something.
enum {
  SHORTEST_PARALLEL = 3
};

// A segment is known by its contour as soon as it has been heard.
#define LEAST_INITIAL_SALIENCE 0.3F

void cq_stream_reset(cq_stream* stream)
{
  memset(stream, 0, offsetof(cq_stream, segments));
}

cq_held_segment* cq_stream_newest(cq_stream* stream)
{
  return &stream->segments[(stream->end - 1) % CQ_MOST_HELD_SEGMENTS];
}

// Lone notes have no contour to share.
static bool share_contour(const cq_member* a, const cq_member* b, cq_aspect aspect)
{
  const cq_node_id terminal = a->terminals[aspect].tiers[CQ_SCHEMA];
  return terminal >= CQ_ROOTS && terminal == b->terminals[aspect].tiers[CQ_SCHEMA];
}

// It is computed from the segment's age and not scaled again at each note, so it does not depend on
// how many notes pass.
float cq_stream_salience(const cq_stream* stream, size_t number)
{
  const cq_held_segment* segment = cq_stream_segment(stream, number);
  const float age = (float)(stream->seconds - segment->seconds);
  if (age >= DECAY_SECONDS) {
    return 0.0F;
  }
  bool parallel = false;
  for (size_t other = stream->oldest; other < stream->end && !parallel; ++other) {
    parallel = other != number &&
               share_contour(&segment->member, &cq_stream_segment(stream, other)->member, CQ_PITCH);
  }
  const float salience = CQ_MAX(segment->predictability, LEAST_INITIAL_SALIENCE) *
                         (1.0F - age / DECAY_SECONDS) * (parallel ? 1.0F : 1.0F - 1.0F / CAPACITY);
  return salience * (1.0F - salience / (1.0F + expf(HABITUATION_SECONDS - age)));
}

static bool starts_element(const cq_stream* stream, size_t number)
{
  const cq_held_segment* segment = cq_stream_segment(stream, number);
  return number == stream->oldest || segment->opens == segment->level;
}

cq_load cq_stream_load(const cq_stream* stream)
{
  cq_load load = {0};
  for (size_t number = stream->oldest; number < stream->end; ++number) {
    const cq_held_segment* segment = cq_stream_segment(stream, number);
    load.events += segment->count;
    if (starts_element(stream, number)) {
      ++load.elements;
      load.spaces += segment->recognised || segment->level ? 1 : segment->count;
    }
  }
  return load;
}

// Drops the oldest element if it is time to. A chunk is as recent and salient as its last segment.
static bool drop_faded(cq_stream* stream)
{
  size_t last = stream->oldest;
  while (last + 1 < stream->end && !starts_element(stream, last + 1)) {
    ++last;
  }
  const bool faded =
      last + 1 < stream->end &&
      stream->seconds - cq_stream_segment(stream, last)->seconds > LEAST_STAY_SECONDS &&
      cq_stream_salience(stream, last) < SALIENCE_THRESHOLD &&
      cq_stream_load(stream).spaces > CAPACITY;
  if (faded) {
    stream->oldest = last + 1;
  }
  return faded;
}

cq_held_segment* cq_stream_open(cq_stream* stream)
{
  while (drop_faded(stream)) {
  }
  stream->oldest += stream->end - stream->oldest == CQ_MOST_HELD_SEGMENTS;
  ++stream->end;
  stream->open = true;
  cq_held_segment* segment = cq_stream_newest(stream);
  memset(&segment->count, 0, sizeof(cq_held_segment) - offsetof(cq_held_segment, count));
  segment->member.first = stream->end - 1;
  return segment;
}

void cq_stream_add(cq_stream* stream, const cq_tone* tone)
{
  cq_held_segment* segment = cq_stream_newest(stream);
  if (stream->end > 1 || segment->count) {
    const cq_ticks wait = CQ_MAX(tone->onset - stream->last.onset, 0);
    stream->seconds += (double)wait * cq_seconds_per_tick(stream->last.tempo);
  }
  stream->last = *tone;
  segment->tones[segment->count++] = *tone;
  segment->member.length = segment->count;
  segment->seconds = stream->seconds;
}

void cq_stream_chunk(cq_stream* stream, size_t first, size_t end, unsigned level)
{
  for (size_t number = CQ_MAX(first, stream->oldest); number < end; ++number) {
    cq_held_segment* segment = &stream->segments[number % CQ_MOST_HELD_SEGMENTS];
    segment->level = (uint8_t)level;
    if (number == first) {
      segment->opens = (uint8_t)level;
    }
  }
}

size_t cq_chunk_parallelism(const cq_grouping* grouping, const cq_member* next)
{
  size_t oldest = grouping->count;
  for (size_t i = 0; i < grouping->count && next->length >= SHORTEST_PARALLEL; ++i) {
    const cq_member* member = &grouping->members[i];
    if (share_contour(member, next, CQ_PITCH) && share_contour(member, next, CQ_RHYTHM)) {
      oldest = CQ_MIN(oldest, i);
    } else if (oldest < i) {
      return oldest;
    }
  }
  return grouping->count;
}
