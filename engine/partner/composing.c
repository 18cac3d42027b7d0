#include "partner/composing.h"

#include "partner/chosen_chords.h"
#include "partner/ensemble_setup.h"
#include "partner/known_music.h"

#include <stdlib.h>

enum {
  SHORTEST_RECALLED_TAKE = 16, // A shorter one is passed over when we start from memory
  MOST_KNOWN_NOTES = 2048,
  MOST_KNOWN_CHORDS = 64,
  MOST_REJECTED = 32, // Only the latest count, so that the work is bounded
};

struct cq_composing {
  const cq_live* live;
  const cq_memories* memories;
  cq_composer* composer;

  cq_style_source source;
  void* source_handle;
  cq_model* factory_style;
  bool loading_style; // The factory style is not whole yet
  cq_ensemble_setup setup;
  cq_status status;
  cq_heard context[CQ_MOST_CONTEXT_NOTES];
  cq_take rejected[MOST_REJECTED];
  cq_pass pass;
  cq_heard known[MOST_KNOWN_NOTES];
  cq_chord_span chords[MOST_KNOWN_CHORDS + CQ_MOST_CHOSEN_CHORDS];
};

cq_composing* cq_composing_new(const cq_live* live, const cq_memories* memories)
{
  cq_composing* self = calloc(1, sizeof(cq_composing));
  cq_composer* composer = self ? cq_composer_new() : NULL;
  if (!composer) {
    free(self);
    return NULL;
  }
  self->live = live;
  self->memories = memories;
  self->composer = composer;
  return self;
}

void cq_composing_free(cq_composing* self)
{
  if (self) {
    cq_composer_free(self->composer);
    cq_model_free(self->factory_style);
    cq_ensemble_setup_free(&self->setup);
    free(self);
  }
}

void cq_composing_set_style_source(cq_composing* self, cq_style_source source, void* handle)
{
  self->source = source;
  self->source_handle = handle;
}

void cq_composing_adopt_network(cq_composing* self, cq_net* net)
{
  cq_ensemble_setup_adopt(&self->setup, net);
}

static const cq_journal* memory_journal(const cq_composing* self)
{
  return cq_memory_journal(self->memories->slots[CQ_SLOT_MEMORY]);
}

void cq_composing_hear(cq_composing* self, const cq_event* event)
{
  cq_pass_hear(&self->pass, memory_journal(self), self->live, event);
}

cq_ticks cq_composing_re_entry(const cq_composing* self, const cq_grid* grid)
{
  return cq_known_re_entry(&self->pass, memory_journal(self), self->live, grid);
}

void cq_composing_load_style(cq_composing* self)
{
  const int style = cq_live_choice(self->live, CQ_CONTROL_STYLE);
  cq_model_free(self->factory_style);
  self->factory_style = NULL;
  self->loading_style = style >= CQ_STYLE_FIRST_FACTORY && self->source;
}

bool cq_composing_is_loading(const cq_composing* self)
{
  return self->loading_style || cq_ensemble_setup_is_loading(&self->setup, self->live);
}

void cq_composing_go_on_loading(cq_composing* self)
{
  if (!self->loading_style) {
    cq_ensemble_setup_go_on_loading(&self->setup);
    return;
  }
  self->loading_style = self->source(
      self->source_handle, cq_live_choice(self->live, CQ_CONTROL_STYLE), &self->factory_style);
}

cq_status cq_composing_status(const cq_composing* self)
{
  const bool wanted = cq_live_choice(self->live, CQ_CONTROL_STYLE) >= CQ_STYLE_FIRST_FACTORY;
  return cq_first_fault(cq_first_fault(self->status, self->setup.status),
                        wanted && !self->factory_style ? CQ_NO_STYLE : CQ_OK);
}

void cq_composing_set_status(cq_composing* self, cq_status status)
{
  self->status = status;
}

void cq_composing_capture(cq_composing* self, cq_hearing* hearing, size_t which)
{
  const cq_unsettled unsettled = cq_hearing_unsettled(hearing, self->live->now);
  const cq_ticks now = cq_grid_from_clock(&unsettled.grid, self->live->now.ticks);
  cq_ensemble_setup_capture(
      &self->setup, which, self->context,
      cq_hearing_context(hearing, &unsettled, now, self->context, CQ_MOST_CONTEXT_NOTES));
}

cq_layers cq_composing_layers(const cq_composing* self)
{
  const cq_model* own = cq_memory_model(self->memories->slots[CQ_SLOT_OWN_STYLE]);
  const bool plays_own = cq_live_choice(self->live, CQ_CONTROL_STYLE) == CQ_STYLE_OWN && own->notes;
  return (cq_layers){plays_own ? own : self->factory_style,
                     cq_memory_model(self->memories->slots[CQ_SLOT_MEMORY]),
                     self->live->rules.controls[CQ_CONTROL_BLEND]};
}

// Recalls the last take of some length before `end`.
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

// With nothing in working memory we go on from the latest playing, or from a piece of the user's
// own style. A factory style holds no piece, so there the composer starts from its statistics.
static void start_from_memory(const cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                              const cq_request* request)
{
  const cq_journal* memory = memory_journal(self);
  const cq_journal* style = cq_memory_journal(self->memories->slots[CQ_SLOT_OWN_STYLE]);
  const size_t takes = cq_journal_take_count(memory);
  const size_t pieces = cq_journal_take_count(style);
  if (!request->layers.style || (takes && request->layers.blend < 0.5F)) {
    recall(hearing, memory, takes, turn);
  } else if (!self->factory_style && pieces) {
    recall(hearing, style, request->seed % pieces + 1, turn);
  }
}

static size_t gather_rejected(cq_composing* self)
{
  const cq_journal* journal = memory_journal(self);
  size_t count = 0;
  for (size_t t = cq_journal_take_count(journal); t-- && count < MOST_REJECTED;) {
    self->rejected[count] = cq_journal_take(journal, t);
    count += self->rejected[count].origin == CQ_ORIGIN_REJECTED;
  }
  return count;
}

static cq_ticks latest_end(const cq_turn* turn)
{
  return turn->start + (turn->length
                            ? turn->length
                            : (CQ_MOST_PHRASE_BARS + 1) * (cq_ticks)cq_metre_bar(turn->grid.metre));
}

// Where the song had notes in our turn, they are varied, or are other parts that stay, or else have
// been taken out of the track and leave only their chords.
static void add_known_music(cq_composing* self, const cq_turn* turn, const cq_grid* grid,
                            cq_request* request)
{
  const cq_heard* known = request->ahead = self->known;
  request->ahead_count = cq_known_music(&self->pass, memory_journal(self), self->live, grid,
                                        turn->start, self->known, MOST_KNOWN_NOTES);
  request->varies = self->pass.varies;
  size_t inside = 0;
  while (inside < request->ahead_count && known[inside].note.onset < latest_end(turn)) {
    ++inside;
  }
  if (self->pass.rewrites) {
    request->others = known;
    request->others_count = request->varies ? 0 : inside;
    return;
  }
  const bool follows =
      request->steering.changes == CQ_CHANGES_FOLLOW && !request->steering.chord.quality;
  for (size_t i = 0; follows && i < inside && request->chord_count < MOST_KNOWN_CHORDS; ++i) {
    const cq_ticks start = known[i].note.onset - known[i].in_chord;
    const bool is_new =
        !request->chord_count || start > self->chords[request->chord_count - 1].start;
    if (is_new && known[i].chord.quality && !known[i].chord.implied) {
      const cq_ticks end = cq_grid_next(grid, start + 1, cq_metre_bar(grid->metre));
      self->chords[request->chord_count++] = (cq_chord_span){start, end, known[i].chord};
    }
  }
}

// They come last, and so prevail.
static void add_chosen_chords(cq_composing* self, const cq_turn* turn, cq_request* request)
{
  cq_chosen_chords placed;
  cq_chosen_chords_place(&self->live->chosen, cq_turn_first_bar_line(turn),
                         cq_live_song_origin(self->live, &turn->grid), &placed);
  for (const cq_chosen_chord* each = placed.chords; each < placed.chords + placed.count; ++each) {
    const cq_chord_span span = {each->start, each->start + each->length, each->chord};
    if (span.end > turn->start && span.start <= latest_end(turn)) {
      self->chords[request->chord_count++] = span;
    }
  }
}

static cq_steering steering(cq_composing* self, const cq_turn* turn)
{
  // A line that is longer than a turn of fixed length is squeezed into it.
  const cq_ticks drawn = (cq_ticks)self->live->gesture.quarters * CQ_QUARTER;
  const cq_live* live = self->live;
  const int low = cq_live_choice(live, CQ_CONTROL_LOWEST);
  const int high = cq_live_choice(live, CQ_CONTROL_HIGHEST);
  return (cq_steering){
      .surprise = 2.0F * live->rules.controls[CQ_CONTROL_SURPRISE] - 1.0F,
      .density = 2.0F * live->rules.controls[CQ_CONTROL_DENSITY] - 1.0F,
      .fidelity = 2.0F * live->rules.controls[CQ_CONTROL_FIDELITY] - 1.0F,
      .development = live->rules.controls[CQ_CONTROL_DEVELOPMENT],
      .lowest = (uint8_t)CQ_MIN(low, high),
      .headroom = (uint8_t)(127 - CQ_MAX(low, high)),
      .key = cq_controls_key(live->rules.controls),
      .gesture = live->gesture,
      .gesture_length = turn->length ? CQ_MIN(drawn, turn->length) : drawn,
      .pitch_link = (cq_pitch_link)cq_live_choice(live, CQ_CONTROL_PITCH_LINK),
      .rhythm_link = (cq_rhythm_link)cq_live_choice(live, CQ_CONTROL_RHYTHM_LINK),
      .chord = live->rules.chord,
      .changes = (cq_changes)cq_live_choice(live, CQ_CONTROL_CHANGES),
      .rejected = self->rejected,
      .rejected_count = gather_rejected(self),
  };
}

// Moves the context up, until its last note lies within a bar of the start, at its own place.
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
  cq_request request = {
      .layers = cq_composing_layers(self),
      .context = self->context,
      .context_count = cq_hearing_context(hearing, &unsettled, turn->start, self->context,
                                          CQ_MOST_CONTEXT_NOTES),
      .motifs = cq_memory_motifs(self->memories->slots[CQ_SLOT_MEMORY]),
      .chords = self->chords,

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
      .ensemble = cq_ensemble_setup_ready(&self->setup, live),
      .ritard = live->rules.controls[CQ_CONTROL_RITARD],
      .steering = steering(self, turn),
  };
  add_known_music(self, turn, &unsettled.grid, &request);
  add_chosen_chords(self, turn, &request);
  if (!request.context_count) {
    start_from_memory(self, hearing, turn, &request);
    request.context_count =
        cq_hearing_context(hearing, &unsettled, turn->start, self->context, CQ_MOST_CONTEXT_NOTES);
  } else if (turn->resumes) {
    close_gap(self->context, &request);
  }
  return request;
}

void cq_composing_compose(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                          cq_alternatives* alternatives)
{
  const cq_request request = request_for(self, hearing, turn);
  cq_begin_alternatives(self->composer, &request, alternatives);
}

// A loop may outlast all that it answered. Then its own last pass is what went before it.
static size_t hear_last_pass(cq_composing* self, const cq_turn* turn, const cq_phrase* phrase)
{
  const cq_ticks pass = cq_ceil_to(phrase->end - turn->start, cq_metre_bar(turn->grid.metre));
  const size_t count = CQ_MIN(phrase->count, CQ_MOST_CONTEXT_NOTES);
  for (size_t i = 0; i < count; ++i) {
    self->context[i] = phrase->notes[i];
    self->context[i].note.onset -= pass;
  }
  return count;
}

void cq_composing_revise(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                         const cq_phrase* original, cq_revision revision, cq_ticks from,
                         uint64_t draw, cq_phrase* revised)
{
  cq_request request = request_for(self, hearing, turn);
  if (!request.context_count) {
    request.context_count = hear_last_pass(self, turn, original);
  }
  request.length = original->end - turn->start;
  request.seed = cq_mix(request.seed, draw);
  cq_begin_revision(self->composer, &request, original, revision, from, revised);
}

bool cq_composing_step(cq_composing* self, cq_status* status)
{
  const bool remains = cq_composer_step(self->composer, &self->status);
  *status = self->status;
  return remains;
}
