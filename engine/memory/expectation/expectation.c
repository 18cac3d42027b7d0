#include "memory/expectation/expectation.h"

#include "memory/expectation/forecast.h"
#include "memory/expectation/principles.h"
#include "memory/expectation/scene.h"
#include "memory/expectation/viewpoints.h"

#include <math.h>
#include <stdlib.h>

enum {
  // The weights do not adapt before this many notes. Fewer would not improve them, and a short-term
  // layer, which is often emptied, is spared the work.
  FIRST_ADAPTED = 600,
  // They adapt to every note up to this many, then to one in two, to one in three, and so on.
  THINNING = 24000,
  SETTLING = 4000,       // After this many notes, the rate falls with their square root
  HALF_TRUSTED = 200,    // A memory of this many notes gets half its share of a blend
  TUNE = CQ_MOST_VOICES, // The number of an extra voice, which holds the tune
};

static const float first_rate = .009F;

typedef struct {
  cq_history line;
  bool under_way; // The voice's next note goes on with that line
  uint8_t pitch;  // Its last, learnt or not
  float leaps;    // The share of its latest moves that were leaps
} voice;

struct cq_expectation {
  cq_contexts counts;
  cq_forecast_weights* weights; // NULL while they are the starting ones
  uint64_t notes;
  uint16_t piece;
  cq_scene scene;
  voice* voices[TUNE + 1]; // Made when first needed
};

cq_expectation* cq_expectation_new(void)
{
  cq_expectation* expectation = calloc(1, sizeof *expectation);
  if (expectation) {
    cq_scene_start(&expectation->scene);
  }
  return expectation;
}

void cq_expectation_free(cq_expectation* expectation)
{
  if (expectation) {
    for (int v = 0; v <= TUNE; v++) {
      free(expectation->voices[v]);
    }
    cq_contexts_free(&expectation->counts);
    free(expectation->weights);
    free(expectation);
  }
}

void cq_expectation_end_piece(cq_expectation* expectation)
{
  for (int v = 0; v <= TUNE; v++) {
    if (expectation->voices[v]) {
      *expectation->voices[v] = (voice){0};
    }
  }
  cq_scene_start(&expectation->scene);
  expectation->piece++;
}

void cq_expectation_clear(cq_expectation* expectation)
{
  cq_expectation_end_piece(expectation);
  cq_contexts_clear(&expectation->counts);
  free(expectation->weights);
  expectation->weights = NULL;
  expectation->notes = expectation->piece = 0;
}

cq_forecast_weights* cq_expectation_weights(cq_expectation* expectation)
{
  if (!expectation->weights && (expectation->weights = malloc(sizeof(cq_forecast_weights)))) {
    *expectation->weights = cq_starting_weights;
  }
  return expectation->weights;
}

// Whether a note is part of a broken chord or a striding bass. Those are learnt as figures, and
// would only teach a tune to leap.
static bool is_figuration(voice* part, const cq_heard* heard)
{
  const bool leap = abs(heard->note.pitch - part->pitch) > 2;
  part->pitch = heard->note.pitch;
  part->leaps = heard->voice_start ? .5F : part->leaps + ((float)leap - part->leaps) / 8;
  return (heard->role == CQ_ROLE_BASS || heard->role == CQ_ROLE_ACCOMPANIMENT) &&
         (part->leaps > .75F || heard->note.sustain > heard->note.length);
}

// Learns the next note of a line. `weights` may be NULL.
static cq_status go_on(cq_expectation* expectation, cq_history* line, const cq_heard* heard,
                       cq_forecast_weights* weights, float rate)
{
  cq_situation place = cq_scene_place(&expectation->scene, &heard->note);
  place.chord = heard->chord;
  const int move = cq_history_move(line, heard->note.pitch);
  cq_views views = {.count = 0};
  if (line->notes) {
    cq_viewpoints_link(line, &place, &views);
    cq_contexts_prefetch(&expectation->counts, views.keys, views.count);
  }
  if (line->notes && weights) {
    // The composer knows the chord but not the other voices' notes, and `predict` knows only those
    // notes. The weights must serve both.
    cq_situation known = place;
    if (cq_mix(1, expectation->notes) % 2) {
      known.chord = (cq_chord){0};
    } else if (cq_chord_told(&known)) {
      known.sounding = 0;
    }
    const cq_question question = {weights, {&expectation->counts}, line, &known};
    cq_forecast_adapt(weights, &question, move, rate);
  }
  expectation->notes++;
  cq_history_push(line, &place, heard->note.pitch);
  return cq_contexts_count(&expectation->counts, views.keys, views.count, (uint8_t)move,
                           expectation->piece);
}

// `number` is the note's voice, or TUNE.
static cq_status add_note(cq_expectation* expectation, const cq_heard* heard, int number,
                          cq_forecast_weights* weights, float rate)
{
  const bool drum = cq_note_is_drum(&heard->note);
  cq_status status = CQ_OK;
  if (drum || !heard->under_chord) {
    voice** slot = &expectation->voices[number];
    if (!*slot && !(*slot = calloc(1, sizeof(voice)))) {
      return CQ_NO_MEMORY;
    }
    voice* part = *slot;
    const bool starts = heard->voice_start && number != TUNE;
    const bool goes_on = part->under_way && !starts && part->line.drums == drum;
    part->under_way = !is_figuration(part, heard);
    if (part->under_way) {
      if (!goes_on) {
        cq_history_start(&part->line, drum);
      }
      status = go_on(expectation, &part->line, heard, weights, rate);
    }
  }
  cq_scene_hear(&expectation->scene, heard);
  return status;
}

cq_status cq_expectation_fit(cq_expectation* expectation, const cq_heard* heard,
                             cq_forecast_weights* weights, float rate)
{
  return add_note(expectation, heard, heard->voice, weights, rate);
}

static cq_status learn_note(cq_expectation* expectation, const cq_heard* heard, int number)
{
  const uint64_t notes = expectation->notes;
  // Notes are thinned out by lot, since a fixed stride would fall into step with the metre.
  const bool adapts = notes >= FIRST_ADAPTED && cq_mix(0, notes) % (1 + notes / THINNING) == 0;
  if (adapts && !cq_expectation_weights(expectation)) {
    return CQ_NO_MEMORY;
  }
  return add_note(expectation, heard, number, adapts ? expectation->weights : NULL,
                  first_rate / sqrtf(1 + (float)notes / SETTLING));
}

cq_status cq_expectation_learn_voice(cq_expectation* expectation, const cq_heard* heard)
{
  return learn_note(expectation, heard, heard->voice);
}

// Learns what the composer will ask about. It takes the tune as one line, although the listener may
// hear that in several voices by turns. And it asks only how the tune goes with a chord, which an
// accompaniment keeps to much more closely.
cq_status cq_expectation_learn(cq_expectation* expectation, const cq_heard* heard)
{
  if (heard->role == CQ_ROLE_MELODY) {
    return learn_note(expectation, heard, TUNE);
  }
  cq_heard without_chord = *heard;
  without_chord.chord = (cq_chord){0};
  return learn_note(expectation, &without_chord, heard->voice);
}

void cq_expectation_write(const cq_expectation* expectation, unsigned least_pieces, cq_bytes* bytes)
{
  cq_contexts_write(&expectation->counts, least_pieces, bytes);
  cq_put_unsigned(bytes, expectation->notes);
  cq_forecast_weights_write(expectation->weights ? expectation->weights : &cq_starting_weights,
                            bytes);
}

cq_status cq_expectation_read(cq_expectation* expectation, cq_reader* reader, size_t* bookmark)
{
  cq_status status = cq_contexts_read(&expectation->counts, reader, bookmark);
  if (!status && !*bookmark) {
    expectation->notes = cq_get_unsigned(reader, UINT32_MAX);
    if (cq_expectation_weights(expectation)) {
      cq_forecast_weights_read(expectation->weights, reader);
    }
    status = !expectation->weights ? CQ_NO_MEMORY : reader->failed ? CQ_DAMAGED : CQ_OK;
  }
  if (status) {
    cq_expectation_clear(expectation);
  }
  return status;
}

// The style's share of a blend.
static float style_share(const cq_expecting* layers)
{
  if (!layers->style || !layers->memory) {
    return layers->style ? 1 : 0;
  }
  const float notes = (float)layers->memory->notes;
  const float memory = (1 - layers->blend) * notes / (notes + HALF_TRUSTED);
  return layers->blend > 0 ? layers->blend / (layers->blend + memory) : 0;
}

// Forecasts from the style and from the memory, each with the recent notes, and blends the two.
void cq_expect_pitch(const cq_expecting* layers, const cq_history* line, const cq_situation* place,
                     float probabilities[CQ_PITCHES])
{
  if (!line->notes) {
    cq_principles_open(place, probabilities);
    return;
  }
  const float share = style_share(layers);
  cq_row blended = {0};
  for (int n = 0; n < 2; n++) {
    const cq_expectation* layer = n ? layers->style : layers->memory;
    const float weight = n ? share : 1 - share;
    if (weight > 0) {
      const cq_question question = {
          layer && layer->weights ? layer->weights : &cq_starting_weights,
          {layer ? &layer->counts : NULL, layers->recent ? &layers->recent->counts : NULL},
          line,
          place};
      const cq_row moves = cq_forecast(&question);
      cq_row_add(&blended, &moves, weight);
    }
  }
  cq_principles_spread(line, place, &blended, probabilities);
}
