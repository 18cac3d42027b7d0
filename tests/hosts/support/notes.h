// The test host's output, as an instrument would hear it.

#ifndef CQ_TESTS_HOSTS_SUPPORT_NOTES_H
#define CQ_TESTS_HOSTS_SUPPORT_NOTES_H

#include "realtime/keys.h"
#include "tests/hosts/support/host.h"

// Four bars in G major, which end on a bar line and have all of its notes.
#define TUNE "G4 A4/2 B4/2 D5 B4 | C5 B4/2 A4/2 F#4 D4 | E4 G4/2 F#4/2 G4 B4 | A4 F#4 D4*2"

// For the tests that play at random.
#define PICK(random, array) (array)[cq_random_below(random, CQ_COUNT(array))]

enum {
  TUNE_NOTES = 18,
  TUNE_SECONDS = 8,
  MOST_OWN_NOTES = 1024,
};

typedef struct {
  int64_t on;
  int64_t off; // -1 while it sounds
  uint8_t channel;
  uint8_t pitch;
  uint8_t velocity;
} own_note;

typedef struct {
  own_note items[MOST_OWN_NOTES];
  size_t count;
} own_notes;

// Those that Consequent itself began, from one time until before another.
own_notes notes_between(const host* self, double from, double until);
own_notes notes_all(const host* self);

// How many keys sound now, the player's too. Only a note-off ends a note.
size_t notes_sounding(const host* self);

// Starts zeroed.
typedef struct {
  cq_keys sounding;
  unsigned pedalled; // A bit for each channel whose sustain pedal is down
  unsigned bent;
  size_t passed; // Notes begun by the player
  size_t struck; // And by Consequent
} note_pairs;

// Goes on through all the output. Fails unless Consequent strikes only silent keys, ends only those
// that sound, and sends nothing else but controllers and programs.
void notes_pair_up(const host* self, note_pairs* pairs);

// Sends a command, and waits for the count of notes that follows.
size_t notes_learnt_after(host* self, const char* command);

// A bit for each channel.
unsigned notes_channels(const own_notes* notes);

// Runs until a note of Consequent's sounds, and fails if none does in ten seconds.
void notes_await(host* self);

// Fails unless there are notes, and all start on a sixteenth or a triplet eighth of the grid
// that has a beat at `origin` and goes at the present tempo.
void notes_assert_on_grid(const host* self, const own_notes* notes, double origin);

// The share of notes whose pitch class is in melody_read's text. Each fails if there are no notes.
double notes_share(const own_notes* notes, const char* text);
double notes_mean_pitch(const own_notes* notes);

// Fails unless there are notes, and the same ones at the same frames.
void notes_assert_equal(const own_notes* a, const own_notes* b);

// Fails unless the output is exactly this text, as in "0.5 90 3c 50, 1 80 3c 40": for each message,
// its seconds to the millisecond, and its bytes.
void notes_assert_output(const host* self, const char* expected);

#endif
