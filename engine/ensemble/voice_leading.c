#include "ensemble/voice_leading.h"

#include "music/sonority.h"

#include <stdlib.h>

static const float forbidden = 30.0F;
static const float out_of_key = 4.5F;
static const float out_of_chord = 2.0F;
static const float out_of_cadence = 8.0F;
static const float clash_on_beat = 3.0F;
static const float clash_between = 0.4F;
static const float later_clash = 0.7F;    // The share of those, for a given note that starts later
static const float standing_still = 0.6F; // Twice this in the bass. The network is fond of it
static const float fourth_over_bass = 1.3F;
static const float doubling = 0.8F; // For each part that has the pitch class already
static const float unison = 1.5F;
static const float crossing = 3.0F;
static const float consecutives = 7.0F;
static const float leap = 0.25F;     // For each semitone beyond a fourth, or an octave in the bass
static const float crowding = 0.5F;  // For each semitone that the parts above would lack
static const float straying = 0.01F; // Only settles which part takes a pitch

// The writer as it will be once the given notes at this time have been struck.
typedef struct {
  cq_part_writer writer;
  int32_t at;
  int32_t beat;
  float classes[12]; // The cost of each pitch class, whichever part plays it
} moment;

static bool sounds(const moment* now, size_t part)
{
  return now->writer.states[part].until > now->at && now->writer.states[part].pitch;
}

static void cost_against(moment* now, int other, int32_t at, float weight)
{
  const float clash =
      weight * ((at - now->writer.bar.line) % now->beat ? clash_between : clash_on_beat);
  for (int interval = 0; interval < 12; ++interval) {
    // A minor second or major seventh bites hardest.
    const float bite = interval == 1 || interval == 11 ? 1.5F : (float)cq_is_clash(interval);
    now->classes[(other + interval) % 12] += clash * bite;
  }
}

// The chord that the cadence wants of a note: the tonic, and the dominant just before it if the top
// part agrees. Its quality is CQ_NO_CHORD elsewhere.
static cq_chord cadence_chord(const moment* now, int32_t until)
{
  const cq_part_writer* writer = &now->writer;
  const cq_arrangement* wanted = writer->transcript->wanted;
  const cq_chord dominant = cq_chord_of(wanted->key.tonic + 7, CQ_CHORD_MAJ);
  const int top = writer->states[writer->transcript->parts.count - 1].pitch;
  if (!writer->on_tonic || until < writer->cadence || now->at < writer->cadence - 2 * now->beat) {
    return (cq_chord){0};
  }
  if (now->at >= writer->cadence) {
    return cq_tonic_chord(wanted->key);
  }
  return !wanted->leads || cq_chord_holds(dominant, top) ? dominant : (cq_chord){0};
}

static void cost_classes(moment* now, unsigned cadence)
{
  const cq_transcript* transcript = now->writer.transcript;
  const cq_arrangement* wanted = transcript->wanted;
  for (int pitch = 0; pitch < 12; ++pitch) {
    now->classes[pitch] +=
        (cq_has_class(wanted->allowed, pitch) ? 0.0F : forbidden) +
        (cq_has_class(wanted->key.scale | cadence, pitch) ? 0.0F : out_of_key) +
        (!wanted->chord || cq_has_class(wanted->chord, pitch) ? 0.0F : out_of_chord) +
        (!cadence || cq_has_class(cadence, pitch) ? 0.0F : out_of_cadence);
  }
  for (size_t part = 0; part < transcript->parts.count; ++part) {
    if (sounds(now, part)) {
      cost_against(now, now->writer.states[part].pitch, now->at, 1.0F);
      now->classes[now->writer.states[part].pitch % 12] += doubling;
    }
  }
}

static float cost_in_part(const moment* now, size_t part, int pitch)
{
  const int last = now->writer.states[part].pitch;
  const int reach = part ? 5 : 12;
  float cost = last ? leap * (float)CQ_MAX(abs(pitch - last) - reach, 0) : 0.0F;
  cost += pitch != last ? 0.0F : part ? standing_still : 2.0F * standing_still;
  int between = 0;
  for (size_t other = 0; other < now->writer.transcript->parts.count; ++other) {
    const cq_part_state* state = &now->writer.states[other];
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

cq_pitch_costs cq_cost_pitches(const cq_part_writer* writer, unsigned free, int32_t at,
                               int32_t until)
{
  const cq_transcript* transcript = writer->transcript;
  const cq_part_state* states = writer->states;
  const int32_t beat = cq_metre_beat(transcript->wanted->line.notes->note.metre) / transcript->step;
  moment now = {*writer, at, .beat = CQ_MAX(beat, 1)};
  for (const cq_part_note* note = writer->given;
       note < transcript->notes + transcript->count && note->at < until; ++note) {
    if (note->pitch != CQ_ANY_PITCH && note->at <= at) {
      now.writer.states[note->part] =
          (cq_part_state){at, at + note->length, note->pitch, states[note->part].pitch};
    } else if (note->pitch != CQ_ANY_PITCH) {
      cost_against(&now, note->pitch, note->at, later_clash);
    }
  }
  const cq_chord cadence = cadence_chord(&now, until);
  cost_classes(&now, cq_chord_classes(cadence));

  // The dominant may be inverted, at a price. The last chord stands on its root.
  const float inverted = at < writer->cadence ? out_of_cadence / 2 : 2 * out_of_cadence;
  cq_pitch_costs costs = {0};
  float ranks[CQ_NET_PITCHES];
  for (size_t i = 0; i < CQ_NET_PITCHES; ++i) {
    ranks[i] = costs.costs[i] = -CQ_NET_MASKED;
  }
  float skipped = 0.0F;
  for (size_t part = 0; part < transcript->parts.count; ++part) {
    const cq_ensemble_part* own = &transcript->parts.of[part];
    for (int pitch = own->lowest; free >> part & 1U && pitch <= own->highest; ++pitch) {
      const bool off_root = !part && cq_is_chord(cadence) && pitch % 12 != cadence.root;
      const float cost = now.classes[pitch % 12] + cost_in_part(&now, part, pitch) + skipped +
                         (off_root ? inverted : 0.0F);
      const int near = states[part].pitch ? states[part].pitch : own->centre;
      const float rank = cost + straying * (float)abs(pitch - near);
      if (rank < ranks[pitch - CQ_NET_LOWEST]) {
        ranks[pitch - CQ_NET_LOWEST] = rank;
        costs.costs[pitch - CQ_NET_LOWEST] = cost;
        costs.parts[pitch - CQ_NET_LOWEST] = (uint8_t)part;
      }
    }
    // A chord runs upwards, so the free parts below this note stay silent.
    const float missed = at < writer->cadence ? 2.0F * cq_silence_cost(own) : forbidden;
    skipped += free >> part & 1U ? missed : 0.0F;
  }
  return costs;
}
