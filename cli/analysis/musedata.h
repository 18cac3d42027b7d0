// Reads Hewlett's MuseData: the stage 2 files of a movement's parts, joined end to end. Unlike MIDI
// they tell spelling, voices, fermatas and key signatures. Repeats are read once, transposing parts
// as they sound, and grace and cue notes not at all.

#ifndef CQ_ANALYSIS_MUSEDATA_H
#define CQ_ANALYSIS_MUSEDATA_H

#include "consequent/base.h"
#include "consequent/motifs.h"

typedef struct {
  cq_written written; // Tagged with its place in the list
  int32_t in_bar;
  cq_metre metre;
  cq_key key; // The signature's major key, or its minor if the piece ends on that
} cq_musedata_note;

typedef struct {
  cq_musedata_note* notes; // Part after part
  size_t count;
  size_t capacity;
} cq_musedata;

bool cq_is_musedata(const cq_bytes* bytes);

// Returns NULL, or the cause of failure for people to read. The caller frees the notes either way.
const char* cq_musedata_parse(const cq_bytes* bytes, cq_musedata* data);

#endif
