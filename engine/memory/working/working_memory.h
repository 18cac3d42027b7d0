// MusiCog's working memory (Maxwell 2014, section 4.2.2): for each voice a stream of segments,
// which become chunks when they are recognised or grouped, and leave when their salience has faded.
// A stream also keeps its voice's place in the Cueing Model, which has no state of its own.

#ifndef CQ_MEMORY_WORKING_WORKING_MEMORY_H
#define CQ_MEMORY_WORKING_WORKING_MEMORY_H

#include "memory/cueing/cueing_graph.h"

enum {
  CQ_MOST_HELD_SEGMENTS = 64 // However well they are chunked
};

// A segment, or a group at any level, as the level above sees it.
typedef struct {
  cq_tone boundary;
  cq_position terminals[CQ_ASPECTS];
  size_t first;  // The number of its first segment
  size_t length; // Its notes, or its members
} cq_member;

typedef struct {
  cq_tone tones[CQ_MOST_SEGMENT_NOTES];
  size_t count;
  cq_member member;
  uint32_t place;       // Of its last note among the tunes of tunes.h, or 0
  double seconds;       // The stream's time at its last note
  float predictability; // The mean over its moves
  bool recognised;      // Every move was known, but for transposition and tempo: it is a chunk
  uint8_t level;        // Of the largest chunk that it is in: 0 for none but itself, 1 for a phrase
  uint8_t opens;        // Of the largest chunk that it begins
} cq_held_segment;

// The members that wait to become a group.
typedef struct {
  cq_member members[CQ_MOST_MEMBERS];
  size_t count;
  cq_member last; // Of the group before, if `follows`
  bool follows;
} cq_grouping;

typedef struct cq_stream {
  size_t oldest; // Segments are numbered from the stream's start. It holds those from this one
  size_t end;    // to before this one
  double seconds;
  bool open; // The newest segment may still grow
  cq_tone last;
  cq_grouping groupings[CQ_LEVELS - 1]; // Of segments into a phrase, and so on
  cq_held_segment segments[CQ_MOST_HELD_SEGMENTS];
} cq_stream;

typedef struct {
  size_t elements; // Segments and chunks
  size_t events;   // The notes in them
  size_t spaces;   // What they take of the capacity: one for a chunk, else one for each note
} cq_load;

void cq_stream_reset(cq_stream* stream);

static inline const cq_held_segment* cq_stream_segment(const cq_stream* stream, size_t number)
{
  return &stream->segments[number % CQ_MOST_HELD_SEGMENTS];
}

// The newest segment, of a stream that has one.
cq_held_segment* cq_stream_newest(cq_stream* stream);

// Starts a segment with no notes, after dropping what has faded (Algorithm 4.4).
cq_held_segment* cq_stream_open(cq_stream* stream);

// Adds a note to the newest segment, which has room for it.
void cq_stream_add(cq_stream* stream, const cq_tone* tone);

// Wraps the segments from `first` to before `end` in one chunk.
void cq_stream_chunk(cq_stream* stream, size_t first, size_t end, unsigned level);

// Algorithm 4.3: from 0 to 1, by predictability, recency, parallelism and habituation.
float cq_stream_salience(const cq_stream* stream, size_t number);

cq_load cq_stream_load(const cq_stream* stream);

// Algorithm 4.5: the index of the oldest member that `next` restates after something else has come
// between them, or the count of members if there is none.
size_t cq_chunk_parallelism(const cq_grouping* grouping, const cq_member* next);

#endif
