// One line of music so far, as expectation sees it: a flat value that a search may copy freely.
//
// It is also the shortest-term memory. Push the player's line before an answer, and the answer is
// expected to echo it.

#ifndef CQ_MEMORY_EXPECTATION_HISTORY_H
#define CQ_MEMORY_EXPECTATION_HISTORY_H

#include "perception/key/key_belief.h"

enum {
  CQ_HISTORY_NOTES = 96, // How far back it remembers
  CQ_GAPS = 32,          // The times from one onset to the next that are told apart

  // A move is a pitch counted from the line's anchor: the last pitch, or for drums the middle of
  // the kit. Move CQ_REACH is the anchor itself.
  CQ_REACH = 15,
  CQ_MOVE_ELSEWHERE = 2 * CQ_REACH + 1,
};

// What is known of the key.
typedef struct {
  uint8_t key;    // The likeliest, numbered as in cq_key_belief
  float sureness; // Its probability
  float fit[12];  // How likely each pitch class is, over all keys
} cq_tonality;

cq_tonality cq_tonality_told(cq_key key);
cq_tonality cq_tonality_believed(const cq_key_belief* belief);

// All that is known of a note before its pitch.
typedef struct {
  cq_ticks onset;
  int32_t in_bar;
  cq_metre metre;
  uint16_t sounding; // Bit n: another voice holds pitch class n. May be left 0
  cq_chord chord;    // The one that the note is played over. May be left as no chord
  cq_tonality tonality;
} cq_situation;

// The arrays have the latest note first.
typedef struct {
  cq_situation last;
  cq_ticks rested;  // The last onset that followed a long note: a guess at where the phrase began
  float centre;     // A running mean of the pitches
  float heard[12];  // How much of each pitch class there has been lately
  uint32_t notes;   // All that were pushed
  uint32_t bars;    // The last note's bar. A pickup is bar 0
  uint16_t classes; // Bit n: pitch class n has been heard
  uint16_t first_spot; // As `spot`, of the first note
  uint8_t first;
  uint8_t lowest;
  uint8_t highest;
  uint8_t on_downbeat; // The latest pitch on each
  uint8_t on_beat;
  uint8_t before_rest; // The pitch of that long note
  uint8_t since_rest;  // Notes since it
  uint8_t rests;       // How many there have been
  bool drums;

  uint16_t spot[CQ_HISTORY_NOTES]; // The place in the bar, by cq_spot
  uint8_t bar[CQ_HISTORY_NOTES];   // Modulo 256
  uint8_t pitch[CQ_HISTORY_NOTES];
  uint8_t move[CQ_HISTORY_NOTES];
  uint8_t step[CQ_HISTORY_NOTES]; // The move, with major and minor intervals alike
  uint8_t gap[CQ_HISTORY_NOTES];  // From the onset before, as an index

  // Bit b of entry n is set if the note b places back was like the note n + 1 places before that.
  uint8_t same_pitch[CQ_HISTORY_NOTES];
  uint8_t same_step[CQ_HISTORY_NOTES];
  uint8_t same_gap[CQ_HISTORY_NOTES];
} cq_history;

void cq_history_start(cq_history* line, bool drums);

// Onsets never run backwards.
void cq_history_push(cq_history* line, const cq_situation* place, uint8_t pitch);

int cq_history_anchor(const cq_history* line);
int cq_history_move(const cq_history* line, int pitch);

// The step of each move.
extern const uint8_t cq_move_steps[CQ_MOVE_ELSEWHERE + 1];

// The number of the bar that a next note would lie in, and the index of the gap before it.
uint32_t cq_history_bar(const cq_history* line, const cq_situation* place);
int cq_history_gap(const cq_history* line, const cq_situation* place);

// Whether the gap before a next note is long enough to suggest a new phrase.
bool cq_history_rests(const cq_history* line, const cq_situation* place);

// The pitch classes of the chord, or 0. One that the line only implied says nothing new about it.
static inline unsigned cq_chord_told(const cq_situation* place)
{
  return place->chord.implied ? 0 : cq_chord_classes(place->chord);
}

static inline uint16_t cq_spot(const cq_situation* place)
{
  return (uint16_t)(place->in_bar / (CQ_QUARTER / 48));
}

#endif
