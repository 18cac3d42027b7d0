#include "partner/composing.h"

#include "music/top_line.h"
#include "partner/chosen_chords.h"
#include "partner/ensemble_setup.h"

#include <stdlib.h>

enum {
  SHORTEST_RECALLED_TAKE = 16, // A shorter one is passed over when we start from memory
  MOST_KNOWN_NOTES = 2048,
  MOST_KNOWN_CHORDS = 64,
  MOST_REJECTED = 32, // Only the latest count, so that the work is bounded
};

// The composer and the notes of its request. They are large, so they are made when first needed.
typedef struct {
  cq_composer* composer;
  cq_heard context[CQ_MOST_CONTEXT_NOTES];
  cq_take rejected[MOST_REJECTED];
  cq_heard known[MOST_KNOWN_NOTES];
  cq_chord_span chords[MOST_KNOWN_CHORDS + CQ_MOST_CHOSEN_CHORDS];
  cq_phrase* result; // The first alternative, or the revision
} workspace;

struct cq_composing {
  const cq_live* live;
  const cq_learning* learning;
  cq_model* factory_style; // Or NULL
  cq_ensemble_setup ensemble;
  cq_status status;
  workspace* workspace;
};

cq_composing* cq_composing_new(const cq_learning* learning)
{
  cq_composing* self = calloc(1, sizeof(cq_composing));
  if (self) {
    self->live = learning->live;
    self->learning = learning;
  }
  return self;
}

static bool make_workspace(cq_composing* self)
{
  workspace* work = self->workspace ? self->workspace : calloc(1, sizeof(workspace));
  self->workspace = work;
  if (work && !work->composer) {
    work->composer = cq_composer_new();
  }
  self->status = work && work->composer ? self->status : CQ_NO_MEMORY;
  return work && work->composer;
}

void cq_composing_free(cq_composing* self)
{
  if (self) {
    cq_composer_free(self->workspace ? self->workspace->composer : NULL);
    free(self->workspace);
    cq_model_free(self->factory_style);
    cq_ensemble_setup_free(&self->ensemble);
    free(self);
  }
}

void cq_composing_adopt_style(cq_composing* self, cq_model* style)
{
  cq_model_free(self->factory_style);
  self->factory_style = style;
}

void cq_composing_adopt_network(cq_composing* self, cq_net* net)
{
  cq_ensemble_setup_adopt(&self->ensemble, net);
}

bool cq_composing_is_loading(const cq_composing* self)
{
  return cq_ensemble_setup_is_loading(&self->ensemble, self->live);
}

void cq_composing_go_on_loading(cq_composing* self)
{
  cq_ensemble_setup_go_on_loading(&self->ensemble);
}

cq_status cq_composing_status(const cq_composing* self)
{
  const bool lacks_style = !self->factory_style &&
                           cq_live_choice(self->live, CQ_CONTROL_STYLE) >= CQ_STYLE_FIRST_FACTORY;
  return cq_first_fault(cq_first_fault(self->status, self->ensemble.status),
                        lacks_style ? CQ_NO_STYLE : CQ_OK);
}

void cq_composing_set_status(cq_composing* self, cq_status status)
{
  self->status = status;
}

static const cq_memory* memory_in(const cq_composing* self, cq_slot slot)
{
  return self->learning->memories.slots[slot];
}

void cq_composing_capture(cq_composing* self, size_t which)
{
  cq_hearing* hearing = self->learning->hearing;
  const cq_moment now = self->live->now;
  const cq_unsettled unsettled = cq_hearing_unsettled(hearing, now);
  if (make_workspace(self)) {
    cq_heard* context = self->workspace->context;
    const size_t count =
        cq_hearing_context(hearing, &unsettled, cq_grid_from_clock(&unsettled.grid, now.ticks),
                           context, CQ_MOST_CONTEXT_NOTES);
    cq_ensemble_setup_capture(&self->ensemble, which, context, count);
  }
}

cq_layers cq_composing_layers(const cq_composing* self)
{
  const cq_live* live = self->live;
  const cq_memory* own = memory_in(self, CQ_SLOT_OWN_STYLE);
  const bool plays_own =
      cq_live_choice(live, CQ_CONTROL_STYLE) == CQ_STYLE_OWN && own && cq_memory_model(own)->notes;
  return (cq_layers){plays_own ? cq_memory_model(own) : self->factory_style,
                     cq_memory_model(memory_in(self, CQ_SLOT_MEMORY)),
                     live->rules.controls[CQ_CONTROL_BLEND]};
}

cq_ticks cq_composing_re_entry(const cq_composing* self, const cq_grid* grid)
{
  const cq_journal* journal = cq_memory_journal(memory_in(self, CQ_SLOT_MEMORY));
  return cq_known_re_entry(&self->learning->pass, journal, self->live, grid);
}

// Recalls the latest take before the one numbered `end` that is long enough, or else the longest.
static void recall(cq_hearing* hearing, const cq_journal* journal, size_t end, const cq_turn* turn)
{
  cq_take best = {0};
  while (end-- && best.count < SHORTEST_RECALLED_TAKE) {
    const cq_take take = cq_journal_take(journal, end);
    best = take.count > best.count && take.origin != CQ_ORIGIN_REJECTED ? take : best;
  }
  if (best.count) {
    cq_hearing_recall(hearing, best, turn->start - cq_grid_in_bar(&turn->grid, turn->start));
  }
}

// With an empty context we go on from the latest playing, or from a piece of the user's
// own style. A factory style holds no piece, so there the composer starts from its statistics.
static void start_from_memory(const cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                              const cq_request* request)
{
  const cq_journal* memory = cq_memory_journal(memory_in(self, CQ_SLOT_MEMORY));
  const size_t takes = cq_journal_take_count(memory);
  if (!request->layers.style || (takes && request->layers.blend < 0.5F)) {
    recall(hearing, memory, takes, turn);
  } else if (!self->factory_style) {
    const cq_journal* style = cq_memory_journal(memory_in(self, CQ_SLOT_OWN_STYLE));
    const size_t pieces = cq_journal_take_count(style);
    recall(hearing, style, pieces ? request->seed % pieces + 1 : 0, turn);
  }
}

static cq_ticks latest_end(const cq_turn* turn)
{
  return turn->start + (turn->length
                            ? turn->length
                            : (CQ_MOST_PHRASE_BARS + 1) * (cq_ticks)cq_metre_bar(turn->grid.metre));
}

// The song may have had notes where our turn lies. With Vary they are what is varied, and with Fill
// they are other parts that stay. Otherwise they have been taken out of the track, and we keep only
// their chords.
static void add_known_music(cq_composing* self, const cq_turn* turn, const cq_grid* grid,
                            cq_request* request)
{
  const cq_pass* pass = &self->learning->pass;
  cq_heard* known = self->workspace->known;
  cq_chord_span* chords = self->workspace->chords;
  request->ahead = known;
  request->ahead_count = cq_known_music(pass, cq_memory_journal(memory_in(self, CQ_SLOT_MEMORY)),
                                        self->live, grid, turn->start, known, MOST_KNOWN_NOTES);
  request->varies = pass->varies;
  size_t inside = 0;
  while (inside < request->ahead_count && known[inside].note.onset < latest_end(turn)) {
    ++inside;
  }
  if (pass->rewrites) {
    request->others = known;
    request->others_count = request->varies ? 0 : inside;
    return;
  }
  const bool follows =
      request->steering.changes == CQ_CHANGES_FOLLOW && !request->steering.chord.quality;
  for (size_t i = 0; follows && i < inside && request->chord_count < MOST_KNOWN_CHORDS; ++i) {
    const cq_ticks start = known[i].note.onset - known[i].in_chord;
    const bool is_new = !request->chord_count || start > chords[request->chord_count - 1].start;
    if (is_new && known[i].chord.quality && !known[i].chord.implied) {
      const cq_ticks end = cq_grid_next(grid, start + 1, cq_metre_bar(grid->metre));
      chords[request->chord_count++] = (cq_chord_span){start, end, known[i].chord};
    }
  }
}

// The chosen chords come last in the list, so that they prevail over the known ones.
static void add_chosen_chords(cq_composing* self, const cq_turn* turn, cq_request* request)
{
  cq_chosen_chords placed;
  cq_chosen_chords_place(&self->live->chosen, cq_turn_first_bar_line(turn),
                         cq_live_song_origin(self->live, &turn->grid), &placed);
  for (const cq_chosen_chord* each = placed.chords; each < placed.chords + placed.count; ++each) {
    const cq_chord_span span = {each->start, each->start + each->length, each->chord};
    if (span.end > turn->start && span.start <= latest_end(turn)) {
      self->workspace->chords[request->chord_count++] = span;
    }
  }
}

static cq_steering steering(cq_composing* self, const cq_turn* turn)
{
  const cq_live* live = self->live;
  const cq_journal* journal = cq_memory_journal(memory_in(self, CQ_SLOT_MEMORY));
  cq_take* rejected = self->workspace->rejected;
  size_t rejected_count = 0;
  for (size_t t = cq_journal_take_count(journal); t-- && rejected_count < MOST_REJECTED;) {
    rejected[rejected_count] = cq_journal_take(journal, t);
    rejected_count += rejected[rejected_count].origin == CQ_ORIGIN_REJECTED;
  }
  const cq_voicing_limits limits = cq_controls_limits(live->rules.controls);
  // A drawn gesture that is longer than a turn of fixed length is squeezed into it.
  const cq_ticks drawn = (cq_ticks)live->gesture.quarters * CQ_QUARTER;
  return (cq_steering){
      .surprise = 2.0F * live->rules.controls[CQ_CONTROL_SURPRISE] - 1.0F,
      .density = 2.0F * live->rules.controls[CQ_CONTROL_DENSITY] - 1.0F,
      .fidelity = 2.0F * live->rules.controls[CQ_CONTROL_FIDELITY] - 1.0F,
      .development = live->rules.controls[CQ_CONTROL_DEVELOPMENT],
      .lowest = limits.lowest,
      .headroom = (uint8_t)(127 - limits.highest),
      .key = limits.key,
      .gesture = live->gesture,
      .gesture_length = turn->length ? CQ_MIN(drawn, turn->length) : drawn,
      .pitch_link = (cq_pitch_link)cq_live_choice(live, CQ_CONTROL_PITCH_LINK),
      .rhythm_link = (cq_rhythm_link)cq_live_choice(live, CQ_CONTROL_RHYTHM_LINK),
      .chord = live->rules.chord,
      .changes = (cq_changes)cq_live_choice(live, CQ_CONTROL_CHANGES),
      .rejected = rejected,
      .rejected_count = rejected_count,
  };
}

// Moves the context later, until its last note lies within a bar of the start. Each note keeps its
// place in the bar.
static void close_gap(cq_heard* context, const cq_request* request)
{
  const cq_note* last = &context[request->context_count - 1].note;
  const cq_ticks bar_line = request->start - request->in_bar;
  const cq_ticks by = bar_line + last->in_bar - last->onset +
                      cq_floor_to(request->in_bar - last->in_bar - 1, cq_metre_bar(request->metre));
  for (size_t i = 0; i < request->context_count; ++i) {
    context[i].note.onset += by;
  }
}

static cq_request request_for(cq_composing* self, cq_hearing* hearing, const cq_turn* turn)
{
  const cq_live* live = self->live;
  const cq_unsettled unsettled = cq_hearing_unsettled(hearing, live->now);
  cq_heard* context = self->workspace->context;
  cq_request request = {
      .layers = cq_composing_layers(self),
      .context = context,
      .context_count =
          cq_hearing_context(hearing, &unsettled, turn->start, context, CQ_MOST_CONTEXT_NOTES),
      .motifs = cq_memory_motifs(memory_in(self, CQ_SLOT_MEMORY)),
      .chords = self->workspace->chords,

      .purpose = turn->purpose,
      .ending = turn->left ? CQ_ENDING_OPEN : turn->ending,
      .start = turn->start,
      .latest_entry = turn->latest_entry,
      .length = turn->length,
      .left = turn->left,
      .in_bar = cq_grid_in_bar(&turn->grid, turn->start),
      .metre = turn->grid.metre,
      .tempo = turn->grid.tempo,
      .seed = cq_live_seed(live, turn->chance),
      .lasting_seed = (uint64_t)cq_live_choice(live, CQ_CONTROL_SEED),
      .texture = (cq_texture)cq_live_choice(live, CQ_CONTROL_TEXTURE),
      .ensemble = cq_ensemble_setup_ready(&self->ensemble, live),
      .ritard = live->rules.controls[CQ_CONTROL_RITARD],
      .steering = steering(self, turn),
  };
  add_known_music(self, turn, &unsettled.grid, &request);
  add_chosen_chords(self, turn, &request);
  if (!request.context_count) {
    start_from_memory(self, hearing, turn, &request);
    request.context_count =
        cq_hearing_context(hearing, &unsettled, turn->start, context, CQ_MOST_CONTEXT_NOTES);
  } else if (turn->resumes) {
    close_gap(context, &request);
  }
  return request;
}

bool cq_composing_compose(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                          cq_alternatives* alternatives)
{
  if (!make_workspace(self)) {
    return false;
  }
  const cq_request request = request_for(self, hearing, turn);
  self->workspace->result = &alternatives->phrases[0];
  cq_begin_alternatives(self->workspace->composer, &request, alternatives);
  return true;
}

void cq_composing_revise(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                         const cq_phrase* original, cq_revision revision, cq_ticks from,
                         uint64_t draw, cq_phrase* revised)
{
  cq_request request = request_for(self, hearing, turn);
  request.length = original->end - turn->start;
  request.seed = cq_mix(request.seed, draw);
  // A loop may have run so long that the context is empty. Its own last pass then stands in.
  if (!request.context_count) {
    request.context_count = original->count;
    for (size_t i = 0; i < original->count; ++i) {
      self->workspace->context[i] = original->notes[i];
      self->workspace->context[i].note.onset -=
          cq_ceil_to(request.length, cq_metre_bar(request.metre));
    }
  }
  self->workspace->result = revised;
  cq_begin_revision(self->workspace->composer, &request, original, revision, from, revised);
}

bool cq_composing_step(cq_composing* self)
{
  const bool remains = cq_composer_step(self->workspace->composer, &self->status);
  if (!remains && self->status != CQ_OK) {
    self->workspace->result->count = 0;
  }
  return remains;
}

cq_harmoniser* cq_composing_harmonise(cq_composing* self, const cq_turn* turn,
                                      const cq_phrase* phrase)
{
  const cq_live* live = self->live;
  if (!cq_live_is_on(live, CQ_CONTROL_HARMONISE)) {
    return NULL;
  }
  cq_heard* tune = calloc(phrase->count + 1, sizeof(cq_heard));
  const cq_chorale_task task = {.tune = tune,
                                .count = tune ? cq_top_line(phrase->notes, phrase->count, tune) : 0,
                                .layers = cq_composing_layers(self),
                                .limits = cq_controls_limits(live->rules.controls),
                                .others.held = live->rules.chord.tones,
                                .sampled = true,
                                .seed = cq_live_seed(live, turn->chance),
                                .closes = turn->ending == CQ_ENDING_CLOSED && !turn->left};
  size_t pitched = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    pitched += !cq_note_is_drum(&phrase->notes[i].note);
  }
  const bool is_one_line = 4 * task.count >= 3 * pitched;
  cq_harmoniser* work = tune && is_one_line ? cq_harmoniser_new(&task) : NULL;
  if (!tune || (is_one_line && !work)) {
    self->status = CQ_NO_MEMORY;
  }
  free(tune);
  return work;
}
