#include "counterpoint/reply_maker.h"

#include "consequent/base.h"
#include "counterpoint/hymns.h"
#include "counterpoint/replies.h"
#include "memory/model.h"

#include <limits.h>
#include <string.h>

enum {
  // The next note is unknown, so these, which need to be resolved, are a risk.
  DISSONANT_TUNE = 6 * CQ_NAT,
  CHROMATIC_CHORD = 2 * CQ_NAT,
  EVADED_CLOSE = 3 * CQ_NAT / 2, // Any tonic in the tune may turn out to be its last note
  MOST_JITTER = CQ_NAT,          // The most that the seed adds
  REMEMBERED_NOTES = 48,
  LIKELY_NOTES = 6,
  LIKELY_NEXT_NOTES = 3,
  LIKELY_REPLIES = 24, // To each of those next notes
};

struct cq_reply_maker {
  cq_voicing_counts counts; // Those that `model` and `plain` were made from
  cq_chord_model model;
  cq_voicing_limits limits;
  cq_reply_table plain; // Before any looking ahead
  cq_voicing_counts latest_counts;
  cq_replies made;
};

cq_reply_maker* cq_reply_maker_new(void)
{
  return calloc(1, sizeof(cq_reply_maker));
}

void cq_reply_maker_free(cq_reply_maker* maker)
{
  free(maker);
}

static bool same_key(cq_key a, cq_key b)
{
  return a.tonic == b.tonic && a.scale == b.scale && a.mode == b.mode;
}

static bool same_limits(const cq_voicing_limits* a, const cq_voicing_limits* b)
{
  return a->kind == b->kind && a->lowest == b->lowest && a->highest == b->highest &&
         same_key(a->key, b->key);
}

static int risk(cq_key key, const cq_voiced_chord* reply, int tune)
{
  const bool on_tonic = tune % 12 == key.tonic;
  if (reply->sonority == CQ_NO_SONORITY) {
    return on_tonic && cq_sonority_member(12 * key.minor + key.tonic, reply->pitches[CQ_BASS]) ==
                           CQ_MEMBERS
               ? EVADED_CLOSE
               : 0;
  }
  const unsigned leading_note = key.minor ? 1U << ((key.tonic + 11U) % 12) : 0;
  const unsigned known = key.scale | leading_note | 1U << (unsigned)(tune % 12);
  return (on_tonic && reply->sonority % 12 != key.tonic ? EVADED_CLOSE : 0) +
         (cq_voicing_clashes(reply, tune) ? DISSONANT_TUNE : 0) +
         (cq_sonority_classes(reply->sonority) & ~known ? CHROMATIC_CHORD : 0);
}

static void make_rows(cq_reply_maker* maker, cq_key key)
{
  cq_reply_table* plain = &maker->plain;
  cq_chord_model_make(&maker->model, &maker->counts.of, key);
  plain->kind = maker->limits.kind;
  plain->leading = maker->model.leading;
  const cq_voicing_limits* limits = &maker->limits;
  for (int tune = 0; tune < CQ_PITCHES; ++tune) {
    const int below = tune - 12;
    if (below >= 0 && plain->rows[below][0].sonority != CQ_NO_SONORITY &&
        cq_soprano_of(limits, below) == cq_soprano_of(limits, tune)) {
      plain->counts[tune] = plain->counts[below];
      memcpy(plain->rows[tune], plain->rows[below], sizeof(plain->rows[tune]));
    } else {
      plain->counts[tune] = (uint8_t)cq_find_voicings(
          &maker->model, limits, tune, (cq_dissonances){0}, plain->rows[tune], CQ_REPLIES_A_PITCH);
    }
  }
  for (int tune = 0; tune < CQ_PITCHES; ++tune) {
    for (size_t i = 0; i < plain->counts[tune]; ++i) {
      plain->rows[tune][i].cost += (uint16_t)risk(key, &plain->rows[tune][i], tune);
    }
  }
}

static void update_rows(cq_reply_maker* maker, const cq_reply_request* request, cq_key key)
{
  cq_blend_voicings(request->layers, &maker->latest_counts);
  bool same =
      same_key(key, maker->model.leading.key) && same_limits(&request->limits, &maker->limits);
  for (size_t i = 0; same && i < CQ_VOICING_COUNTS; ++i) {
    same = maker->counts.all[i] == maker->latest_counts.all[i];
  }
  if (!same) {
    maker->counts = maker->latest_counts;
    maker->limits = request->limits;
    make_rows(maker, key);
  }
}

// Returns the likeliest pitch and its probability, and strikes it out.
static uint8_t take_likeliest(float probabilities[CQ_PITCHES], float* probability)
{
  size_t best = 0;
  for (size_t pitch = 1; pitch < CQ_PITCHES; ++pitch) {
    best = probabilities[pitch] > probabilities[best] ? pitch : best;
  }
  *probability = probabilities[best];
  probabilities[best] = 0;
  return (uint8_t)best;
}

static int cost_of_going_on(const cq_reply_table* plain, cq_tune_move tune,
                            const cq_voiced_chord* from)
{
  int least = INT_MAX;
  for (size_t i = 0; i < CQ_MIN(plain->counts[tune.to], LIKELY_REPLIES); ++i) {
    const cq_voiced_chord* next = &plain->rows[tune.to][i];
    const int progression = next->sonority == CQ_NO_SONORITY
                                ? 0
                                : plain->leading.follows[from->sonority][next->sonority];
    if (next->cost + progression < least) {
      const int cost = next->cost + cq_leading_cost(&plain->leading, tune, from, next);
      least = CQ_MIN(least, cost);
    }
  }
  return least;
}

// Adds to each reply to a pitch the mean cost of going on to the notes that are likely to follow
// it.
static void plan_row(const cq_reply_table* plain, uint8_t pitch, float followers[CQ_PITCHES],
                     cq_voiced_chord* row)
{
  float sums[CQ_REPLIES_A_PITCH] = {0};
  float total = 0;
  for (int n = 0; n < LIKELY_NEXT_NOTES; ++n) {
    float probability = 0;
    const cq_tune_move tune = {pitch, pitch, take_likeliest(followers, &probability), false};
    total += probability;
    for (size_t i = 0; i < plain->counts[pitch]; ++i) {
      sums[i] += probability * (float)cost_of_going_on(plain, tune, &row[i]);
    }
  }
  for (size_t i = 0; i < plain->counts[pitch]; ++i) {
    row[i].cost += (uint16_t)(sums[i] / total);
  }
}

static cq_situation later(cq_situation place, cq_ticks gap)
{
  place.onset += gap;
  place.in_bar = (int32_t)((place.in_bar + gap) % cq_metre_bar(place.metre));
  return place;
}

// The place of the next note, at the likeliest gap.
static cq_situation next_place(const cq_expecting* layers, const cq_history* line)
{
  float gaps[CQ_GAPS];
  cq_expect_gap(layers, line, gaps);
  size_t best = 1;
  for (size_t i = best; i < CQ_GAPS; ++i) {
    best = gaps[i] > gaps[best] ? i : best;
  }
  return later(line->last, cq_gaps[best]);
}

static void plan(const cq_reply_table* plain, const cq_reply_request* request,
                 cq_reply_table* table)
{
  const cq_expecting layers = cq_expecting_of(request->layers, NULL);
  const cq_tonality tonality = cq_tonality_told(plain->leading.key);
  cq_history line;
  cq_history_start(&line, false);
  for (size_t i = request->count - CQ_MIN(request->count, REMEMBERED_NOTES); i < request->count;
       ++i) {
    const cq_note* note = &request->tune[i].note;
    const cq_situation place = {
        .onset = note->onset, .in_bar = note->in_bar, .metre = note->metre, .tonality = tonality};
    cq_history_push(&line, &place, note->pitch);
  }
  const cq_situation place = next_place(&layers, &line);
  const cq_situation place_after = later(place, place.onset - line.last.onset);
  float coming[CQ_PITCHES];
  cq_expect_pitch(&layers, &line, &place, coming);
  for (int n = 0; n < LIKELY_NOTES; ++n) {
    float probability = 0;
    const uint8_t pitch = take_likeliest(coming, &probability);
    cq_history imagined = line;
    cq_history_push(&imagined, &place, pitch);
    float followers[CQ_PITCHES];
    cq_expect_pitch(&layers, &imagined, &place_after, followers);
    plan_row(plain, pitch, followers, table->rows[pitch]);
  }
}

cq_replies* cq_make_replies(cq_reply_maker* maker, const cq_reply_request* request)
{
  cq_reply_table* table = (cq_reply_table*)maker->made.table;
  const cq_key key =
      request->limits.key.scale ? request->limits.key : request->tune[request->count - 1].key;
  update_rows(maker, request, cq_key_of_mode(key.tonic, (cq_church_mode)key.mode));
  *table = maker->plain;
  if (request->count) {
    plan(&maker->plain, request, table);
  }
  cq_random random = {request->seed};
  for (size_t tune = 0; tune < CQ_PITCHES; ++tune) {
    for (size_t i = 0; i < table->counts[tune]; ++i) {
      table->rows[tune][i].cost += (uint16_t)cq_random_below(&random, MOST_JITTER + 1);
    }
  }
  return &maker->made;
}
