// A session in real, headless Ardour: one MIDI track, with the plugin on it.

#ifndef CQ_TESTS_HOSTS_ARDOUR_SESSION_H
#define CQ_TESTS_HOSTS_ARDOUR_SESSION_H

#include "consequent/base.h"
#include "lv2/ports.h"
#include "midi/midi_file.h"
#include "tests/hosts/support/notes.h"

enum {
  ARDOUR_RATE = 48000,
  MOST_AUTOMATION_STEPS = 16,
};

typedef enum {
  ARDOUR_PLAY,
  ARDOUR_RECORD, // Plays, and records the output on a second track
  ARDOUR_EXPORT,
} ardour_way;

typedef struct {
  cq_port port;
  double value;
  double seconds;
} automation_step;

typedef struct {
  const char* name;         // Of the session. Its first pass creates it, and later ones reopen it
  const cq_midi_file* song; // Only its notes. A later pass may have fewer, but no later ones
  double tempo;
  cq_metre metre;
  double seconds; // From the start of the song
  ardour_way way;
  automation_step automation[MOST_AUTOMATION_STEPS]; // Each port's steps in order, from time 0
  int tempo_note; // The note that the session's tempo counts: 2 for a half, or 0 for a quarter
} ardour_pass;

bool ardour_is_installed(void);

// Removes what an earlier run of the tests left. It stays afterwards, with Ardour's log.
void ardour_delete(const char* name);

// Opens the session, plays, saves and closes. Fails if a note is left sounding.
void ardour_play(const ardour_pass* pass);

// What came out of the track on one channel in the last pass, in the song's frames.
own_notes ardour_notes(const ardour_pass* pass, uint8_t channel);

// Restores the state that Ardour saved after a session's first pass into another host.
void ardour_restore(const ardour_pass* pass, host* into);

// The pitches that were recorded, in order. The caller frees them.
cq_bytes ardour_recording(const ardour_pass* pass);

#endif
