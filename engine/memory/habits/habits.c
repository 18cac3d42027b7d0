#include "memory/habits/habits.h"

#include "memory/habits/study.h"

#include <math.h>
#include <string.h>

enum {
  KEPT_NOTES = CQ_MOST_HEARD / 8, // Of a long piece, as the past of what follows
  HALF_TRUSTED = 2000,            // Notes, at which a layer has half the say of a vast one
  HEAVIEST = 1 << 20,
  // Every passage is studied up to this many tones, then one in two, one in three, and so on: a
  // later passage moves the weights less, and costs as much to study.
  THINNING = 8192,
};

static const int16_t first_habits[CQ_WEIGHTS] = {
#include "memory/habits/first_habits.generated.inc"
};

typedef struct {
  cq_heard notes[CQ_MOST_HEARD]; // Not yet studied
  cq_study study;
} study_room;

struct cq_habits {
  cq_weight_learner learner;
  cq_home home;
  size_t count;
  bool in_steps;
  study_room* room; // Made for the first note: a style and an empty memory need none
};

static void set_first_habits(cq_weights* weights)
{
  for (int i = 0; i < CQ_WEIGHTS; ++i) {
    weights->all[i] = (float)first_habits[i] / CQ_WEIGHT_STEPS;
  }
}

cq_habits* cq_habits_new(void)
{
  cq_habits* habits = malloc(sizeof(cq_habits));
  if (habits) {
    habits->room = NULL;
    habits->in_steps = false;
    cq_habits_clear(habits);
  }
  return habits;
}

void cq_habits_free(cq_habits* habits)
{
  if (habits) {
    free(habits->room);
    free(habits);
  }
}

void cq_habits_clear(cq_habits* habits)
{
  memset(&habits->learner, 0, sizeof habits->learner);
  set_first_habits(&habits->learner.weights);
  habits->home = (cq_home){0};
  habits->count = 0;
  if (habits->room) {
    habits->room->study.stop = 0;
  }
}

static void count_note(cq_home* home, const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  ++home->notes;
  home->velocity_sum += note->velocity;
  if (cq_note_is_drum(note)) {
    ++home->drums;
    return;
  }
  home->pitches[note->pitch] += heard->role == CQ_ROLE_MELODY;
  ++home->keys[heard->key.tonic][heard->key.mode];
  ++home->channels[note->channel];
}

// Long rests are left out, since they say nothing of how a tune moves.
static void count_cells(cq_home* home, cq_draft* draft)
{
  const cq_tune* tune = &draft->tune;
  cq_cells_init(&draft->cells, tune);
  int before = CQ_COMMON_CELLS;
  int empty = 0;
  for (int beat = tune->count ? tune->tones->at / tune->beat : 0;
       tune->count && beat <= tune->tones[tune->count - 1].at / tune->beat; ++beat) {
    const int cell = cq_cells_find(&draft->cells, tune, beat);
    empty = cell ? 0 : empty + 1;
    if (before < CQ_COMMON_CELLS && cell < CQ_COMMON_CELLS && empty < tune->beats) {
      ++home->cells[cq_cell_row(tune, beat, before)][cell];
    }
    before = cell;
  }
}

void cq_habits_study_in_steps(cq_habits* habits)
{
  habits->in_steps = true;
}

bool cq_habits_are_studying(const cq_habits* habits)
{
  return habits->room && !cq_study_is_over(&habits->room->study);
}

void cq_habits_study_on(cq_habits* habits, size_t most_tones)
{
  if (habits->room) {
    cq_study_on(&habits->learner, &habits->room->study, most_tones);
  }
}

static void begin_study(cq_habits* habits, bool ended, size_t kept)
{
  study_room* room = habits->room;
  cq_study_on(&habits->learner, &room->study, SIZE_MAX);
  cq_study_begin(&room->study, room->notes, habits->count, ended,
                 1 + habits->learner.tones / THINNING);
  count_cells(&habits->home, &room->study.draft);
  cq_study_on(&habits->learner, &room->study, habits->in_steps ? 0 : SIZE_MAX);
  memmove(room->notes, room->notes + habits->count - kept, kept * sizeof(cq_heard));
  habits->count = kept;
}

cq_status cq_habits_learn(cq_habits* habits, const cq_heard* heard)
{
  if (!habits->room && !(habits->room = calloc(1, sizeof(study_room)))) {
    return CQ_NO_MEMORY;
  }
  count_note(&habits->home, heard);
  if (habits->count == CQ_MOST_HEARD) {
    begin_study(habits, false, KEPT_NOTES);
  }
  habits->room->notes[habits->count++] = *heard;
  return CQ_OK;
}

void cq_habits_end_piece(cq_habits* habits)
{
  if (habits->count) {
    begin_study(habits, true, 0);
  }
}

void cq_habits_write(const cq_habits* habits, cq_bytes* bytes)
{
  const cq_home* home = &habits->home;
  for (int i = 0; i < CQ_WEIGHTS; ++i) {
    cq_put_signed(bytes, lroundf(habits->learner.weights.all[i] * CQ_WEIGHT_STEPS));
  }
  cq_put_unsigned(bytes, home->notes);
  cq_put_unsigned(bytes, home->drums);
  cq_put_unsigned(bytes, home->velocity_sum);
  cq_put_counts(bytes, home->pitches, CQ_PITCHES);
  cq_put_counts(bytes, home->channels, CQ_CHANNELS);
  for (size_t i = 0; i < CQ_COUNT(home->keys); ++i) {
    cq_put_counts(bytes, home->keys[i], CQ_COUNT(home->keys[i]));
  }
  for (size_t i = 0; i < CQ_CELL_ROWS; ++i) {
    cq_put_counts(bytes, home->cells[i], CQ_COMMON_CELLS);
  }
}

cq_status cq_habits_read(cq_habits* habits, cq_reader* reader)
{
  cq_home* home = &habits->home;
  for (int i = 0; i < CQ_WEIGHTS; ++i) {
    habits->learner.weights.all[i] =
        (float)cq_get_signed(reader, -HEAVIEST, HEAVIEST) / CQ_WEIGHT_STEPS;
  }
  home->notes = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  home->drums = (uint32_t)cq_get_unsigned(reader, home->notes);
  home->velocity_sum = cq_get_unsigned(reader, (uint64_t)home->notes * 127);
  cq_get_counts(reader, home->pitches, CQ_PITCHES);
  cq_get_counts(reader, home->channels, CQ_CHANNELS);
  for (size_t i = 0; i < CQ_COUNT(home->keys); ++i) {
    cq_get_counts(reader, home->keys[i], CQ_COUNT(home->keys[i]));
  }
  for (size_t i = 0; i < CQ_CELL_ROWS; ++i) {
    cq_get_counts(reader, home->cells[i], CQ_COMMON_CELLS);
  }
  if (reader->failed) {
    cq_habits_clear(habits);
    return CQ_DAMAGED;
  }
  return CQ_OK;
}

static float trust(const cq_habits* habits)
{
  return (float)habits->home.notes / ((float)habits->home.notes + HALF_TRUSTED);
}

void cq_habits_blend(const cq_habits* style, const cq_habits* memory, float blend,
                     cq_weights* weights)
{
  const cq_habits* const layers[] = {style, memory};
  const float shares[] = {memory ? blend : 1, style ? 1 - blend : 1};
  float total = 0;
  set_first_habits(weights);
  for (size_t layer = 0; layer < CQ_COUNT(layers); ++layer) {
    const cq_habits* habits = layers[layer];
    const float say = habits ? shares[layer] * trust(habits) : 0;
    total += say;
    for (int i = 0; habits && say > 0 && i < CQ_WEIGHTS; ++i) {
      weights->all[i] += say / total * (habits->learner.weights.all[i] - weights->all[i]);
    }
  }
}

const cq_home* cq_habits_home(const cq_habits* habits)
{
  return &habits->home;
}
