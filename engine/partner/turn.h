// One phrase's place in our turn to play. Times are on the notes' timeline.

#ifndef CQ_PARTNER_TURN_H
#define CQ_PARTNER_TURN_H

#include "partner/live.h"
#include "production/composer.h"

// A long turn is composed in sections of up to CQ_MOST_PHRASE_BARS. `bars` needs no more than
// these.
enum {
  CQ_MOST_TURN_SECTIONS = 4
};

typedef enum {
  CQ_TURN_NONE,
  CQ_TURN_STANDBY, // Cued for a bar line, in case Generate comes on there
  CQ_TURN_TAKEN,   // Sounding, or about to
} cq_turn_state;

// A plain value, which is filled in and copied freely.
typedef struct {
  cq_turn_state state;
  cq_grid grid;
  cq_purpose purpose;
  cq_ending ending; // Of the whole turn
  cq_ticks start;
  cq_ticks latest_entry;
  cq_ticks length;      // Of this phrase, or 0 to match the player's
  cq_ticks before;      // How long the turn has lasted, in its earlier sections
  cq_ticks left;        // Of a long turn, after this phrase
  size_t section;       // Of a long turn, from 0
  cq_ticks yields_from; // On the clock
  bool steadfast;       // It does not yield to the player
  bool resumes;         // It starts with the song, and follows on from the music before the stop
  bool repeat;          // These notes have sounded before
  uint64_t id;          // Shared by its sections, or 0 before the first is composed
  uint64_t chance;      // Mixed with the `seed` control
} cq_turn;

// A turn whose first note is at `start`, with the length and ending that the controls ask for.
cq_turn cq_turn_at(const cq_live* live, const cq_grid* grid, cq_ticks start);

// As cq_turn_bar_line, for the whole of a long turn.
cq_ticks cq_turn_first_bar_line(const cq_turn* turn);

// Moves time from `length` to `left`, if the phrase would be longer than the composer can write.
void cq_turn_limit_section(cq_turn* turn);

// A seed that comes from the turn's place in a rolling song.
uint64_t cq_turn_song_chance(const cq_turn* turn, const cq_live* live);

#endif
