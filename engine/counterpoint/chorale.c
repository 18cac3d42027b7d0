#include "counterpoint/chorale.h"

#include "counterpoint/chord_model.h"
#include "counterpoint/voicer.h"

#include <string.h>

// The costs of rules that are added to the model's, in nats.
static const float unfinished = 6;      // For each way in which a close sounds open
static const float foreign_opening = 3; // A first bass note that is not the tonic
static const float against_mode = 3;    // A note that the mode alters, as B flat is in D Dorian
static const float same_root = 1;
static const float same_root_on_accent = 3;
static const float passing_clash = 0.25F; // For each voice that a later note of a span clashes with
static const float leaping_clash = 2;

// A state that is this far behind the best is dropped.
static const float beam = 14;

// A route to a state that is this far behind the best is all but never drawn.
static const float negligible = 5;

// Below 1, since a product of factors is vaguer than the music that it was counted in.
static const float temperature = 0.7F;

// When sampling, a passing note fills this share of the thirds that have room for one.
static const double filled_share = 0.7;

enum {
  SPANS_A_STEP = 3,
  PASSING_LENGTH = CQ_QUARTER / 2,
  FASTEST_PASSING_TEMPO = 160,
};

// The notes of the tune that one voicing sounds under, and the states that may be that voicing.
typedef struct {
  const cq_heard* first;
  const cq_heard* last;
  cq_key key;
  bool closes;         // It is the last of its phrase
  cq_shortlist states; // Each has the cost of its paths so far
  cq_voiced_chord chosen;
} span;

struct cq_harmoniser {
  cq_chorale_task task;
  cq_voicing_counts counts;
  cq_voice_costs costs;
  cq_chord_model model; // In the mode of `costs.key`
  cq_random random;
  span* spans;
  size_t span_count;
  size_t done;
  cq_parts parts;
  cq_heard tune[];
};

// 1. The model's path

// Notes between the beats pass over the chord, unless they are long or come after a rest.
static bool takes_chord(const cq_heard* heard, const cq_heard* chord, const cq_heard* end)
{
  const cq_note* note = &heard->note;
  const int32_t beat = cq_metre_beat(note->metre);
  return note->in_bar % beat == 0 || heard + 1 == end || heard->phrase_start ||
         heard[1].phrase_start || heard[1].note.onset - note->onset >= CQ_MIN(beat, CQ_QUARTER) ||
         cq_note_start(note) - cq_note_end(&heard[-1].note) >= CQ_QUARTER / 2 ||
         note->onset - chord->note.onset >= 2 * beat;
}

static void find_spans(cq_harmoniser* work)
{
  const cq_key fixed = work->task.limits.key;
  const cq_heard* end = work->tune + work->task.count;
  for (const cq_heard* next = work->tune; next < end;) {
    span* found = &work->spans[work->span_count++];
    found->first = next++;
    while (next < end && !takes_chord(next, found->first, end)) {
      ++next;
    }
    found->last = next - 1;
    found->key = fixed.scale ? fixed : found->first->key;
    found->closes = next == end || next->phrase_start;
  }
}

// The model counts roots from the tonic.
static int in_key(const span* now, const cq_candidate* state)
{
  return cq_sonority_moved(state->sonority, -now->key.tonic);
}

// Lists the likeliest voicings of the chords that hold the span's first note.
static void find_states(cq_harmoniser* work, const span* now, cq_shortlist* found)
{
  const cq_key key = cq_key_of_mode(now->key.tonic, (cq_church_mode)now->key.mode);
  if (!work->costs.key.scale || key.mode != work->costs.key.mode) {
    cq_chord_model_make(&work->model, &work->counts.of, (cq_church_mode)key.mode);
  }
  work->costs.key = key;
  const cq_note* note = &now->first->note;
  const cq_voicing_task task = {
      &work->costs, &work->task.limits, note->pitch,
      cq_dissonance_with(&work->task.others, cq_note_start(note), cq_note_end(&now->last->note))};
  const unsigned altered =
      cq_key_numbered(key.tonic + 12 * key.minor).scale & ~(key.scale | cq_class_bit(note->pitch));
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    const cq_chord_member top = cq_sonority_member(sonority, note->pitch);
    if (top != CQ_MEMBERS) {
      cq_candidate bare = {.voiced.chord = cq_sonority_chord(sonority),
                           .sonority = (uint8_t)sonority};
      const int number = in_key(now, &bare);
      // A triad pays for the tone that it doubles, so a seventh chord pays as much.
      bare.cost = work->model.rarity[number] + work->model.tune[number][top] +
                  (sonority / 12 >= CQ_DOMINANT_SEVENTH ? work->costs.doubled[CQ_ROOT] : 0) +
                  (bare.voiced.chord.tones & altered ? against_mode : 0);
      cq_offer_voicings(&task, bare, found);
    }
  }
}

static float passing_cost(const span* now, const cq_voiced_chord* voiced)
{
  float cost = 0;
  for (const cq_heard* heard = now->first + 1; heard <= now->last; ++heard) {
    const int pitch = heard->note.pitch;
    const bool by_step = abs(pitch - heard[-1].note.pitch) <= 2;
    for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
      const int other = voiced->pitches[voice];
      const bool crosses = (pitch - other) * (now->first->note.pitch - other) <= 0;
      if (other && (crosses || cq_is_clash(pitch - other))) {
        cost += by_step && !crosses ? passing_clash : leaping_clash;
      }
    }
  }
  return cost;
}

// The costs that find_states left out: the bass, the span's later notes, and an opening or a close.
static float state_cost(const cq_harmoniser* work, const span* now, const cq_candidate* state)
{
  const cq_chord_model* model = &work->model;
  const int number = in_key(now, state);
  const int bass = state->voiced.pitches[CQ_BASS];
  const cq_chord_member bottom = bass ? cq_sonority_member(state->sonority, bass) : CQ_ROOT;
  // The rarity only ranked the list: from here on the transitions stand for it.
  float cost =
      model->bass[number][bottom] - model->rarity[number] + passing_cost(now, &state->voiced);
  if (now == work->spans || now->closes) {
    cost += model->closes[number] + model->closing_bass[bottom] +
            (number / 12 > CQ_MINOR_TRIAD ? unfinished : 0);
  }
  if (now == work->spans) {
    cost += bass % 12 == now->key.tonic ? 0 : foreign_opening;
  }
  if (work->task.closes && now + 1 == work->spans + work->span_count) {
    const int root = state->voiced.chord.root;
    cost += root == now->key.tonic || root == now->first->note.pitch % 12 ? 0 : unfinished;
    cost += bottom == CQ_ROOT ? 0 : unfinished;
  }
  return cost;
}

static float progression_cost(const cq_chord_model* model, const span* now, int from, int to)
{
  const cq_note* note = &now->first->note;
  float cost = model->follows[from][to];
  if (from % 12 == to % 12) {
    const bool accented =
        now->closes || cq_metre_accent(note->metre, note->in_bar) > CQ_ACCENT_BEAT;
    cost += accented ? same_root_on_accent : same_root;
  }
  return cost + (now->closes ? model->approaches[cq_root_degree(to)][cq_root_degree(from)] : 0);
}

// Takes the cheapest of some routes, or when sampling draws one. Returns their joint cost, and
// overwrites theirs.
static float choose(cq_harmoniser* work, float* routes, size_t count, uint8_t* choice)
{
  *choice = 0;
  for (size_t i = 1; i < count; ++i) {
    *choice = routes[i] < routes[*choice] ? (uint8_t)i : *choice;
  }
  const float least = routes[*choice];
  if (!work->task.sampled) {
    return least;
  }
  float sum = 0;
  for (size_t i = 0; i < count; ++i) {
    routes[i] = routes[i] > least + negligible ? 0 : expf((least - routes[i]) / temperature);
    sum += routes[i];
  }
  *choice = (uint8_t)cq_random_choose(&work->random, routes, count);
  return least - temperature * logf(sum);
}

// Chooses the state of the last span that leads to a new one. Returns the cost of getting there.
static float reach(cq_harmoniser* work, const span* now, cq_candidate* state)
{
  const span* last = now - 1;
  const cq_tune_move tune = {last->first->note.pitch, last->last->note.pitch,
                             now->first->note.pitch};
  const int to = in_key(now, state);
  float routes[CQ_MOST_CANDIDATES] = {0};
  float most = INFINITY; // A route that costs more has lost already
  size_t count = 0;
  for (; count < last->states.count && last->states.items[count].cost < most; ++count) {
    const cq_candidate* from = &last->states.items[count];
    float cost = from->cost + progression_cost(&work->model, now, in_key(now, from), to);
    if (cost <= most) {
      cost += cq_leading_cost(&work->costs, tune, &from->voiced, &state->voiced, most - cost);
    }
    routes[count] = cost;
    most = CQ_MIN(most, cost + (work->task.sampled ? negligible : 0));
  }
  return choose(work, routes, count, &state->before);
}

// One step of Viterbi's algorithm, or when sampling of the forward algorithm.
static void step_forward(cq_harmoniser* work, span* now)
{
  cq_shortlist found = {0};
  find_states(work, now, &found);
  cq_shortlist* states = &now->states;
  for (cq_candidate* state = found.items; state < found.items + found.count; ++state) {
    state->cost +=
        state_cost(work, now, state) + (now == work->spans ? 0 : reach(work, now, state));
    cq_shortlist_offer(states, *state);
  }
  const float least = states->items[0].cost;
  while (states->items[states->count - 1].cost - least > beam) {
    --states->count;
  }
  for (size_t i = 0; i < states->count; ++i) {
    states->items[i].cost -= least;
  }
}

static void trace_back(cq_harmoniser* work)
{
  const cq_shortlist* final = &work->spans[work->span_count - 1].states;
  float routes[CQ_MOST_CANDIDATES] = {0};
  for (size_t i = 0; i < final->count; ++i) {
    routes[i] = final->items[i].cost;
  }
  uint8_t choice = 0;
  choose(work, routes, final->count, &choice);
  for (size_t i = work->span_count; i--;) {
    span* now = &work->spans[i];
    now->chosen = now->states.items[choice].voiced;
    choice = now->states.items[choice].before;
  }
}

// 2. The second pass, which fills thirds with passing notes

static bool has_room_to_pass(const span* now)
{
  const cq_note* last = &now->last->note;
  const cq_note* next = &now[1].first->note;
  const cq_ticks passes = cq_note_start(next) - PASSING_LENGTH;
  return last->tempo <= FASTEST_PASSING_TEMPO &&
         next->onset - now->first->note.onset >= 2 * PASSING_LENGTH &&
         next->onset - last->onset >= PASSING_LENGTH && passes > cq_note_start(&now->first->note) &&
         cq_note_end(last) > passes + PASSING_LENGTH / 2;
}

// The step between two notes a third apart, or 0.
static int step_between(cq_key key, int from, int to)
{
  const int size = abs(to - from);
  if (!from || (size != 3 && size != 4)) {
    return 0;
  }
  const int step = (cq_key_step(key, from) + cq_key_step(key, to)) / 2;
  const int pitch = size == 4 ? (from + to) / 2 : cq_key_pitch(key, step);
  const bool between = (pitch - from) * (to - pitch) > 0;
  return between && cq_key_holds(key, pitch) ? pitch : 0;
}

// Whether a voice may pass from `from` through `pitch` to `to`, while another voice has `start`,
// `now` and `next` at the same three moments.
static bool goes_with(int from, int pitch, int to, int start, int now, int next)
{
  const int size = abs(pitch - now);
  return size > 1 && (pitch < now) == (from < now) && !cq_are_consecutive(pitch, now, to, next) &&
         (start == now || (cq_is_consonant(size) && !cq_is_perfect(size)));
}

// What sounds at the end of a span, once voices have passed on their way to the next chord.
static cq_voiced_chord pass(cq_harmoniser* work, const span* now)
{
  cq_voiced_chord late = now->chosen;
  const uint8_t* start = now->chosen.pitches;
  const uint8_t* next = now[1].chosen.pitches;
  const cq_ticks end = cq_note_start(&now[1].first->note);
  const cq_dissonances clashes = cq_dissonance_with(&work->task.others, end - PASSING_LENGTH, end);
  for (size_t voice = CQ_LOWER_VOICES; voice--;) {
    const int pitch = step_between(now->key, start[voice], next[voice]);
    bool fits = cq_limits_allow(&work->task.limits, pitch) && clashes.of[pitch % 12] == 0 &&
                goes_with(start[voice], pitch, next[voice], now->first->note.pitch,
                          now->last->note.pitch, now[1].first->note.pitch);
    for (size_t other = 0; other < CQ_LOWER_VOICES; ++other) {
      fits &= other == voice || !start[other] ||
              goes_with(start[voice], pitch, next[voice], start[other], late.pitches[other],
                        next[other]);
    }
    if (fits && (!work->task.sampled || cq_random_unit(&work->random) < filled_share)) {
      late.pitches[voice] = (uint8_t)pitch;
    }
  }
  return late;
}

static void add_note(cq_parts* parts, const cq_voiced_chord* voiced, cq_lower_voice voice,
                     cq_note note, cq_ticks end)
{
  note.pitch = voiced->pitches[voice];
  note.length = (int32_t)(end - cq_note_start(&note));
  parts->notes[parts->count++] =
      (cq_part_note){note, voiced->pitches[CQ_ALTO] ? (uint8_t)voice : 0};
}

static void write_span(cq_harmoniser* work, const span* now)
{
  const cq_ticks end = cq_note_end(&now->last->note);
  cq_voiced_chord late = now->chosen;
  cq_note passing = now->last->note;
  if (!now->closes && has_room_to_pass(now)) {
    late = pass(work, now);
    const cq_note* next = &now[1].first->note;
    const int32_t later = (int32_t)(next->onset - PASSING_LENGTH - passing.onset);
    passing.onset += later;
    passing.in_bar = (passing.in_bar + later) % cq_metre_bar(passing.metre);
    passing.deviation = next->deviation;
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    if (now->chosen.pitches[voice]) {
      const bool passes = late.pitches[voice] != now->chosen.pitches[voice];
      add_note(&work->parts, &now->chosen, voice, now->first->note,
               passes ? cq_note_start(&passing) : end);
    }
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    if (late.pitches[voice] != now->chosen.pitches[voice]) {
      add_note(&work->parts, &late, voice, passing, end);
    }
  }
}

// 3. Running both

cq_harmoniser* cq_harmoniser_new(const cq_chorale_task* task)
{
  cq_harmoniser* work = calloc(1, sizeof(cq_harmoniser) + task->count * sizeof(cq_heard));
  if (!work) {
    return NULL;
  }
  work->spans = calloc(task->count + 1, sizeof(span));
  work->parts.notes = calloc(task->count + 1, sizeof(cq_part_note) * 2 * CQ_LOWER_VOICES);
  if (!work->spans || !work->parts.notes) {
    cq_harmoniser_free(work);
    return NULL;
  }
  work->task = *task;
  memcpy(work->tune, task->tune, task->count * sizeof(cq_heard));
  work->random.state = cq_mix(0, task->seed);
  find_spans(work);
  cq_blend_voicings(task->layers, &work->counts);
  cq_voice_costs_make(&work->costs, &work->counts.of);
  return work;
}

void cq_harmoniser_free(cq_harmoniser* work)
{
  if (work) {
    free(work->parts.notes);
    free(work->spans);
    free(work);
  }
}

bool cq_harmoniser_step(cq_harmoniser* work, cq_parts* parts)
{
  if (work->done < work->span_count) {
    for (int i = 0; i < SPANS_A_STEP && work->done < work->span_count; ++i) {
      step_forward(work, &work->spans[work->done++]);
    }
    return true;
  }
  if (work->span_count) {
    trace_back(work);
  }
  for (size_t i = 0; i < work->span_count; ++i) {
    write_span(work, &work->spans[i]);
  }
  *parts = work->parts;
  work->parts.notes = NULL;
  return false;
}

cq_status cq_harmonise(const cq_chorale_task* task, cq_parts* parts)
{
  cq_harmoniser* work = cq_harmoniser_new(task);
  if (!work) {
    return CQ_NO_MEMORY;
  }
  while (cq_harmoniser_step(work, parts)) {
  }
  cq_harmoniser_free(work);
  return CQ_OK;
}
