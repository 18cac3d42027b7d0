#include "partner/muse.h"

#include "consequent/base.h"
#include "partner/grid.h"

// A shorter take is passed over when we start from memory, if there is a longer one.
enum {
  SHORTEST_RECALLED_TAKE = 16
};

void cq_muse_free(cq_muse* muse)
{
  cq_composer_free(muse->composer);
  cq_model_free(muse->factory_style);
  cq_orchestra_free(&muse->orchestra);
}

void cq_muse_load_style(cq_muse* muse)
{
  const int style = cq_stage_choice(muse->stage, CQ_CONTROL_STYLE);
  cq_model_free(muse->factory_style);
  muse->factory_style = NULL;
  muse->loading_style = style >= CQ_STYLE_FIRST_FACTORY && muse->source;
}

bool cq_muse_is_loading(const cq_muse* muse)
{
  return muse->loading_style || cq_orchestra_is_loading(&muse->orchestra, muse->stage);
}

void cq_muse_go_on_loading(cq_muse* muse)
{
  if (!muse->loading_style) {
    cq_orchestra_go_on_loading(&muse->orchestra);
    return;
  }
  muse->loading_style = muse->source(
      muse->source_handle, cq_stage_choice(muse->stage, CQ_CONTROL_STYLE), &muse->factory_style);
}

cq_status cq_muse_status(const cq_muse* muse)
{
  const bool wanted = cq_stage_choice(muse->stage, CQ_CONTROL_STYLE) >= CQ_STYLE_FIRST_FACTORY;
  return cq_first_fault(cq_first_fault(muse->status, muse->orchestra.status),
                        wanted && !muse->factory_style ? CQ_NO_STYLE : CQ_OK);
}

void cq_muse_capture(cq_muse* muse, size_t which)
{
  const cq_unsettled unsettled = cq_ear_unsettled(muse->ear, muse->stage->now);
  const cq_ticks now = cq_grid_from_clock(&unsettled.grid, muse->stage->now.ticks);
  cq_orchestra_capture(&muse->orchestra, which, muse->context,
                       cq_ear_context(muse->ear, &unsettled, now, muse->context));
}

uint64_t cq_muse_chance(cq_muse* muse, const cq_turn* turn)
{
  const cq_stage* stage = muse->stage;
  if (!cq_stage_is_rolling(stage)) {
    return muse->draws++;
  }
  // Rounded, since hosts' positions differ by a frame from one pass to the next.
  const cq_ticks song = cq_stage_song(stage, cq_grid_to_clock(&turn->grid, turn->start));
  const cq_ticks step = CQ_QUARTER / 4;
  return cq_mix(stage->loops, (uint64_t)cq_floor_to(song + step / 5, step));
}

cq_layers cq_muse_layers(const cq_muse* muse)
{
  const cq_model* own = cq_memory_model(muse->memories->slots[CQ_SLOT_OWN_STYLE]);
  const bool plays_own =
      cq_stage_choice(muse->stage, CQ_CONTROL_STYLE) == CQ_STYLE_OWN && own->notes;
  return (cq_layers){plays_own ? own : muse->factory_style,
                     cq_memory_model(muse->memories->slots[CQ_SLOT_MEMORY]),
                     muse->stage->controls[CQ_CONTROL_BLEND]};
}

// Recalls the last take of some length before `end`.
static void recall(cq_muse* muse, const cq_journal* journal, size_t end, const cq_turn* turn)
{
  cq_take best = {0};
  while (end-- && best.count < SHORTEST_RECALLED_TAKE) {
    const cq_take take = cq_journal_take(journal, end);
    best = take.count > best.count && take.origin != CQ_ORIGIN_REJECTED ? take : best;
  }
  if (best.count) {
    cq_ear_recall(muse->ear, best, turn->start - cq_grid_in_bar(&turn->grid, turn->start));
  }
}

// With nothing in working memory we go on from the latest playing, or from a piece of the user's
// own style. A factory style holds no piece, so there the composer starts from its statistics.
static void start_from_memory(cq_muse* muse, const cq_turn* turn, const cq_request* request)
{
  const cq_journal* memory = cq_memory_journal(muse->memories->slots[CQ_SLOT_MEMORY]);
  const cq_journal* style = cq_memory_journal(muse->memories->slots[CQ_SLOT_OWN_STYLE]);
  const size_t takes = cq_journal_take_count(memory);
  const size_t pieces = cq_journal_take_count(style);
  if (!request->layers.style || (takes && request->layers.blend < 0.5F)) {
    recall(muse, memory, takes, turn);
  } else if (!muse->factory_style && pieces) {
    recall(muse, style, request->seed % pieces + 1, turn);
  }
}

static size_t gather_rejected(cq_muse* muse)
{
  const cq_journal* journal = cq_memory_journal(muse->memories->slots[CQ_SLOT_MEMORY]);
  size_t count = 0;
  for (size_t t = cq_journal_take_count(journal); t-- && count < CQ_MOST_REJECTED;) {
    muse->rejected[count] = cq_journal_take(journal, t);
    count += muse->rejected[count].origin == CQ_ORIGIN_REJECTED;
  }
  return count;
}

static cq_steering steering(cq_muse* muse)
{
  const cq_stage* stage = muse->stage;
  const int low = cq_stage_choice(stage, CQ_CONTROL_LOWEST);
  const int high = cq_stage_choice(stage, CQ_CONTROL_HIGHEST);
  return (cq_steering){
      .surprise = 2.0F * stage->controls[CQ_CONTROL_SURPRISE] - 1.0F,
      .density = 2.0F * stage->controls[CQ_CONTROL_DENSITY] - 1.0F,
      .fidelity = 2.0F * stage->controls[CQ_CONTROL_FIDELITY] - 1.0F,
      .development = stage->controls[CQ_CONTROL_DEVELOPMENT],
      .lowest = (uint8_t)CQ_MIN(low, high),
      .headroom = (uint8_t)(127 - CQ_MAX(low, high)),
      .key = cq_controls_key(stage->controls),
      .gesture = stage->gesture,
      .pitch_link = (cq_pitch_link)cq_stage_choice(stage, CQ_CONTROL_PITCH_LINK),
      .rhythm_link = (cq_rhythm_link)cq_stage_choice(stage, CQ_CONTROL_RHYTHM_LINK),
      .chord = stage->chord,
      .rejected = muse->rejected,
      .rejected_count = gather_rejected(muse),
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

static cq_request request_for(cq_muse* muse, const cq_turn* turn)
{
  const cq_stage* stage = muse->stage;
  const cq_unsettled unsettled = cq_ear_unsettled(muse->ear, stage->now);
  cq_request request = {
      .layers = cq_muse_layers(muse),
      .context = muse->context,
      .context_count = cq_ear_context(muse->ear, &unsettled, turn->start, muse->context),
      .motifs = cq_memory_motifs(muse->memories->slots[CQ_SLOT_MEMORY]),
      .purpose = turn->purpose,
      .ending = turn->left ? CQ_ENDING_OPEN : turn->ending,
      .start = turn->start,
      .latest_entry = turn->latest_entry,
      .length = turn->length,
      .in_bar = cq_grid_in_bar(&turn->grid, turn->start),
      .metre = turn->grid.metre,
      .tempo = turn->grid.tempo,
      .seed = cq_mix(cq_mix(0, (uint64_t)cq_stage_choice(stage, CQ_CONTROL_SEED)), turn->chance),
      .lasting_seed = (uint64_t)cq_stage_choice(stage, CQ_CONTROL_SEED),
      .texture = (cq_texture)cq_stage_choice(stage, CQ_CONTROL_TEXTURE),
      .ensemble = cq_orchestra_ready(&muse->orchestra, stage),
      .ritard = stage->controls[CQ_CONTROL_RITARD],
      .steering = steering(muse),
  };
  if (!request.context_count) {
    start_from_memory(muse, turn, &request);
    request.context_count = cq_ear_context(muse->ear, &unsettled, turn->start, muse->context);
  } else if (turn->resumes) {
    close_gap(muse->context, &request);
  }
  return request;
}

void cq_muse_compose(cq_muse* muse, const cq_turn* turn, cq_alternatives* alternatives)
{
  const cq_request request = request_for(muse, turn);
  cq_begin_alternatives(muse->composer, &request, alternatives);
}

// A loop may outlast all that it answered. Then its own last pass is what went before it.
static size_t hear_last_pass(cq_muse* muse, const cq_turn* turn, const cq_phrase* phrase)
{
  const cq_ticks pass = cq_ceil_to(phrase->end - turn->start, cq_metre_bar(turn->grid.metre));
  const size_t count = CQ_MIN(phrase->count, CQ_MOST_CONTEXT_NOTES);
  for (size_t i = 0; i < count; ++i) {
    muse->context[i] = phrase->notes[i];
    muse->context[i].note.onset -= pass;
  }
  return count;
}

void cq_muse_revise(cq_muse* muse, const cq_turn* turn, const cq_phrase* original,
                    cq_revision revision, cq_ticks from, cq_phrase* revised)
{
  cq_request request = request_for(muse, turn);
  if (!request.context_count) {
    request.context_count = hear_last_pass(muse, turn, original);
  }
  request.length = original->end - turn->start;
  request.seed = cq_mix(request.seed, muse->draws++);
  cq_begin_revision(muse->composer, &request, original, revision, from, revised);
}

bool cq_muse_step(cq_muse* muse)
{
  return cq_composer_step(muse->composer, &muse->status);
}
