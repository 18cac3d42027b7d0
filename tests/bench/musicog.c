// MusiCog's memory and planner: against the figures of Maxwell's thesis, what the planner adds to a
// phrase, and the cost. Name the parts to run (bach, folk, sequels, motifs, scale), or none
// for all.

#include "consequent/base.h"
#include "memory/working/working_memory.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"
#include "tests/support/require.h"
#include "tests/support/segments.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  MOST_PASSES = 20,
  PRIMES = 200,
  MOTIF_NOTES = 4,
  ORCHESTRAL_NOTES = 500000,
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

// Learns so many pieces, spread evenly over the first half of a set.
static cq_model* learn_some(const cq_corpus* corpus, size_t count)
{
  cq_model* model = cq_model_new();
  require_memory(model);
  for (size_t n = 0; n < count; ++n) {
    const segmented_piece piece = segments_hear(corpus, n * corpus->count / 2 / count);
    learn_piece(model, piece.notes, piece.count);
    free(piece.notes);
  }
  return model;
}

// Transposes a tune, and continues its first four bars by four. Returns the notes before the cut.
static size_t continue_tune(segmented_piece tune, cq_request request, cq_phrase* phrase)
{
  static cq_note notes[CQ_MOST_CONTEXT_NOTES];
  static cq_heard context[CQ_MOST_CONTEXT_NOTES];
  const cq_note* first = &tune.notes->note;
  const cq_ticks bar = cq_metre_bar(first->metre);
  request.start = request.latest_entry =
      first->onset - first->in_bar + (4 + (first->in_bar > 0)) * bar;
  for (size_t i = 0; i < tune.count; ++i) {
    cq_note* note = &tune.notes[i].note;
    note->pitch = (uint8_t)(note->pitch + 1 + request.seed % 6);
    if (note->onset < request.start) {
      notes[request.context_count++] = *note;
    }
  }
  hear_notes(notes, request.context_count, context);
  request.context = context;
  request.purpose = CQ_PURPOSE_CONTINUE;
  request.ending = CQ_ENDING_OPEN;
  request.length = 4 * bar;
  request.metre = first->metre;
  request.tempo = first->tempo;
  cq_composer* composer = cq_composer_new();
  require_memory(composer && cq_compose(composer, &request, phrase) == CQ_OK);
  cq_composer_free(composer);
  return request.context_count;
}

static double notes_right(const cq_corpus* corpus, const cq_model* memory, size_t first,
                          size_t learnt)
{
  static cq_phrase phrase;
  double sum = 0;
  for (size_t n = 0; n < PRIMES; ++n) {
    const segmented_piece tune =
        segments_hear(corpus, first + n * learnt / PRIMES * corpus->count / 2 / learnt);
    const size_t cut = continue_tune(
        tune, (cq_request){.layers.memory = memory, .seed = n, .steering.fidelity = 1}, &phrase);
    size_t stop = cut;
    while (stop < tune.count && tune.notes[stop].note.onset < phrase.end) {
      ++stop;
    }
    sum += shared_notes(phrase.notes, phrase.count, tune.notes + cut, stop - cut, 0);
    free(tune.notes);
  }
  return sum / PRIMES;
}

// Whether the opening of a learnt tune, in another key, brings back its next bars at Fidelity 1.
static void sequels(void)
{
  enum {
    LEARNT = 1000
  };
  cq_corpus corpus = cq_corpus_open("essen");
  cq_model* memory = learn_some(&corpus, LEARNT);
  for (int off = 0; off < 2; ++off) {
    const char* data = off ? "Cueing Model cleared" : "1,000 tunes learnt";
    row(data, "notes right after a learnt opening", notes_right(&corpus, memory, 0, LEARNT));
    row(data, "notes right after another", notes_right(&corpus, memory, corpus.count / 2, LEARNT));
    cq_cueing_clear(memory->cueing);
  }
  cq_model_free(memory);
  cq_corpus_free(&corpus);
}

static bool same_motif(const cq_note* const one[MOTIF_NOTES], const cq_heard* other)
{
  for (int i = 1; i < MOTIF_NOTES; ++i) {
    const int apart =
        one[i]->pitch - one[i - 1]->pitch - (other[i].note.pitch - other[i - 1].note.pitch);
    if (abs(apart) > 1 ||
        one[i]->onset - one[0]->onset != other[i].note.onset - other->note.onset) {
      return false;
    }
  }
  return true;
}

// The share of a phrase's runs of notes that a tune has, in rhythm and to within a semitone a move.
static double share_quoted(const cq_phrase* phrase, const segmented_piece* tunes, size_t count)
{
  size_t runs = 0;
  size_t quoted = 0;
  for (; runs + MOTIF_NOTES <= phrase->count; ++runs) {
    const cq_note* run[MOTIF_NOTES];
    for (size_t i = 0; i < MOTIF_NOTES; ++i) {
      run[i] = &phrase->notes[runs + i].note;
    }
    bool found = false;
    for (const segmented_piece* tune = tunes; tune < tunes + count; ++tune) {
      for (size_t i = 0; i + MOTIF_NOTES <= tune->count; ++i) {
        found |= same_motif(run, &tune->notes[i]);
      }
    }
    quoted += found;
  }
  return runs ? (double)quoted / (double)runs : 0;
}

// Whether the planner brings a few learnt tunes' motifs into the continuations of other tunes.
static void motifs(void)
{
  enum {
    LEARNT = 5,
    TRIALS = 2000
  };
  static cq_phrase phrase;
  cq_corpus corpus = cq_corpus_open("essen");
  segmented_piece learnt[LEARNT];
  for (size_t n = 0; n < LEARNT; ++n) {
    learnt[n] = segments_hear(&corpus, n * corpus.count / 2 / LEARNT);
  }
  cq_model* memories[] = {learn_some(&corpus, LEARNT), learn_some(&corpus, LEARNT)};
  cq_cueing_clear(memories[1]->cueing);
  double means[2] = {0};
  double squared_gain = 0;
  for (size_t n = 0; n < TRIALS; ++n) {
    double shares[2];
    for (size_t i = 0; i < 2; ++i) {
      const segmented_piece tune =
          segments_hear(&corpus, corpus.count / 2 + n % (corpus.count / 2));
      continue_tune(tune, (cq_request){.layers.memory = memories[i], .seed = n}, &phrase);
      shares[i] = share_quoted(&phrase, learnt, LEARNT);
      means[i] += shares[i] / TRIALS;
      free(tune.notes);
    }
    squared_gain += pow(shares[0] - shares[1], 2) / TRIALS;
  }
  row("5 tunes learnt", "motifs from those tunes", means[0]);
  row("Cueing Model cleared", "motifs from those tunes", means[1]);
  row("The difference", "standard error",
      sqrt((squared_gain - pow(means[0] - means[1], 2)) / TRIALS));
  for (size_t n = 0; n < LEARNT; ++n) {
    free(learnt[n].notes);
  }
  cq_model_free(memories[0]);
  cq_model_free(memories[1]);
  cq_corpus_free(&corpus);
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
    notes += piece.count;
  }
  const size_t size = graph->node_count * sizeof(cq_node) + graph->arc_count * sizeof(cq_arc);
  row("ensemble", "notes", (double)notes);
  row("ensemble", "bytes a note", (double)size / (double)notes);
  row("ensemble", "microseconds a note learnt", spent / (double)notes);
  cq_cueing_free(cueing);
  cq_corpus_free(&corpus);
}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(void);
  } parts[] = {
      {"bach", bach}, {"folk", folk}, {"sequels", sequels}, {"motifs", motifs}, {"scale", scale}};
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
