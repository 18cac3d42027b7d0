// What has been played and what is given, as the network reads it: legato, in parts, and in bars
// of a length that it knows. Times are in the network's steps, from the arrangement's bar line.

#ifndef CQ_ENSEMBLE_TRANSCRIPT_H
#define CQ_ENSEMBLE_TRANSCRIPT_H

#include "ensemble/arrangement.h"
#include "ensemble/bars.h"
#include "ensemble/tape.h"

enum {
  CQ_ANY_PITCH = UINT8_MAX,
};

typedef struct {
  int32_t at;
  int32_t length;
  uint8_t pitch; // A given note may leave it to the network, as CQ_ANY_PITCH
  uint8_t part;
  const cq_heard* source; // Of a note that was played or is given
} cq_part_note;

// What the network takes for a bar.
typedef struct {
  int32_t line;
  int32_t end;
} cq_window;

typedef struct {
  const cq_arrangement* wanted;
  cq_ticks entry; // The notes before this are history, and the later ones are given
  int32_t step;   // In ticks
  cq_ensemble_parts parts;
  uint32_t grid;       // The divisions that were heard. Bit n is n steps into a quarter
  float legato;        // The share of its written length for which the player holds a note
  cq_part_note* notes; // By time, and then from the bottom up. On the tape
  size_t count;
} cq_transcript;

cq_transcript cq_transcript_of(const cq_arrangement* wanted, cq_tape* tape);

// The step in which an onset lies.
int32_t cq_transcript_time(const cq_transcript* transcript, cq_ticks onset);

// The network reads bars of a quarter to eight quarters: shorter ones are joined, and longer ones
// cut.
cq_window cq_transcript_window(const cq_transcript* transcript, int32_t at);

// Adds the last bars before a line that have notes, or notes of the player's, oldest first.
void cq_transcribe_last_bars(const cq_transcript* transcript, int32_t line, bool played,
                             size_t most, cq_net_bars* bars);

// Adds a bar from any time.
void cq_transcribe_bar(const cq_transcript* transcript, cq_passage bar, cq_net_bars* bars);

#endif
