// Finds the top line of any music, which is taken for its tune. The finder hears one attack at a
// time and allocates nothing, so it serves for a live player as well as for written notes.

#ifndef CQ_MUSIC_TOP_LINE_H
#define CQ_MUSIC_TOP_LINE_H

#include "consequent/music.h"

#include <stddef.h>

// Keys that go down together, or nearly.
typedef struct {
  unsigned keys;
  uint8_t tune; // The one that is in the tune, or 0
} cq_attack;

// Starts zeroed.
typedef struct {
  uint16_t held[CQ_PITCHES]; // The channels on which each key is down, as bits
  cq_note struck;            // The highest note since the last decision,
  bool has_struck;           // if there was any
  cq_note tune;              // The tune's latest note
  cq_attack attack;
  cq_attack last_attack;
} cq_top_finder;

// A key that is played live has a length of 0, and must be released later. Returns whether the note
// is the highest since the last decision.
bool cq_top_finder_press(cq_top_finder* self, const cq_note* note, bool starts_attack);
void cq_top_finder_release(cq_top_finder* self, uint8_t channel, uint8_t pitch);

int cq_top_finder_held_count(const cq_top_finder* self);

typedef enum {
  CQ_TUNE_STAYS,
  CQ_TUNE_MOVES,
  CQ_TUNE_IS_HIGHER, // The note replaces the one that was chosen earlier in the same attack
} cq_tune_news;

// Decides whether the highest note since the last decision becomes `tune`. Call it once all the
// keys of one moment have been pressed.
cq_tune_news cq_top_finder_decide(cq_top_finder* self);

// Runs a finder over notes that are sorted by onset, leaving out the drums. It writes the tune,
// with each note ending by the next, and returns its count. `line` may be `notes`.
size_t cq_top_line(const cq_heard* notes, size_t count, cq_heard* line);

#endif
