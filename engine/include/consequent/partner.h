// The musician: hears events, learns, and cues phrases.
//
// Its cues are a function of its memories and the events, however these are batched and however
// many CQ_EVENT_TIME come between. It allocates and searches, so it is not for the audio thread,
// and the caller orders all calls.

#ifndef CQ_PARTNER_H
#define CQ_PARTNER_H

#include "consequent/cues.h"
#include "consequent/ensemble.h"
#include "consequent/memory.h"

typedef struct cq_partner cq_partner;

typedef struct {
  size_t notes_learnt;
  uint64_t changes; // Grows whenever learning changes what would be saved
  cq_status status; // CQ_FULL or CQ_NO_MEMORY while playing goes unlearnt; or CQ_NO_STYLE
} cq_report;

// Called from within cq_partner_step. The cue is good only during the call.
typedef void (*cq_cue_sink)(void* handle, const cq_cue* cue);

cq_partner* cq_partner_new(cq_cue_sink sink, void* handle);
void cq_partner_free(cq_partner* partner);

// The effort of one of the long steps, which take a millisecond or two. Hearing an event counts 1.
enum {
  CQ_JOB_EFFORT = 24
};

// Hears an event in short steps, each of which adds to `effort`. Events come in order of time.
// While it returns true, call nothing but this, with the same event, and cq_partner_free.
bool cq_partner_step(cq_partner* partner, const cq_event* event, long* effort);

// Until this time, in seconds, CQ_EVENT_TIME would change nothing. May be infinite.
double cq_partner_due_seconds(const cq_partner* partner);

cq_report cq_partner_report(const cq_partner* partner);

// The chosen chords as bytes to save. Reading them back replaces the present ones, or else fails
// and changes nothing.
void cq_partner_write_chords(const cq_partner* partner, cq_bytes* bytes);
cq_status cq_partner_read_chords(cq_partner* partner, const void* data, size_t size);

// A copy of a slot's journal, with all that has been heard so far, for the caller to write and
// free. Changes nothing that is played. NULL if memory runs out.
cq_journal* cq_partner_snapshot(cq_partner* partner, cq_slot slot);

// Likewise a copy of the edits.
cq_edits* cq_partner_snapshot_edits(const cq_partner* partner);

// What a session or a preset holds. Any part may be NULL.
typedef struct {
  cq_memory* memories[CQ_SLOT_COUNT];
  cq_edits* edits;
  bool trained; // It is a preset from `train`, whose style nobody played
} cq_restored;

// Whether it has notes for a slot. If not, that slot will stay as it is.
bool cq_restored_has_notes(const cq_restored* restored, cq_slot slot);

// Each memory that has notes takes the place of the present one, whose takes are set aside for
// CQ_COMMAND_UNDO. With CQ_FULL there is no room to set them aside, and nothing is replaced. Either
// way it frees or keeps all the parts.
cq_status cq_partner_restore(cq_partner* partner, cq_restored restored);

// Takes over the factory style that the `style` control names, or NULL if there is none. Call it
// after each change of that control, before the next event.
void cq_partner_adopt_style(cq_partner* partner, cq_model* style);

// Takes over a network for the Ensemble texture, or with NULL goes back to the shipped one. It
// plays from the next phrase.
void cq_partner_adopt_network(cq_partner* partner, cq_net* net);

#endif
