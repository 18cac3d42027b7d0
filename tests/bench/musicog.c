// MusiCog's memory and planner against the figures of Maxwell's thesis, and their cost.
// Name the parts to run (bach, folk, melodies, scale), or none for all.

#include "consequent/base.h"
#include "memory/working/working_memory.h"
#include "production/melody/planner/planner.h"
#include "tests/support/segments.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  MOST_PASSES = 20,
  MELODY_NOTES = 48, // As long as a song of the corpus
  MELODIES = 1000,
  ORCHESTRAL_NOTES = 500000,
  STYLE_NOTES = 200000,
};

static void row(const char* data, const char* measure, double value)
{
  printf("%s\t%s\t%.*f\n", data, measure, value < 1000.0 && value != floor(value) ? 3 : 0, value);
}

static double microseconds(void)
{
  return 1e6 * (double)clock() / CLOCKS_PER_SEC;
}

static cq_cueing* new_model(void)
{
  cq_cueing* cueing = cq_cueing_new();
  if (!cueing) {
    abort();
  }
  return cueing;
}

// -1 stands for any level or tier.
static double count_nodes(const cq_cueing* cueing, cq_aspect aspect, int level, int tier)
{
  const cq_graph* graph = cq_cueing_graph(cueing);
  size_t count = 0;
  for (size_t i = CQ_ROOTS; i < graph->node_count; ++i) {
    const cq_node* node = &graph->nodes[i];
    count += node->depth && node->aspect == aspect && (level < 0 || node->level == level) &&
             (tier < 0 || node->tier == tier);
  }
  return (double)count;
}

// The thesis counts inputs, and gives each piece until nothing more is learnt.
static void report_compression(const char* data, const cq_cueing* cueing, size_t notes,
                               size_t events)
{
  row(data, "notes", (double)notes);
  row(data, "inputs", (double)events);
  row(data, "pitch compression", CQ_TIERS * (double)events / count_nodes(cueing, CQ_PITCH, -1, -1));
  row(data, "rhythm compression",
      CQ_TIERS * (double)events / count_nodes(cueing, CQ_RHYTHM, -1, -1));
}

// The mean load of all voices together, over one more hearing.
static void report_working_memory(const char* data, cq_cueing* cueing, segmented_piece piece)
{
  cq_load sum = {0};
  for (size_t i = 0; i < piece.count; ++i) {
    cq_cueing_learn(cueing, &piece.notes[i]);
    const cq_load load = cq_stream_load(cq_cueing_stream(cueing, piece.notes[i].voice));
    sum.elements += load.elements;
    sum.events += load.events;
  }
  cq_cueing_end_piece(cueing);
  row(data, "elements in working memory", (double)sum.elements / (double)piece.count);
  row(data, "events in working memory", (double)sum.events / (double)piece.count);
}

static void bach(void)
{
  cq_corpus corpus = cq_corpus_open("named");
  cq_cueing* cueing = new_model();
  size_t notes = 0;
  size_t events = 0;
  unsigned passes = 0;
  for (size_t i = 0; i < corpus.count && strstr(corpus.paths[i], "bwv1013"); ++i) {
    const segmented_piece piece = segments_hear(&corpus, i);
    const unsigned needed = segments_converge(cueing, piece, MOST_PASSES);
    passes = CQ_MAX(passes, needed);
    notes += piece.count;
    events += (needed + 1) * piece.count;
    if (i == 0) {
      report_working_memory("Allemande", cueing, piece);
    }
    free(piece.notes);
  }
  row("BWV 1013", "most passes to converge", passes);
  report_compression("BWV 1013", cueing, notes, events);
  row("BWV 1013", "pitch nodes", count_nodes(cueing, CQ_PITCH, -1, -1));
  static const char* const levels[CQ_LEVELS] = {"  at L1", "  at L2", "  at L3", "  at L4"};
  static const char* const tiers[CQ_TIERS] = {"  Schema", "  Invariance", "  Identity"};
  for (int level = 0; level < CQ_LEVELS; ++level) {
    row("BWV 1013", levels[level], count_nodes(cueing, CQ_PITCH, level, -1));
  }
  for (int tier = 0; tier < CQ_TIERS; ++tier) {
    row("BWV 1013", tiers[tier], count_nodes(cueing, CQ_PITCH, -1, tier));
  }
  cq_cueing_free(cueing);
  cq_corpus_free(&corpus);
}

static void folk(void)
{
  static const char* const sets[] = {"kinder", "essen"};
  for (size_t set = 0; set < CQ_COUNT(sets); ++set) {
    cq_corpus corpus = cq_corpus_open(sets[set]);
    cq_cueing* cueing = new_model();
    size_t notes = 0;
    size_t events = 0;
    for (size_t i = 0; i < corpus.count; ++i) {
      const segmented_piece piece = segments_hear(&corpus, i);
      notes += piece.count;
      events += (segments_converge(cueing, piece, MOST_PASSES) + 1) * piece.count;
      free(piece.notes);
    }
    report_compression(sets[set], cueing, notes, events);
    cq_cueing_free(cueing);
    cq_corpus_free(&corpus);
  }
}

static cq_cueing* trained_on_half(const cq_corpus* corpus)
{
  cq_cueing* cueing = new_model();
  for (size_t i = 0; i < corpus->count; ++i) {
    if (!cq_corpus_is_test(corpus, i)) {
      const segmented_piece piece = segments_hear(corpus, i);
      segments_learn(cueing, piece);
      free(piece.notes);
    }
  }
  return cueing;
}

// The best correlation of a melody's time on each pitch class with Krumhansl and Kessler's
// profiles.
static double tonality(const cq_heard* notes, size_t count)
{
  static const double profiles[2][12] = {
      {6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88},
      {6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17}};
  double times[12] = {0};
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    times[note->pitch % 12] +=
        (double)(i + 1 < count ? notes[i + 1].note.onset - note->onset : note->length);
  }
  double best = -1.0;
  for (size_t key = 0; key < 24; ++key) {
    double x = 0.0, y = 0.0, xx = 0.0, yy = 0.0, xy = 0.0;
    for (size_t i = 0; i < 12; ++i) {
      const double time = times[(i + key) % 12];
      const double rating = profiles[key / 12][i];
      x += time, y += rating, xx += time * time, yy += rating * rating, xy += time * rating;
    }
    best = fmax(best, (12 * xy - x * y) / sqrt((12 * xx - x * x) * (12 * yy - y * y)));
  }
  return best;
}

typedef struct {
  double melodies, tonality, range, moves, leaps, syncopes, phrases, contrast;
} qualities;

static void add_qualities(qualities* sum, const cq_heard* notes, size_t count)
{
  int lowest = notes->note.pitch;
  int highest = lowest;
  for (size_t i = 1; i < count; ++i) {
    const cq_tone from = cq_tone_of(&notes[i - 1].note, (cq_key){0});
    const cq_tone to = cq_tone_of(&notes[i].note, (cq_key){0});
    lowest = CQ_MIN(lowest, to.pitch);
    highest = CQ_MAX(highest, to.pitch);
    sum->leaps += abs(to.pitch - from.pitch) > 7;
    sum->syncopes += from.phase && cq_bed_encode(&from, &to) > from.beat;
    sum->phrases += notes[i].phrase_start;
    const cq_ticks before = i > 1 ? from.onset - notes[i - 2].note.onset : 0;
    if (before > 0 && to.onset > from.onset) {
      sum->contrast += fabs(log2((double)(to.onset - from.onset) / (double)before));
    }
    ++sum->moves;
  }
  sum->tonality += tonality(notes, count);
  sum->range += highest - lowest;
  ++sum->melodies;
}

static void report_qualities(const char* data, const qualities* sum)
{
  row(data, "best Krumhansl-Kessler correlation", sum->tonality / sum->melodies);
  row(data, "notes a phrase", sum->moves / (sum->phrases + sum->melodies));
  row(data, "doublings between one wait and the next", sum->contrast / sum->moves);
  row(data, "range in semitones", sum->range / sum->melodies);
  row(data, "% of moves wider than a fifth", 100.0 * sum->leaps / sum->moves);
  row(data, "% of notes syncopated", 100.0 * sum->syncopes / sum->moves);
}

static size_t plan_melody(const cq_cueing* cueing, uint64_t seed, cq_heard* notes)
{
  const cq_sources sources = {{NULL, cueing}, {0.0F, 1.0F}};
  const cq_planner_place place = {
      .first = {.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}, .pitch = 67, .velocity = 80},
      .key = cq_key_of_mode(7, CQ_IONIAN)};
  cq_random random = {cq_mix(seed, 0)};
  cq_planner planner;
  cq_motif motif;
  cq_planner_start(&planner, &sources, &place);
  cq_planner_plan(&planner, &sources, &random);
  size_t count = 0;
  while (count < MELODY_NOTES && cq_planner_next(&planner, &sources, &random, &motif)) {
    cq_planner_hear(&planner, &sources, motif.notes, motif.count);
    memcpy(notes + count, motif.notes, motif.count * sizeof(cq_heard));
    count += motif.count;
  }
  return count;
}

// Turns the model into a style, which has only what two songs share, and plans from that.
static void report_style(cq_cueing* cueing)
{
  cq_bytes bytes = {0};
  cq_cueing_write(cueing, 2, &bytes);
  cq_reader reader = {bytes.data, bytes.size, bytes.failed};
  size_t bookmark = 0;
  do {
    if (cq_cueing_read(cueing, &reader, &bookmark)) {
      abort();
    }
  } while (bookmark);
  free(bytes.data);
  qualities planned = {0};
  for (uint64_t seed = 0; seed < MELODIES; ++seed) {
    cq_heard notes[MELODY_NOTES + CQ_MOST_SEGMENT_NOTES] = {0};
    add_qualities(&planned, notes, plan_melody(cueing, seed, notes));
  }
  report_qualities("planner, from a style", &planned);
}

static void melodies(void)
{
  cq_corpus corpus = cq_corpus_open("essen");
  cq_cueing* cueing = trained_on_half(&corpus);
  qualities songs = {0}, planned = {0}, chance = {0};
  for (size_t i = 0; i < corpus.count; ++i) {
    const segmented_piece piece = segments_hear(&corpus, i);
    add_qualities(&songs, piece.notes, piece.count);
    free(piece.notes);
  }
  cq_random random = {0};
  for (uint64_t seed = 0; seed < MELODIES; ++seed) {
    cq_heard notes[MELODY_NOTES + CQ_MOST_SEGMENT_NOTES] = {0};
    const size_t count = plan_melody(cueing, seed, notes);
    add_qualities(&planned, notes, count);
    for (size_t i = 0; i < count; ++i) {
      notes[i].note.pitch =
          (uint8_t)cq_key_pitch(notes->key, 42 + (int)cq_random_below(&random, 7));
    }
    add_qualities(&chance, notes, count);
  }
  report_qualities("essen", &songs);
  report_qualities("planner", &planned);
  report_style(cueing);
  row("random diatonic", "best Krumhansl-Kessler correlation", chance.tonality / chance.melodies);
  cq_cueing_free(cueing);
  cq_corpus_free(&corpus);
}

static void report_queries(const char* data, const cq_cueing* cueing)
{
  cq_heard notes[MELODY_NOTES + CQ_MOST_SEGMENT_NOTES] = {0};
  size_t count = 0;
  const double start = microseconds();
  for (uint64_t seed = 0; seed < MELODIES; ++seed) {
    count += plan_melody(cueing, seed, notes);
  }
  row(data, "microseconds a note planned", (microseconds() - start) / (double)count);
}

static void scale(void)
{
  cq_corpus corpus = cq_corpus_open("ensemble");
  cq_cueing* cueing = new_model();
  const cq_graph* graph = cq_cueing_graph(cueing);
  row("empty", "bytes of graph", (double)(graph->node_capacity * sizeof(cq_node)));
  size_t notes = 0;
  double spent = 0.0;
  for (size_t i = 0; i < corpus.count && notes < ORCHESTRAL_NOTES; ++i) {
    const segmented_piece piece = segments_hear(&corpus, i);
    const double start = microseconds();
    segments_learn(cueing, piece);
    spent += microseconds() - start;
    free(piece.notes);
    if (i == 0) {
      report_queries("ensemble, one piece", cueing);
    }
    if (notes < STYLE_NOTES && notes + piece.count >= STYLE_NOTES) {
      cq_bytes bytes = {0};
      cq_cueing_write(cueing, 2, &bytes);
      row("ensemble, 200,000 notes", "bytes of style", (double)bytes.size);
      free(bytes.data);
    }
    notes += piece.count;
  }
  const size_t size = graph->node_count * sizeof(cq_node) + graph->arc_count * sizeof(cq_arc);
  row("ensemble", "notes", (double)notes);
  row("ensemble", "bytes a note", (double)size / (double)notes);
  row("ensemble", "microseconds a note learnt", spent / (double)notes);
  report_queries("ensemble", cueing);
  cq_cueing_free(cueing);
  cq_corpus_free(&corpus);
}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(void);
  } parts[] = {{"bach", bach}, {"folk", folk}, {"melodies", melodies}, {"scale", scale}};
  puts("data\tmeasure\tvalue");
  for (size_t i = 0; i < CQ_COUNT(parts); ++i) {
    bool wanted = argc == 1;
    for (int j = 1; j < argc; ++j) {
      wanted = wanted || !strcmp(argv[j], parts[i].name);
    }
    if (wanted) {
      parts[i].run();
    }
  }
  return 0;
}
