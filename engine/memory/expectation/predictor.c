// The predictor does without the listener, which looks ahead. Where several lines sound, it weighs
// which of them will move, and gives each note to the line that expected it most.

#include "consequent/memory.h"

#include "consequent/base.h"
#include "memory/expectation/expectation.h"
#include "memory/expectation/scene.h"
#include "memory/model.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_LINES = 8,
  TEXTURE = MOST_LINES, // A forecast that knows no lines, for notes that belong to none
  LEGATO = CQ_QUARTER / 8,
  FORGOTTEN = 16 * CQ_QUARTER, // A line silent for this long is gone, unless it is the only one
  RANKS = 4,
  TEXTURE_NOTES = 512,
};

// What a line is doing at an onset.
typedef enum {
  ENDING,
  RESTING,
  HOLDING,
  STRUCK,
  DRUMMING,
  NO_LINE,
  STATES
} state;

// That such a line has the next note, until the piece shows otherwise.
static const float first_odds[STATES] = {1, .3F, .02F, 0, 1, .3F};

typedef struct {
  cq_history line;
  int32_t length; // Of its last note
} part;

// How often lines in some situation took the next note, and how often they might have.
typedef struct {
  float taken;
  float offered;
} record;

typedef struct {
  float pitches[CQ_PITCHES];
  float weight; // 0 for a line that is out of the running
  state state;
  record* record;
} candidate;

struct cq_predictor {
  cq_expecting layers;
  cq_expectation* recent;
  cq_scene scene;
  cq_situation place;
  part parts[MOST_LINES];
  int part_count;
  candidate candidates[MOST_LINES + 1];
  record records[2][STATES][RANKS]; // Within a chord or not; by rank from the bottom among its like
  cq_ticks last_onset;
  size_t notes;
  size_t chords;                  // Notes that were struck with the one before
  size_t fell;                    // Those of them that were lower
  uint8_t pitches[TEXTURE_NOTES]; // A ring of the last notes, in any line
  bool in_chord[TEXTURE_NOTES];   // Struck with the note before
};

cq_predictor* cq_predictor_new(cq_layers layers)
{
  cq_predictor* predictor = calloc(1, sizeof *predictor);
  if (!predictor || !(predictor->recent = cq_expectation_new())) {
    free(predictor);
    return NULL;
  }
  predictor->layers = cq_expecting_of(layers);
  predictor->layers.recent = predictor->recent;
  cq_predictor_restart(predictor);
  return predictor;
}

void cq_predictor_free(cq_predictor* predictor)
{
  if (predictor) {
    cq_expectation_free(predictor->recent);
    free(predictor);
  }
}

void cq_predictor_restart(cq_predictor* predictor)
{
  cq_expectation_clear(predictor->recent);
  cq_scene_start(&predictor->scene);
  memset(predictor->records, 0, sizeof predictor->records);
  cq_history_start(&predictor->parts[0].line, false);
  predictor->part_count = 1;
  predictor->notes = 0;
  predictor->chords = predictor->fell = 0;
}

static state state_of(const part* voice, cq_ticks onset)
{
  const cq_ticks since = onset - voice->line.last.onset;
  const cq_ticks length = voice->length;
  if (!voice->line.notes) {
    return ENDING;
  }
  if (voice->line.drums) {
    return DRUMMING;
  }
  if (!since) {
    return STRUCK;
  }
  if (length > since + CQ_MAX(LEGATO, since / 3)) {
    return HOLDING;
  }
  return 2 * length >= since ? ENDING : RESTING;
}

// What followed the same few pitches earlier in the piece, whatever lines they lay in.
static void expect_texture(const cq_predictor* predictor, bool in_chord, float* pitches)
{
  const uint8_t* ring = predictor->pitches;
  const size_t notes = predictor->notes;
  const int last = ring[(notes - 1) % TEXTURE_NOTES];
  for (int pitch = 0; pitch < CQ_PITCHES; pitch++) {
    const float distance = (float)(pitch - last) / 8;
    const float fit = predictor->place.tonality.fit[pitch % 12] + .02F;
    pitches[pitch] = 4 * fit / (1 + distance * distance);
  }
  for (size_t back = 1; back <= CQ_MIN(notes, TEXTURE_NOTES - 8); back++) {
    const size_t at = notes - back;
    float vote =
        (predictor->in_chord[at % TEXTURE_NOTES] == in_chord ? 4.F : 1.F) / (float)(back + 30);
    for (size_t n = 1; n <= CQ_MIN(at, 6U); n++) {
      if (ring[(at - n) % TEXTURE_NOTES] != ring[(notes - n) % TEXTURE_NOTES]) {
        break;
      }
      vote *= n == 1 ? 25 : 5;
    }
    pitches[ring[at % TEXTURE_NOTES]] += vote;
  }
}

static void normalise(float* pitches)
{
  float sum = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; pitch++) {
    sum += pitches[pitch];
  }
  for (int pitch = 0; pitch < CQ_PITCHES; pitch++) {
    pitches[pitch] /= sum;
  }
}

static void weigh(cq_predictor* predictor, candidate* one, bool in_chord, int rank)
{
  one->record = &predictor->records[in_chord][one->state][CQ_MIN(rank, RANKS - 1)];
  one->weight = (one->record->taken + 2 * first_odds[one->state]) / (one->record->offered + 2);
}

// Weighs each line's chance of having the next note, and asks it for the pitch.
static void consult_lines(cq_predictor* predictor, bool in_chord)
{
  const cq_ticks onset = predictor->place.onset;
  candidate* candidates = predictor->candidates;
  const part* parts = predictor->parts;
  for (int n = 0; n < predictor->part_count; n++) {
    candidates[n].state = state_of(&parts[n], onset);
  }
  for (int n = 0; n < predictor->part_count; n++) {
    const cq_history* line = &parts[n].line;
    const bool gone =
        line->notes ? predictor->last_onset - line->last.onset > FORGOTTEN : predictor->notes > 0;
    int rank = 0;
    for (int other = 0; other < predictor->part_count; other++) {
      rank += candidates[other].state == candidates[n].state &&
              parts[other].line.pitch[0] < line->pitch[0];
    }
    if (!gone && candidates[n].state != STRUCK) {
      weigh(predictor, &candidates[n], in_chord, rank);
      cq_expect_pitch(&predictor->layers, line, &predictor->place, candidates[n].pitches);
    }
  }
}

void cq_predictor_expect(cq_predictor* predictor, cq_ticks onset, int32_t in_bar, cq_metre metre,
                         float probabilities[CQ_PITCHES])
{
  onset = predictor->notes ? CQ_MAX(onset, predictor->last_onset) : onset;
  const bool in_chord = predictor->notes && onset == predictor->last_onset;
  const cq_note unheard = {.onset = onset, .in_bar = in_bar, .metre = metre};
  predictor->place = cq_scene_place(&predictor->scene, &unheard);
  for (int n = 0; n <= TEXTURE; n++) {
    predictor->candidates[n].weight = 0;
  }
  consult_lines(predictor, in_chord);
  const state only = predictor->candidates[0].state;
  if (predictor->part_count > 1 || only == HOLDING || only == STRUCK) {
    candidate* texture = &predictor->candidates[TEXTURE];
    texture->state = NO_LINE;
    weigh(predictor, texture, in_chord, 0);
    expect_texture(predictor, in_chord, texture->pitches);
    normalise(texture->pitches);
  }

  // A chord's notes come from the bottom up, unless they were only nearly together.
  const int last = in_chord ? predictor->pitches[(predictor->notes - 1) % TEXTURE_NOTES] : -1;
  memset(probabilities, 0, CQ_PITCHES * sizeof(float));
  for (int n = 0; n <= TEXTURE; n++) {
    const candidate* one = &predictor->candidates[n];
    for (int pitch = 0; one->weight > 0 && pitch < CQ_PITCHES; pitch++) {
      probabilities[pitch] += one->weight * one->pitches[pitch];
    }
  }
  const float below = ((float)predictor->fell + .02F) / (float)(predictor->chords + 2);
  for (int pitch = 0; pitch <= last; pitch++) {
    probabilities[pitch] *= pitch < last ? below : .1F;
  }
  normalise(probabilities);
}

// Shares the credit for a pitch among the candidates.
static void credit(cq_predictor* predictor, int pitch)
{
  float weights = 0;
  float likelihood = 0;
  for (int n = 0; n <= TEXTURE; n++) {
    const candidate* one = &predictor->candidates[n];
    weights += one->weight;
    likelihood += one->weight * one->pitches[pitch];
  }
  for (int n = 0; n <= TEXTURE; n++) {
    const candidate* one = &predictor->candidates[n];
    if (one->weight > 0) {
      one->record->taken += one->weight * one->pitches[pitch] / likelihood;
      one->record->offered += 1 / weights;
    }
  }
}

// The line that a note goes on with: the free one that expected it most, or else a new one.
static int choose_line(cq_predictor* predictor, const cq_note* note)
{
  const bool drum = cq_note_is_drum(note);
  int best = -1;
  int stalest = 0;
  float best_fit = 0;
  for (int n = 0; n < predictor->part_count; n++) {
    const candidate* one = &predictor->candidates[n];
    const cq_history* line = &predictor->parts[n].line;
    const bool near = predictor->part_count == 1 || abs(note->pitch - line->pitch[0]) <= 12;
    const bool fits = drum ? line->drums : one->state <= RESTING && near;
    const float readiness = one->state == RESTING ? first_odds[RESTING] : 1;
    const float fit = fits && one->weight > 0 ? readiness * one->pitches[note->pitch] : 0;
    best = fit > best_fit ? n : best;
    best_fit = CQ_MAX(best_fit, fit);
    stalest = line->last.onset < predictor->parts[stalest].line.last.onset ? n : stalest;
  }
  if (best < 0) {
    best = predictor->part_count < MOST_LINES ? predictor->part_count++ : stalest;
    cq_history_start(&predictor->parts[best].line, drum);
  }
  return best;
}

cq_status cq_predictor_hear(cq_predictor* predictor, const cq_note* note)
{
  credit(predictor, note->pitch);
  const int chosen = choose_line(predictor, note);
  part* voice = &predictor->parts[chosen];
  cq_heard heard = {.note = *note, .voice = (uint8_t)chosen, .voice_start = !voice->line.notes};
  heard.note.onset = predictor->place.onset;
  cq_history_push(&voice->line, &predictor->place, note->pitch);
  voice->length = heard.note.length;
  cq_scene_hear(&predictor->scene, &heard);

  const bool in_chord = predictor->notes && heard.note.onset == predictor->last_onset;
  predictor->chords += in_chord;
  predictor->fell +=
      in_chord && note->pitch < predictor->pitches[(predictor->notes - 1) % TEXTURE_NOTES];
  predictor->in_chord[predictor->notes % TEXTURE_NOTES] = in_chord;
  predictor->pitches[predictor->notes++ % TEXTURE_NOTES] = note->pitch;
  predictor->last_onset = heard.note.onset;
  return cq_expectation_learn_voice(predictor->recent, &heard);
}
