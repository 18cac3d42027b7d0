// A piece's parts besides its tune, and how dissonant a new note would be with them.

#ifndef CQ_COUNTERPOINT_OTHER_PARTS_H
#define CQ_COUNTERPOINT_OTHER_PARTS_H

#include "consequent/counterpoint.h"

// The moment at which a note or a typed chord starts, with all that sounds from then on.
typedef struct {
  cq_note note;      // When and for how long. No entry starts before the last
  uint16_t classes;  // The pitch classes that it brings
  cq_ticks ends[12]; // Until the next entry: when each pitch class stops sounding
} cq_entry;

// Zeroed, it is silent. The caller frees `entries`.
typedef struct {
  cq_entry* entries;
  size_t count;
  size_t capacity;
  uint16_t held; // Pitch classes that sound throughout
} cq_other_parts;

// Each takes its notes by onset, and returns false if memory runs out. A note joins what sounds,
// while a chord replaces that, and lasts as long as `place` does.
bool cq_other_parts_add_note(cq_other_parts* parts, const cq_note* note);
bool cq_other_parts_add_chord(cq_other_parts* parts, const cq_note* place, cq_chord chord);

// For each pitch class, a cost in nats. A class that only doubles costs nothing.
typedef struct {
  float of[12];
} cq_dissonances;

// The mean from one time to a later one.
cq_dissonances cq_dissonance_with(const cq_other_parts* parts, cq_ticks from, cq_ticks to);

#endif
