// Plays to a partner as the audio thread would, on a clock at 120 quarters a minute, and keeps its
// cues. Times are the clock's ticks.

#ifndef CQ_TESTS_SUPPORT_SESSION_H
#define CQ_TESTS_SUPPORT_SESSION_H

#include "consequent/partner.h"

enum {
  SESSION_MOST_CUES = 256,
  BEAT = CQ_QUARTER,
  BAR = 4 * CQ_QUARTER
};

typedef struct {
  cq_partner* partner;
  cq_ticks now;
  cq_ticks block; // How often it is told the time, or 0 for only when we wait
  double rolled_seconds;
  size_t cue_count;
  cq_cue cues[SESSION_MOST_CUES];
} session;

// With the ports' defaults, and no word from the transport.
session* session_new(void);
void session_free(session* s);

void session_wait_until(session* s, cq_ticks time);

// Each of these happens now.
void session_send(session* s, cq_event event);
void session_set(session* s, cq_control control, float value);
void session_command(session* s, cq_command_id command, int value);
void session_key(session* s, uint8_t pitch, uint8_t velocity);

// A bar line falls here.
void session_transport(session* s, cq_transport_change change, cq_ticks song, cq_metre metre);

// A new session whose transport rolls from 0, in 4/4.
session* session_rolling(void);

// Plays melody_read's text from now until its last key comes up. `gate` scales the notes' lengths.
void session_play(session* s, const char* text, double gate);

// The caller frees the bytes.
cq_bytes session_save(session* s);
void session_restore(session* s, const cq_bytes* bytes);

bool session_cues_equal(const cq_cue* a, const cq_cue* b, cq_ticks b_later_by);

#endif
