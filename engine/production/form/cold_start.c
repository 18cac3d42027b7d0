#include "production/form/cold_start.h"

#include "consequent/base.h"
#include "memory/habits/habits.h"
#include "production/chords.h"

enum {
  USUAL_PITCH = 69,
  USUAL_VELOCITY = 80,
  BASS_DRUM = 36,
};

static size_t commonest(const uint32_t* counts, size_t count)
{
  size_t best = 0;
  for (size_t i = 1; i < count; ++i) {
    best = counts[i] > counts[best] ? i : best;
  }
  return best;
}

static cq_key home_key(const cq_home* home)
{
  size_t tonic = 0;
  size_t mode = 0;
  for (size_t i = 0; i < CQ_COUNT(home->keys); ++i) {
    const size_t best = commonest(home->keys[i], CQ_COUNT(home->keys[i]));
    if (home->keys[i][best] > home->keys[tonic][mode]) {
      tonic = i;
      mode = best;
    }
  }
  return cq_key_of_mode((uint8_t)tonic, (cq_church_mode)mode);
}

// Two thirds of the way up, since the tops of an accompaniment are counted too.
static uint8_t home_pitch(const cq_home* home)
{
  uint64_t total = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    total += home->tops[pitch];
  }
  uint8_t pitch = 0;
  for (uint64_t seen = home->tops[0]; 3 * seen < 2 * total; seen += home->tops[pitch]) {
    ++pitch;
  }
  return pitch;
}

// General MIDI's hi-hats and cymbals.
static bool is_cymbal(size_t pitch)
{
  return pitch == 42 || pitch == 44 || pitch == 46 || pitch == 49 || (pitch >= 51 && pitch <= 59);
}

// The mean of many grooves is none, so this keeps their skeleton: the commonest cymbal in eighths,
// and under it the commonest drum wherever that is struck often.
static size_t imagine_groove(const cq_home* home, cq_heard like, int32_t bar, cq_heard* notes)
{
  uint32_t cymbals[CQ_PITCHES] = {0};
  uint32_t drums[CQ_GROOVE_STEPS][CQ_PITCHES] = {{0}};
  for (size_t step = 0; step < CQ_GROOVE_STEPS; ++step) {
    for (size_t pitch = 0; pitch < CQ_PITCHES; ++pitch) {
      *(is_cymbal(pitch) ? &cymbals[pitch] : &drums[step][pitch]) += home->hits[step][pitch];
    }
  }
  const size_t cymbal = commonest(cymbals, CQ_PITCHES);
  const uint32_t most = drums[0][commonest(drums[0], CQ_PITCHES)];
  size_t count = 0;
  cq_note_set_gm_channel(&like.note, CQ_DRUM_CHANNEL);
  like.note.length = CQ_QUARTER / 8;
  for (int32_t at = 0; at < bar && count + 2 <= CQ_MOST_STAND_INS; at += CQ_QUARTER / 2) {
    const uint32_t* hits = drums[at / (CQ_QUARTER / 4) % CQ_GROOVE_STEPS];
    const size_t drum = commonest(hits, CQ_PITCHES);
    const bool struck[] = {hits[drum] > most / (at % CQ_QUARTER ? 2 : 6), cymbals[cymbal] > 0};
    for (size_t i = 0; i < 2; ++i) {
      if (struck[i] || (i && !count)) {
        notes[count] = like;
        notes[count].note.onset += at;
        notes[count].note.in_bar = at;
        notes[count++].note.pitch = (uint8_t)(!i ? drum : struck[i] ? cymbal : BASS_DRUM);
      }
    }
  }
  return count;
}

// The key that holds most of a chord and has most of it in its triad.
static cq_key chord_key(uint16_t chord)
{
  cq_key best = {0};
  int best_merit = -1;
  for (uint8_t tonic = 0; tonic < 24; ++tonic) {
    const cq_key key = cq_key_numbered(tonic);
    int merit = 0;
    for (int pitch = 0; pitch < 12; ++pitch) {
      if (chord >> (unsigned)pitch & 1U && cq_key_holds(key, pitch)) {
        merit += 4 + (cq_triad_member(CQ_TONIC, cq_key_step(key, pitch)) >= 0);
      }
    }
    best = merit > best_merit ? key : best;
    best_merit = CQ_MAX(merit, best_merit);
  }
  return best;
}

// A bar of the tonic chord under `top`, in the layer's texture: a bass, chords, or a broken chord.
static size_t imagine_harmony(const cq_home* home, cq_heard top, cq_heard* notes)
{
  const uint64_t pitched = home->notes - home->drums;
  // Rounded up, mostly, since passing notes are struck alone.
  const int voices = (int)CQ_MIN(
      (3 * pitched + 2 * (uint64_t)home->onsets) / (3 * (uint64_t)CQ_MAX(home->onsets, 1)), 4);
  const bool broken = 4 * (uint64_t)home->overlaps > home->onsets && voices < 3;
  const int32_t beat = cq_metre_beat(top.note.metre);
  const int32_t part = beat / (cq_metre_is_compound(top.note.metre) ? 3 : 2);
  const int bass = (cq_key_step(top.key, top.note.pitch) - 8) / 7 * 7;
  const int strokes =
      broken ? CQ_MIN(cq_metre_bar(top.note.metre) / part, CQ_MOST_STAND_INS - 1) : voices - 1;
  const int tune = cq_key_step(top.key, top.note.pitch);
  size_t count = 0;
  notes[count++] = top;
  for (int i = 0; i < strokes && bass >= 14; ++i) {
    cq_heard* under = &notes[count++];
    const int step = broken ? bass + (int[]){0, 4, 2, 4}[i % 4]
                     : i    ? tune - 2 * (strokes - i)
                            : bass;
    *under = top;
    under->voice = (uint8_t)(1 + (broken ? 0 : i));
    under->note.pitch = (uint8_t)cq_key_pitch(top.key, step);
    under->note.in_bar = broken ? i * part : 0;
    under->note.onset += under->note.in_bar;
    under->note.length = broken ? part : beat;
  }
  return count;
}

size_t cq_cold_start(const cq_request* request, cq_heard notes[CQ_MOST_STAND_INS])
{
  const cq_layers layers = request->layers;
  const cq_home* style = layers.style ? cq_habits_home(layers.style->habits) : NULL;
  const cq_home* memory = layers.memory ? cq_habits_home(layers.memory->habits) : NULL;
  const bool remembers = memory && memory->notes;
  const cq_home* home =
      style && style->notes && (!remembers || layers.blend >= 0.5F) ? style : memory;
  const int32_t bar = cq_metre_bar(request->metre);
  const uint16_t chord = request->steering.chord;
  notes[0] = (cq_heard){.note = {.onset = request->start - request->in_bar - bar,
                                 .length = bar,
                                 .tempo = request->tempo,
                                 .metre = request->metre,
                                 .pitch = USUAL_PITCH,
                                 .velocity = USUAL_VELOCITY},
                        .key = chord_key(chord)};
  if (!home || !home->notes) {
    return chord != 0;
  }
  notes[0].note.velocity = (uint8_t)CQ_MAX(home->velocity_sum / home->notes, 1);
  if (home->drums > home->notes / 2) {
    return chord ? 1 : imagine_groove(home, notes[0], bar, notes);
  }
  // A factory style's channels are those of its scores, and mean nothing on this stage.
  const cq_home* stage = home == style && layers.style->factory ? memory : home;
  notes[0].note.channel = (uint8_t)(stage ? commonest(stage->channels, CQ_CHANNELS) : 0);
  notes[0].note.pitch = home_pitch(home);
  if (chord) {
    return 1;
  }
  notes[0].key = request->steering.key.scale ? request->steering.key : home_key(home);
  return imagine_harmony(home, notes[0], notes);
}
