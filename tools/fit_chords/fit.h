// Fits the chord finder's network, and its weights for changes of chord.

#ifndef CQ_TOOLS_FIT_CHORDS_FIT_H
#define CQ_TOOLS_FIT_CHORDS_FIT_H

#include "consequent/base.h"
#include "perception/chords/chord_search.h"
#include "tests/support/chord_sheet.h"

enum {
  ANY_LABEL = -1,
  PASSAGE_STEPS = 24, // The most that are learnt from at once
};

// Many pieces end to end, with the true label of each step.
typedef struct {
  cq_step* steps;
  int* labels;
  size_t count;
  size_t step_capacity;
  size_t label_capacity;
} examples;

typedef enum {
  SOURCE_SONGS,
  SOURCE_SONG_ACCOMPANIMENTS,
  SOURCE_SONG_TUNES,
  SOURCE_PEDALLED_SONGS,
  SOURCE_POP_CHARTS,
  SOURCE_PROGRESSIONS,
  SOURCE_FOLK_TUNES,
  SOURCES
} example_source;

void gather_examples(examples all[SOURCES]);

// Makes up some bars of the progressions that standards, blues, hymns and dances are built of.
chord_sheet make_up_progression(cq_random* random);

// The same with the three or four chords that go under most folk tunes.
chord_sheet make_up_folk_chords(cq_random* random);

// Adds the gradient of the log probability of the true labels of `count` steps, and returns that
// log probability. The step before them must be there too.
float add_gradient(const cq_step* steps, const int* labels, int count,
                   const cq_chord_weights* weights, cq_chord_weights* gradient);

#endif
