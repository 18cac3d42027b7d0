// What the engine and the audio thread must agree on: which notes of a cue sound, and where.
//
// The engine is never told what has sounded, or its choices would depend on the worker's timing.
// Instead each side keeps a cq_cue_rules, tells it the same events, and so comes to the same
// conclusions. All of this is quick and allocates nothing. The rules are:
//
//  1. A cue counts from CQ_LEAD_SECONDS after it was made, or from its arrival if that is later.
//     Notes due before then are left out.
//  2. From then on it replaces the notes of earlier cues that are written at or after its `start`.
//     If one of those has been struck early, that beat stays as it was. The band's cues replace
//     only each other.
//  3. It is void, and its notes end, after CQ_EVENT_SILENCE, CQ_EVENT_RESTORED, a stop, a locate,
//     `enabled` or `generate` going off, a change of `mode`, or CQ_COMMAND_INTERRUPT.
//  4. Likewise after a key goes down at or after its `yields_from`.
//  5. It is void if `generate` is still off at `start`, give or take CQ_ON_TIME_SECONDS.
//  6. Unless it never yields, a note that is due while a key is down waits for CQ_LEGATO_SECONDS,
//     and is then left out.
//  7. A loop or a change of `channel` ends the notes that sound, and the cue goes on. A note that
//     has been struck lasts CQ_SHORTEST_NOTE_SECONDS, unless the host wants silence.
//  8. A cue that awaits a roll is in the song's ticks, and replaces only another such. It plays if
//     it counts and is not void when the transport next moves, and that move is the one it awaits,
//     from within the beat before `start`. Any other cue shows that the music has gone on, and
//     voids one that awaits a resumption.

#ifndef CQ_CUES_H
#define CQ_CUES_H

#include "consequent/band.h"
#include "consequent/counterpoint.h"
#include "consequent/event.h"

// 1. The rules

// All that the rules depend on. Only cq_cue_rules_hear changes it.
typedef struct {
  float controls[CQ_CONTROL_COUNT];
  bool down[CQ_CHANNELS][CQ_PITCHES]; // Keys that are struck while `enabled` is off do not count
  unsigned held;                      // How many are down
  cq_moment pressed;                  // When the last went down
  bool rolling;
  double voided_seconds;   // The last event that made every cue void
  double generate_seconds; // When `generate` last came on
  cq_chord chord;          // The one that steers, or none
  double chord_seconds;
} cq_cue_rules;

void cq_cue_rules_init(cq_cue_rules* rules);

// What an event does to the cues so far.
typedef enum {
  CQ_CUES_GO_ON,
  CQ_CUES_MAY_YIELD, // A key has gone down: ask cq_cue_has_yielded
  CQ_CUES_END_NOTES, // The notes that sound end, and the cues go on
  CQ_CUES_VOID,
  CQ_CUES_SILENCED, // Void by the host's wish, so that even the newest notes end at once
} cq_cue_effect;

cq_cue_effect cq_cue_rules_hear(cq_cue_rules* rules, const cq_event* event);

// When a cue comes into force.
static inline double cq_cue_counts_from(double made_seconds)
{
  return made_seconds + CQ_LEAD_SECONDS;
}

static inline bool cq_cue_has_yielded(const cq_cue_rules* rules, cq_ticks yields_from)
{
  return rules->pressed.ticks >= yields_from;
}

// Whether something that a cue did not know of has made it void.
bool cq_cue_is_void(const cq_cue_rules* rules, const cq_cue* cue);

// For a cue that awaits a roll: whether this move of the transport is it. Ask before hearing it.
bool cq_cue_is_rolled(const cq_cue_rules* rules, const cq_cue* cue, const cq_transport* transport);

typedef enum {
  CQ_NOTE_PLAYS,
  CQ_NOTE_WAITS_FOR_GENERATE, // Until CQ_ON_TIME_SECONDS after the cue's start
  CQ_NOTE_WAITS_FOR_KEYS,     // Until CQ_LEGATO_SECONDS after it is due
  CQ_NOTE_IS_LEFT_OUT,
} cq_note_verdict;

// What becomes of a note that is due now, given its cue's start and `yields_from`.
cq_note_verdict cq_cue_judge_note(const cq_cue_rules* rules, double start_seconds,
                                  cq_ticks yields_from);

// A chord that is struck on the beat comes too late for the engine. So the audio thread moves notes
// that sound together to it, within the range and scale of the controls. With `new_bass`, a bass
// among them takes the chord's own bass.
void cq_move_to_chord(cq_cue_note* const* notes, size_t count, cq_chord chord, bool new_bass,
                      const float controls[CQ_CONTROL_COUNT]);

enum {
  CQ_MOST_MOVED_NOTES = 8
};

// 2. What the controls mean

// The key that `key` and `scale` fix, or one with no scale.
cq_key cq_controls_key(const float controls[CQ_CONTROL_COUNT]);

cq_voicing_limits cq_controls_limits(const float controls[CQ_CONTROL_COUNT]);

// Whether the player is to be accompanied now.
bool cq_controls_accompany(const float controls[CQ_CONTROL_COUNT]);

// Whether that is by Keys, Bass or Band, which keep time by themselves.
bool cq_controls_have_band(const float controls[CQ_CONTROL_COUNT]);

// The channel of one of our notes, given the input's. Part 0 is a tune of our own, and those from
// 1 are the voices that accompany a tune, or else each is a cq_band_part.
uint8_t cq_controls_channel(const float controls[CQ_CONTROL_COUNT], uint8_t input, unsigned part);

// An accompanying voice is softer than its tune, and the more so if there are three.
uint8_t cq_accompanying_velocity(cq_accompaniment kind, uint8_t tune);

#endif
