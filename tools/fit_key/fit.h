// Fits the key finder's constants.

#ifndef CQ_TOOLS_FIT_KEY_FIT_H
#define CQ_TOOLS_FIT_KEY_FIT_H

#include "consequent/base.h"
#include "perception/key/key_belief.h"
#include "tests/support/chord_sheet.h"
#include "tests/support/heard_piece.h"
#include "tests/support/key_models.h"

// A note or a chord, with how much it has of each cue that the profiles are fitted for.
typedef struct {
  float amounts[CQ_HARMONY_CUES];
  uint8_t pitch;
} key_sign;

// A passage in one key.
typedef struct {
  key_sign* signs;
  size_t count;
  float truth[CQ_HARMONY_KEYS]; // How right each key is, from 0 to 1
  float weight;
} excerpt;

typedef struct {
  excerpt* items;
  size_t count;
  size_t capacity;
} excerpts;

// Adds an excerpt with room for so many signs, and none yet.
excerpt* excerpt_add(excerpts* all, size_t most_signs, int key, float weight);

typedef struct {
  const char* table; // Its name and the command that writes it, as in table_create
  const char* command;
  int cues;
  int keys;
  int steps;
  float rate;
  float decay;
} profile_fit;

// Fits a profile for each cue, writes them, and frees the excerpts.
void fit_profiles(excerpts* all, profile_fit how);

// Calls `add` with each piece of the sets whose licences let what is learnt from them be shipped,
// and its key. None of them is in the sets that the benchmark measures.
void for_open_pieces(excerpts* all,
                     void (*add)(excerpts* all, const heard_piece* piece, int key, size_t index));

// Whether the whole texture is in a key from one time to another.
bool stays_in(const heard_piece* piece, cq_ticks from, cq_ticks to, int key);

// Plays the first chords of a sheet in a texture that is drawn by lot.
heard_piece play_opening(chord_sheet sheet, cq_random* random);

// The same for a blues or a standard on C. `key` is given its number, which may be CQ_BLUES.
heard_piece play_any_chorus(int* key, cq_random* random);

void fit_lines(void);
void fit_harmony(void);
void fit_main_key(void);

#endif
