// The audio thread's half of the plugin with no engine behind it, in the test host.
// A test reads the events that the engine would hear, and writes the cues.

#ifndef CQ_TESTS_HOSTS_SUPPORT_BARE_H
#define CQ_TESTS_HOSTS_SUPPORT_BARE_H

#include "consequent/event.h"
#include "tests/hosts/support/host.h"

enum {
  MOST_BARE_EVENTS = 32768
};

typedef struct {
  const cq_event* items[MOST_BARE_EVENTS];
  size_t count;
} bare_events;

// Free it with host_free.
host* bare_new(host_options options);

// Those of one type so far, after running the worker. Good until the next call.
const bare_events* bare_heard(host* self, cq_event_type type);

// Sets the engine's next timer.
void bare_set_due(host* self, double seconds);

// Cues melody_read's text from a beat of the clock. It yields to any key from `yields_from` on.
void bare_cue(host* self, double made_seconds, double beat, cq_ticks yields_from, const char* text);

// Moves a controller for our phrase, from the next block on.
void bare_express(host* self, cq_expression expression);

// A new one that rolls, with a cue from half a second on.
host* bare_cued(cq_ticks yields_from, const char* text);

// Runs until four seconds, checks the output as notes_assert_output does, and frees the host.
void bare_finish(host* h, const char* expected);

#endif
