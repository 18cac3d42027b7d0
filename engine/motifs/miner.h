// Keeps a catalogue of the main motifs in an endless stream of notes, in bounded room. It mines the
// latest notes in one short job at fixed counts, so the catalogue depends on the notes alone.

#ifndef CQ_MOTIFS_MINER_H
#define CQ_MOTIFS_MINER_H

#include "motifs/catalogue.h"

enum {
  CQ_MINED_WINDOW = 256,
  // The catalogue has what was mined in this era of notes and the one before. Anything older has
  // faded to a sixteenth or less.
  CQ_MINED_ERA = 16384,
};

// All zeros is empty.
typedef struct {
  cq_catalogue catalogue;
  cq_catalogue young; // Of this era alone
  size_t heard;
  size_t expected;
  size_t count; // In the window
  size_t fresh; // Of those, not yet mined
  cq_heard notes[CQ_MINED_WINDOW];
} cq_miner;

// Says that so many more notes will come before the catalogue is read. Eras that will have faded by
// then are not mined, which makes a long memory open faster.
void cq_miner_expect(cq_miner* miner, size_t notes);

void cq_miner_hear(cq_miner* miner, const cq_heard* heard);

// Mines what is fresh now, as at the end of a take.
void cq_miner_flush(cq_miner* miner);

#endif
