// A piece to look for motifs in: a MIDI file as it is heard, or MuseData as it is printed.

#ifndef CQ_ANALYSIS_PIECE_H
#define CQ_ANALYSIS_PIECE_H

#include "consequent/motifs.h"

// In the file's own ticks. MuseData has 960 to a quarter note.
typedef struct {
  int64_t onset;
  int64_t length;
} cq_file_time;

typedef struct {
  cq_written* notes; // The score's. Their tags are places in `heard` and `times`
  cq_score score;
  cq_heard* heard; // By onset, with the drums
  cq_file_time* times;
  size_t count;
  uint64_t hash; // Of the file's bytes
} cq_analysed_piece;

// Returns NULL, or the cause of failure for people to read. It is to be freed either way.
const char* cq_piece_read(const char* path, cq_analysed_piece* piece);
void cq_piece_free(cq_analysed_piece* piece);

#endif
