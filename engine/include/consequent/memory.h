// What Consequent has heard, and what it has learnt from that.
//
//   cq_journal    The notes that were heard, as a list of takes. Only this is saved
//   cq_model      What has been learnt, from a journal or for a factory style
//   cq_memory     A journal together with its model
//   cq_edits      The takes that presets have replaced, and the way back to them
//   cq_predictor  Asks models which pitch comes next
//
// To make a style, add a take to a journal for each piece, and write the journal. To use one, read
// those bytes as a memory, and give it to a partner (partner.h) or its model to a predictor.
// docs/internals/memory.md describes the bytes.
//
// Nothing here is for the audio thread. An object may move between threads, but only one may use it
// at a time. Each `new` gives NULL if memory runs out, and each `free` accepts NULL. Each `read`
// takes any bytes at all, and gives a new object, or else NULL with CQ_DAMAGED, CQ_TOO_NEW or
// CQ_NO_MEMORY. Each `write` appends to `bytes`.

#ifndef CQ_MEMORY_H
#define CQ_MEMORY_H

#include "consequent/base.h"
#include "consequent/music.h"

// Journals

typedef struct cq_journal cq_journal;

enum {
  CQ_MOST_JOURNAL_NOTES = 500000
};

// A partner has two journals.
typedef enum {
  CQ_SLOT_MEMORY,    // What it learns as it listens
  CQ_SLOT_OWN_STYLE, // The user's own style
  CQ_SLOT_COUNT,
} cq_slot;

typedef enum {
  CQ_ORIGIN_PLAYED,
  CQ_ORIGIN_KEPT,     // One of our own phrases, which the player chose to keep
  CQ_ORIGIN_REJECTED, // One that the player turned down. It is remembered, but not learnt
} cq_origin;

// A stretch of unbroken playing, or a whole piece.
typedef struct {
  const cq_note* notes; // By onset, then by pitch
  size_t count;
  cq_ticks song; // Where its first note lies in the host's song, or CQ_NOWHERE
  cq_origin origin;
} cq_take;

cq_journal* cq_journal_new(void);
void cq_journal_free(cq_journal* journal);

// Adds a copy of a take, which then lies nowhere in the song. On failure it adds nothing. CQ_FULL
// means that the journal would pass CQ_MOST_JOURNAL_NOTES.
cq_status cq_journal_add_take(cq_journal* journal, const cq_note* notes, size_t count,
                              cq_origin origin);

size_t cq_journal_note_count(const cq_journal* journal);
size_t cq_journal_take_count(const cq_journal* journal);

// Takes are numbered from 0, oldest first. Each has at least one note, and its onsets count from
// its first bar line. The result is good until the journal changes.
cq_take cq_journal_take(const cq_journal* journal, size_t index);

// Equal journals give equal bytes.
cq_status cq_journal_write(const cq_journal* journal, cq_bytes* bytes);

// Opens what any version up to this one has written.
cq_status cq_journal_read(const void* data, size_t size, cq_journal** journal);

// Models and memories

typedef struct cq_model cq_model;
typedef struct cq_memory cq_memory;

// Reads a saved journal and learns all of it, which takes seconds for a large one.
cq_status cq_memory_read(const void* data, size_t size, cq_memory** memory);
void cq_memory_free(cq_memory* memory);

// The memory owns it. It is good until the memory changes.
const cq_model* cq_memory_model(const cq_memory* memory);

// How many notes it has learnt.
size_t cq_model_note_count(const cq_model* model);

// The long-term layers that a query combines. Either may be NULL.
typedef struct {
  const cq_model* style;
  const cq_model* memory;
  float blend; // With both: 0 is the memory alone, 1 the style alone
} cq_layers;

// Set-aside takes. They come from a partner, are saved beside its journals, and go back to one.

typedef struct cq_edits cq_edits;

cq_status cq_edits_write(const cq_edits* edits, cq_journal* const journals[CQ_SLOT_COUNT],
                         cq_bytes* bytes);
cq_status cq_edits_read(const void* data, size_t size, cq_edits** edits);
void cq_edits_free(cq_edits* edits);

// Factory styles
//
// A style's file holds a model and no journal: statistics, and what several pieces share. Its form
// is private to the build, so the files are made anew whenever the engine learns differently.

#define CQ_STYLE_SUFFIX ".style"

enum {
  CQ_FACTORY_STYLES = 15,
  CQ_LARGEST_STYLE = 1000000, // Bytes of a file
};

// In the order of the `style` port, from CQ_STYLE_FIRST_FACTORY. Each names a file and a preset.
extern const char* const cq_style_names[CQ_FACTORY_STYLES];

// The caller frees the model.
cq_status cq_style_read(const void* data, size_t size, cq_model** model);
void cq_model_free(cq_model* model);

// Does the same in steps of a millisecond or two, for a host's worker.
typedef struct cq_style_reader cq_style_reader;

// The first step. It keeps its own copy of the bytes.
cq_status cq_style_reader_open(const void* data, size_t size, cq_style_reader** reader);
void cq_style_reader_free(cq_style_reader* reader);

// The last step sets `model`, and the others set it to NULL. After the last step or a failure,
// only free the reader.
cq_status cq_style_reader_step(cq_style_reader* reader, cq_model** model);

// Prediction

// Foretells the pitches of a piece, note by note, from the layers and the piece so far. It never
// looks ahead. For each note, in order of onset and then of pitch, call `expect` and then `hear`.
typedef struct cq_predictor cq_predictor;

// The layers must outlive it.
cq_predictor* cq_predictor_new(cq_layers layers);
void cq_predictor_free(cq_predictor* predictor);

// Forgets the piece so far.
void cq_predictor_restart(cq_predictor* predictor);

// The probability of each pitch for a note at an onset. All are above 0, and they sum to 1. An
// onset before the last counts as the last.
void cq_predictor_expect(cq_predictor* predictor, cq_ticks onset, int32_t in_bar, cq_metre metre,
                         float probabilities[CQ_PITCHES]);

// Tells it the note that it was last asked about.
cq_status cq_predictor_hear(cq_predictor* predictor, const cq_note* note);

#endif
