// A piece of a corpus as the listener hears it, for measuring and fitting keys and phrases.

#ifndef CQ_TESTS_SUPPORT_HEARD_PIECE_H
#define CQ_TESTS_SUPPORT_HEARD_PIECE_H

#include "tests/support/corpus.h"

typedef enum {
  TOUCH_AS_WRITTEN,
  TOUCH_STACCATO,   // Every note about half as long
  TOUCH_LEGATO,     // Overlapping, with short rests filled
  TOUCH_SLOW,       // Uneven lengths and 25 ms of jitter, at 0.65 of the tempo
  TOUCH_FAST,       // The same, at 1.6 times the tempo
  TOUCH_WRONG_BARS, // Against a host left in 4/4, starting on any beat
  TOUCHES,
  TOUCH_NO_PEDAL = TOUCHES, // As written, but without the file's sustain pedal
} heard_touch;

typedef struct {
  cq_heard* notes;
  cq_truth* truth; // One for each of `notes`, or NULL
  size_t count;
  cq_key main_key;
} heard_piece;

// Ends the program if memory runs out, as do the others here.
void* heard_allocate(size_t count, size_t size);

heard_piece heard_piece_read(const cq_corpus* corpus, size_t index, bool with_truth,
                             heard_touch touch);
void heard_piece_free(heard_piece* piece);

// Puts a tune that is in a major key into another mode on the same tonic.
void heard_change_mode(cq_heard* notes, size_t count, int tonic, cq_church_mode mode);

// The number that key_cues.h gives a key, or a name such as "G:minor". -1 for any other name.
int heard_key_number(cq_key key);
int heard_key_named(const char* name);

#endif
