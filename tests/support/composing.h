// Asks the composer for phrases after music typed as text (melody.h), and measures them.

#ifndef CQ_TESTS_SUPPORT_COMPOSING_H
#define CQ_TESTS_SUPPORT_COMPOSING_H

#include "production/composer.h"

// Four bars of 4/4 in C major that end on the dominant, and an accompaniment for them.
#define QUESTION                                                                                   \
  "C5 E5/2 F5/2 G5 E5 | F5/2 E5/2 D5 C5 D5 | E5 G5/2 A5/2 G5 E5 | F5/2 E5/2 D5/2 C5/2 D5*2"
#define BROKEN_CHORDS                                                                              \
  "C3/2 G3/2 E3/2 G3/2 C3/2 G3/2 E3/2 G3/2 | C3/2 A3/2 F3/2 A3/2 C3/2 A3/2 F3/2 A3/2 |"            \
  "C3/2 G3/2 E3/2 G3/2 C3/2 G3/2 E3/2 G3/2 | B2/2 G3/2 D3/2 G3/2 B2/2 G3/2 D3/2 G3/2"

typedef struct {
  cq_composer* composer;
  cq_request request; // For an answer from the next bar line, with nothing learnt
  size_t count;
  cq_note played[CQ_MOST_CONTEXT_NOTES];
  cq_heard context[CQ_MOST_CONTEXT_NOTES];
  cq_phrase phrase;
} lesson;

lesson* lesson_new(const char* text, cq_metre metre);
void lesson_free(lesson* l);

// Adds a part that begins with the others.
void lesson_add(lesson* l, const char* text, uint8_t channel);

// Makes the context and the request anew, after a change to `played`.
void lesson_hear(lesson* l);

// Composes into `phrase`, and fails the test unless that keeps composer.h's contract.
const cq_phrase* lesson_compose(lesson* l, uint64_t seed);
void assert_valid_phrase(const cq_request* request, const cq_phrase* phrase);

// The share of two phrases' notes that have the same onset and pitch, with `b` moved earlier.
double shared_notes(const cq_heard* a, size_t a_count, const cq_heard* b, size_t b_count,
                    cq_ticks b_later_by);

// The best of the alternatives.
cq_status cq_compose(cq_composer* composer, const cq_request* request, cq_phrase* phrase);

// As cq_begin_alternatives and cq_begin_revision, with all their steps taken.
cq_status cq_compose_alternatives(cq_composer* composer, const cq_request* request,
                                  cq_alternatives* alternatives);
cq_status cq_revise(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                    cq_revision revision, cq_ticks from, cq_phrase* revised);

#endif
