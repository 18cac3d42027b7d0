#include "ensemble/voice_leading.h"

#include "consequent/base.h"
#include "consequent/music.h"
#include "music/sonority.h"

#include <stdlib.h>

static const float forbidden = 30.0F;
static const float out_of_key = 2.5F;
static const float out_of_chord = 2.0F;
static const float out_of_cadence = 8.0F;
static const float clash_on_beat = 1.5F;
static const float clash_between = 0.2F;
static const float standing_still = 0.6F; // Twice this in the bass. The network is fond of it
static const float fourth_over_bass = 0.7F;
static const float doubling = 0.5F; // For each part that has the pitch class already
static const float unison = 1.5F;
static const float crossing = 3.0F;
static const float consecutives = 4.0F;
static const float leap = 0.25F;     // For each semitone beyond a fourth, or an octave in the bass
static const float crowding = 0.5F;  // For each semitone that the parts above would lack
static const float straying = 0.01F; // Only settles which part takes a pitch

// The other parts, with the lead as it will be once it has struck its note.
typedef struct {
  const cq_bar_task* task;
  cq_seat_state states[CQ_MOST_SEATS];
  int32_t at;
  float classes[12];
} scene;

static bool sounds(const scene* now, size_t part)
{
  return now->states[part].until > now->at && now->states[part].pitch;
}

static void cost_against(scene* now, int other, int32_t at, float weight)
{
  const float clash = weight * (at % now->task->beat ? clash_between : clash_on_beat);
  for (int interval = 0; interval < 12; ++interval) {
    // A minor second or major seventh bites hardest.
    const float bite = interval == 1 || interval == 11 ? 1.5F : (float)cq_is_clash(interval);
    now->classes[(other + interval) % 12] += clash * bite;
  }
}

static unsigned triad(int root, bool minor)
{
  return cq_classes_moved(minor ? 0x89U : 0x91U, (unsigned)cq_pitch_class(root));
}

// The root that the cadence wants of a note, or -1: the tonic, and the dominant just before it if
// the top part agrees.
static int cadence_root(const scene* now, int32_t until)
{
  const cq_bar_task* task = now->task;
  const size_t top = task->parts->count - 1;
  if (task->tonic < 0 || now->at >= task->cadence) {
    return task->tonic;
  }
  const bool agrees =
      !task->led || cq_has_class(triad(task->tonic + 7, false), now->states[top].pitch);
  return until >= task->cadence && now->at >= task->cadence - 2 * task->beat && agrees
             ? task->tonic + 7
             : -1;
}

static void cost_classes(scene* now, int root)
{
  const cq_bar_task* task = now->task;
  const unsigned wanted = root < 0 ? 0U : triad(root, task->minor && root == task->tonic);
  for (int pitch = 0; pitch < 12; ++pitch) {
    now->classes[pitch] +=
        (cq_has_class(task->allowed, pitch) ? 0.0F : forbidden) +
        (cq_has_class(task->scale | wanted, pitch) ? 0.0F : out_of_key) +
        (!task->chord || cq_has_class(task->chord, pitch) ? 0.0F : out_of_chord) +
        (!wanted || cq_has_class(wanted, pitch) ? 0.0F : out_of_cadence);
  }
  for (size_t part = 0; part < task->parts->count; ++part) {
    if (sounds(now, part)) {
      cost_against(now, now->states[part].pitch, now->at, 1.0F);
      now->classes[now->states[part].pitch % 12] += doubling;
    }
  }
}

static float cost_in_part(const scene* now, size_t part, int pitch)
{
  const int last = now->states[part].pitch;
  const int reach = part ? 5 : 12;
  float cost = last ? leap * (float)CQ_MAX(abs(pitch - last) - reach, 0) : 0.0F;
  cost += pitch != last ? 0.0F : part ? standing_still : 2.0F * standing_still;
  int between = 0;
  for (size_t other = 0; other < now->task->parts->count; ++other) {
    const cq_seat_state* state = &now->states[other];
    if (other == part || !sounds(now, other)) {
      between += other > part;
      continue;
    }
    const int above = other > part ? state->pitch - pitch : pitch - state->pitch;
    cost += above < 0 ? crossing : above ? 0.0F : unison;
    cost += other > part && between ? crowding * (float)CQ_CLAMP(4 * between + 3 - above, 0, 8) : 0;
    if (state->since == now->at && last && state->before &&
        cq_are_consecutive(last, state->before, pitch, state->pitch)) {
      cost += consecutives;
    }
    cost += (!other || !part) && above % 12 == 5 ? fourth_over_bass : 0.0F;
  }
  return cost;
}

void cq_cost_pitches(const cq_bar_task* task, const cq_seat_state* states, size_t next,
                     unsigned free, int32_t at, int32_t until, cq_pitch_costs* costs)
{
  scene now = {.task = task, .at = at};
  for (size_t part = 0; part < task->parts->count; ++part) {
    now.states[part] = states[part];
  }
  for (size_t i = next; i < task->given_count && task->given[i].at < until; ++i) {
    const cq_bar_note* note = &task->given[i];
    if (note->pitch != CQ_ANY_PITCH && note->at <= at) {
      now.states[note->part] =
          (cq_seat_state){at, at + note->length, note->pitch, states[note->part].pitch};
    } else if (note->pitch != CQ_ANY_PITCH) {
      cost_against(&now, note->pitch, note->at, 0.7F);
    }
  }
  const int root = cadence_root(&now, until);
  cost_classes(&now, root);

  // The dominant may be inverted, at a price. The last chord stands on its root.
  const float inverted = at < task->cadence ? out_of_cadence / 2 : 2 * out_of_cadence;
  float ranks[CQ_NET_PITCHES];
  for (size_t i = 0; i < CQ_NET_PITCHES; ++i) {
    ranks[i] = costs->costs[i] = -CQ_NET_MASKED;
  }
  float skipped = 0.0F;
  for (size_t part = 0; part < task->parts->count; ++part) {
    const cq_seat* seat = &task->parts->of[part];
    for (int pitch = seat->lowest; free >> part & 1U && pitch <= seat->highest; ++pitch) {
      const bool off_root = !part && root >= 0 && cq_pitch_class(pitch - root);
      const float cost = now.classes[pitch % 12] + cost_in_part(&now, part, pitch) + skipped +
                         (off_root ? inverted : 0.0F);
      const int near = states[part].pitch ? states[part].pitch : seat->centre;
      const float rank = cost + straying * (float)abs(pitch - near);
      if (rank < ranks[pitch - CQ_NET_LOWEST]) {
        ranks[pitch - CQ_NET_LOWEST] = rank;
        costs->costs[pitch - CQ_NET_LOWEST] = cost;
        costs->parts[pitch - CQ_NET_LOWEST] = (uint8_t)part;
      }
    }
    // A chord runs upwards, so the free parts below this note stay silent.
    const float missed = at < task->cadence ? 2.0F * cq_silence_cost(seat) : forbidden;
    skipped += free >> part & 1U ? missed : 0.0F;
  }
}
