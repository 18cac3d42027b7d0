#include "memory/expectation/expectation.h"

#include "consequent/base.h"
#include "memory/expectation/principles.h"
#include "memory/expectation/scene.h"
#include "memory/expectation/viewpoints.h"
#include "memory/expectation/weights.h"

#include <math.h>
#include <stdlib.h>

enum {
  // The weights stay as they start for this many notes: too few to better them, and a short-term
  // layer is refilled too often to afford it.
  FIRST_ADAPTED = 600,
  // They adapt to every note up to this many, then to one in two, to one in three, and so on.
  THINNING = 24000,
  SETTLING = 4000,    // Notes, after which the rate falls with their square root
  GAP_THINNING = 4,   // Gaps are simpler, and adapt this much less often
  PLANNED_ONE_IN = 4, // The other notes adapt with their role hidden, as when nothing is planned
  HALF_TRUSTED = 200, // A memory of this many notes gets half its share of a blend
  SURPRISE_NOTES = 8192,
};

static const float first_rate = .009F;
static const float gap_rate = .3F; // Of the rate for pitches

// The mean of bits a pitch and of their square, over the last SURPRISE_NOTES or so.
typedef struct {
  float bits;
  float squares;
  uint32_t notes;
} surprises;

// About what a handful of folk tunes give.
static const surprises first_surprises = {2.1F, 7.6F, 50};

// A voice's last note waits for the next, which tells whether it closed a phrase.
typedef struct {
  cq_history line;
  cq_situation place;
  cq_views views[CQ_TARGETS]; // Fetched while the note waits, since each is a cache miss
  uint8_t pitch;
  bool waiting;
  float leaps; // The share of its latest moves that were leaps
} voice;

struct cq_expectation {
  cq_contexts counts;
  cq_all_weights* weights; // Meaningful only if `adapted`
  bool adapted;
  surprises surprise;
  uint64_t notes;
  uint16_t piece;
  cq_scene scene;
  voice* voices[CQ_MOST_VOICES];
};

// How one note is to be learnt.
typedef struct {
  cq_all_weights* weights;
  float rate;
  uint64_t one_in[CQ_TARGETS]; // Notes that the weights adapt to
} pace;

cq_expectation* cq_expectation_new(void)
{
  cq_expectation* expectation = calloc(1, sizeof *expectation);
  if (expectation) {
    cq_expectation_clear(expectation);
  }
  return expectation;
}

void cq_expectation_free(cq_expectation* expectation)
{
  if (expectation) {
    for (int v = 0; v < CQ_MOST_VOICES; v++) {
      free(expectation->voices[v]);
    }
    cq_contexts_free(&expectation->counts);
    free(expectation->weights);
    free(expectation);
  }
}

void cq_expectation_clear(cq_expectation* expectation)
{
  cq_contexts_clear(&expectation->counts);
  cq_scene_start(&expectation->scene);
  expectation->adapted = false;
  expectation->notes = expectation->piece = 0;
  expectation->surprise = first_surprises;
  for (int v = 0; v < CQ_MOST_VOICES; v++) {
    if (expectation->voices[v]) {
      expectation->voices[v]->waiting = false;
      expectation->voices[v]->leaps = expectation->voices[v]->pitch = 0;
    }
  }
}

cq_all_weights* cq_expectation_weights(cq_expectation* expectation)
{
  if (!expectation->weights && !(expectation->weights = malloc(sizeof(cq_all_weights)))) {
    return NULL;
  }
  if (!expectation->adapted) {
    *expectation->weights = cq_starting_weights;
    expectation->adapted = true;
  }
  return expectation->weights;
}

static void adapt(cq_expectation* expectation, const pace* how, const cq_history* line,
                  const cq_situation* place, int symbol)
{
  const int target = place ? CQ_FOR_PITCH : CQ_FOR_GAP;
  cq_target_weights* weights = &how->weights->of[target];
  const cq_question question = {weights, {&expectation->counts}, line, place};
  cq_forecast forecast;
  cq_forecast_make(&question, &forecast);
  cq_forecast_adapt(weights, &question, &forecast, symbol, how->rate * (place ? 1 : gap_rate));
  if (!place) {
    return;
  }
  surprises* surprise = &expectation->surprise;
  const float bits = -cq_log2(forecast.mixture.probabilities.at[symbol]);
  surprise->notes += surprise->notes < SURPRISE_NOTES;
  surprise->bits += (bits - surprise->bits) / (float)surprise->notes;
  surprise->squares += (bits * bits - surprise->squares) / (float)surprise->notes;
}

// Learns the note that waits in a voice.
static cq_status settle(cq_expectation* expectation, const pace* how, voice* part, bool closing)
{
  cq_history* line = &part->line;
  cq_situation* place = &part->place;
  const cq_phrase_role role = closing ? CQ_PHRASE_CLOSING : place->role;
  const int move = cq_history_move(line, part->pitch);
  const int gap = cq_history_gap(line, place);

  place->role = role;
  if (closing && line->notes) {
    cq_viewpoints_link(line, place, &part->views[CQ_FOR_PITCH]);
  }

  // By lot, since a fixed stride would fall into step with the metre.
  const uint64_t lot = cq_mix(0, expectation->notes++);
  if (how->weights && line->notes && (lot >> 32U) % how->one_in[CQ_FOR_PITCH] == 0) {
    // The composer knows the chord but not the other voices' notes, and `predict` only those.
    cq_situation known = *place;
    known.role = lot % PLANNED_ONE_IN ? CQ_PHRASE_UNPLANNED : role;
    if ((lot >> 16U) % 2) {
      known.chord = (cq_chord){0};
    } else if (cq_chord_told(&known)) {
      known.sounding = 0;
    }
    adapt(expectation, how, line, &known, move);
  }
  if (how->weights && line->notes && (lot >> 32U) % how->one_in[CQ_FOR_GAP] == 0) {
    const cq_phrase_role last_role = line->last.role;
    line->last.role = lot % 2 ? CQ_PHRASE_UNPLANNED : last_role;
    adapt(expectation, how, line, NULL, gap);
    line->last.role = last_role;
  }

  cq_history_push(line, place, part->pitch);
  part->waiting = false;
  cq_status status = CQ_OK;
  for (int target = 0; target < CQ_TARGETS && !status; target++) {
    const cq_views* views = &part->views[target];
    status = cq_contexts_count(&expectation->counts, views->keys, views->count,
                               (uint8_t)(target == CQ_FOR_PITCH ? move : gap), expectation->piece);
  }
  return status;
}

// Whether a note is part of a broken chord or a striding bass. Those are learnt as figures, and
// would only teach a tune to leap.
static bool is_figuration(voice* part, const cq_heard* heard)
{
  const bool leap = abs(heard->note.pitch - part->pitch) > 2;
  part->leaps = heard->voice_start ? .5F : part->leaps + ((float)leap - part->leaps) / 8;
  return (heard->role == CQ_ROLE_BASS || heard->role == CQ_ROLE_ACCOMPANIMENT) &&
         (part->leaps > .75F || heard->note.sustain > heard->note.length);
}

static cq_status hear(cq_expectation* expectation, const pace* how, const cq_heard* heard)
{
  const bool drum = cq_note_is_drum(&heard->note);
  if (drum || !heard->under_chord) {
    voice** slot = &expectation->voices[heard->voice];
    if (!*slot && !(*slot = calloc(1, sizeof(voice)))) {
      return CQ_NO_MEMORY;
    }
    voice* part = *slot;
    const bool figuration = is_figuration(part, heard);
    const bool goes_on =
        part->waiting && !figuration && !heard->voice_start && part->line.drums == drum;
    if (part->waiting && settle(expectation, how, part, heard->phrase_start || !goes_on)) {
      return CQ_NO_MEMORY;
    }
    if (figuration) {
      part->pitch = heard->note.pitch;
      cq_scene_hear(&expectation->scene, heard);
      return CQ_OK;
    }
    if (!goes_on) {
      cq_history_start(&part->line, drum);
    }
    part->place = cq_scene_place(&expectation->scene, &heard->note);
    part->place.role = heard->phrase_start ? CQ_PHRASE_OPENING : CQ_PHRASE_INNER;
    part->place.chord = heard->chord;
    part->pitch = heard->note.pitch;
    part->waiting = true;
    for (int target = 0; target < CQ_TARGETS; target++) {
      cq_views* views = &part->views[target];
      views->count = 0;
      if (part->line.notes) {
        cq_viewpoints_link(&part->line, target == CQ_FOR_PITCH ? &part->place : NULL, views);
        cq_contexts_prefetch(&expectation->counts, views->keys, views->count);
      }
    }
  }
  cq_scene_hear(&expectation->scene, heard);
  return CQ_OK;
}

static cq_status finish(cq_expectation* expectation, const pace* how)
{
  for (int v = 0; v < CQ_MOST_VOICES; v++) {
    voice* part = expectation->voices[v];
    if (part && part->waiting && settle(expectation, how, part, true)) {
      return CQ_NO_MEMORY;
    }
  }
  cq_scene_start(&expectation->scene);
  expectation->piece++;
  return CQ_OK;
}

static pace usual_pace(const cq_expectation* expectation)
{
  const uint64_t one_in = 1 + expectation->notes / THINNING;
  const float rate = first_rate / sqrtf(1 + (float)expectation->notes / SETTLING);
  const bool adapting = expectation->adapted && expectation->notes >= FIRST_ADAPTED;
  return (pace){adapting ? expectation->weights : NULL, rate, {one_in, one_in * GAP_THINNING}};
}

cq_status cq_expectation_learn(cq_expectation* expectation, const cq_heard* heard)
{
  if (expectation->notes >= FIRST_ADAPTED && !cq_expectation_weights(expectation)) {
    return CQ_NO_MEMORY;
  }
  const pace how = usual_pace(expectation);
  return hear(expectation, &how, heard);
}

cq_status cq_expectation_fit(cq_expectation* expectation, const cq_heard* heard,
                             cq_all_weights* weights, float rate)
{
  const pace how = {weights, rate, {1, 2}};
  return heard ? hear(expectation, &how, heard) : finish(expectation, &how);
}

cq_status cq_expectation_end_piece(cq_expectation* expectation)
{
  const pace how = usual_pace(expectation);
  return finish(expectation, &how);
}

void cq_expectation_write(const cq_expectation* expectation, unsigned least_pieces, cq_bytes* bytes)
{
  cq_put_unsigned(bytes, expectation->notes);
  cq_put_float(bytes, expectation->surprise.bits);
  cq_put_float(bytes, expectation->surprise.squares);
  cq_contexts_write(&expectation->counts, least_pieces, bytes);
  cq_put_unsigned(bytes, expectation->adapted);
  if (expectation->adapted) {
    cq_all_weights_write(expectation->weights, bytes);
  }
}

static cq_status read_on(cq_expectation* expectation, cq_reader* reader, size_t* bookmark)
{
  if (!*bookmark) {
    expectation->notes = cq_get_unsigned(reader, UINT32_MAX);
    surprises* surprise = &expectation->surprise;
    surprise->bits = cq_get_float(reader);
    surprise->squares = cq_get_float(reader);
    reader->failed |= surprise->bits < 0 || surprise->bits > 32 || surprise->squares < 0 ||
                      surprise->squares > 32 * 32;
  }
  const cq_status status = cq_contexts_read(&expectation->counts, reader, bookmark);
  if (status || *bookmark) {
    return status;
  }
  if (cq_get_unsigned(reader, 1)) {
    if (!cq_expectation_weights(expectation)) {
      return CQ_NO_MEMORY;
    }
    cq_all_weights_read(expectation->weights, reader);
  }
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}

cq_status cq_expectation_read(cq_expectation* expectation, cq_reader* reader, size_t* bookmark)
{
  const cq_status status = read_on(expectation, reader, bookmark);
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
static cq_row expect(const cq_expecting* layers, const cq_history* line, const cq_situation* place)
{
  const float share = style_share(layers);
  cq_row blended = {0};
  for (int n = 0; n < 2; n++) {
    const cq_expectation* layer = n ? layers->style : layers->memory;
    const float weight = n ? share : 1 - share;
    if (weight > 0) {
      const cq_all_weights* weights =
          layer && layer->adapted ? layer->weights : &cq_starting_weights;
      const cq_question question = {
          &weights->of[place ? CQ_FOR_PITCH : CQ_FOR_GAP],
          {layer ? &layer->counts : NULL, layers->recent ? &layers->recent->counts : NULL},
          line,
          place};
      cq_forecast forecast;
      cq_forecast_make(&question, &forecast);
      cq_row_add(&blended, &forecast.mixture.probabilities, weight);
    }
  }
  return blended;
}

void cq_expect_pitch(const cq_expecting* layers, const cq_history* line, const cq_situation* place,
                     float probabilities[CQ_PITCHES])
{
  if (line->notes) {
    const cq_row moves = expect(layers, line, place);
    cq_principles_spread(line, place, &moves, probabilities);
  } else {
    cq_principles_open(place, probabilities);
  }
}

void cq_expect_gap(const cq_expecting* layers, const cq_history* line, float probabilities[CQ_GAPS])
{
  cq_row gaps = {0};
  if (line->notes) {
    gaps = expect(layers, line, NULL);
  } else {
    cq_row_softmax(&gaps);
  }
  for (int gap = 0; gap < CQ_GAPS; gap++) {
    probabilities[gap] = gaps.at[gap];
  }
}

cq_surprise cq_usual_pitch_surprise(const cq_expecting* layers)
{
  const float share = style_share(layers);
  const surprises style = layers->style ? layers->style->surprise : first_surprises;
  const surprises own = layers->memory ? layers->memory->surprise : first_surprises;
  const float mean = share * style.bits + (1 - share) * own.bits;
  const float squares = share * style.squares + (1 - share) * own.squares;
  return (cq_surprise){mean, sqrtf(CQ_MAX(squares - mean * mean, 0))};
}
