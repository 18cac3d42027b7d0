// A MIDI file of passages that follow one another, each from a new bar, in its own tempo and metre.

#ifndef CQ_MIDI_PASSAGES_H
#define CQ_MIDI_PASSAGES_H

#include "engine/music/note.h"
#include "midi/channel_tracks.h"

// The first track, of markers, tempos and metres, is written as the notes are gathered.
typedef struct {
  cq_smf_writer writer;
  cq_messages notes;
  cq_ticks end;
  cq_ticks bar_line;
  cq_metre metre;
  float tempo;
} cq_passages;

void cq_passages_begin(cq_passages* out);

// There is at least one note, and onsets count from the passage's first bar line. A title,
// unless NULL, becomes a marker.
void cq_passages_add(cq_passages* out, const cq_note* notes, size_t count, const char* title);

// Writes the notes' tracks under a name. The file is then the writer's bytes, for the caller to
// free.
void cq_passages_end(cq_passages* out, const char* name);

#endif
