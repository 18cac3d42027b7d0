#include "analysis/grammar_turtle.h"
#include "analysis/motif_pictures.h"
#include "files/files.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <inttypes.h>

extern const cq_command cq_motifs_command;

enum {
  MOST_COUNT = 9999
};

typedef struct {
  cq_motif_search search;
  double gamma;
  bool across_voices;
  bool segment; // List the grammar's motifs
  const char* svg;
  const char* turtle;
  const char* similarity;
} request;

static void print_motifs(const cq_analysed_piece* piece, const cq_motif_list* list)
{
  static const char* const kinds[] = {"line", "chords", "section"};
  puts("pattern\toccurrence\tonset_ticks\tpitch\ttransformation\tkind\tsalience\tvoice");
  for (size_t number = 0; number < list->count; ++number) {
    const cq_found_motif* motif = &list->motifs[number];
    for (size_t i = 0; i < motif->count; ++i) {
      const cq_occurrence* occurrence = &motif->occurrences[i];
      for (size_t j = 0; j < occurrence->count; ++j) {
        const cq_written* note = &piece->notes[occurrence->notes[j]];
        printf("%zu\t%zu\t%" PRId64 "\t%d\t%s\t%s\t%.0f\t%d\n", number + 1, i + 1,
               piece->times[note->tag].onset, note->pitch, occurrence->name, kinds[motif->kind],
               motif->salience, note->voice + 1);
      }
    }
  }
}

// Returns NULL, or the cause of failure.
static const char* search(const request* wanted, const cq_score* score, cq_music_graph** grammar,
                          cq_motif_list* motifs)
{
  cq_status status = CQ_OK;
  if (wanted->segment || wanted->turtle) {
    *grammar = cq_music_graph_new(score, !wanted->across_voices, wanted->gamma);
    status = *grammar ? cq_segment(*grammar, &wanted->search) : CQ_NO_MEMORY;
    cq_hide_progress();
  }
  if (status == CQ_OK) {
    status = wanted->segment ? cq_list_nonterminals(*grammar, wanted->search.most, motifs)
                             : cq_rank_motifs(score, &wanted->search, motifs);
    cq_hide_progress();
  }
  return cq_cause_of(status);
}

static int find_motifs(const request* wanted, const char* path)
{
  const char* title = cq_base_name(path);
  cq_analysed_piece piece;
  cq_music_graph* grammar = NULL;
  cq_motif_list motifs = {0};
  const char* cause = cq_piece_read(path, &piece);
  int exit = cq_fail_if(path, cause ? cause : search(wanted, &piece.score, &grammar, &motifs));
  if (!exit) {
    print_motifs(&piece, &motifs);
  }
  if (!exit && wanted->svg) {
    exit = cq_fail_if(wanted->svg, cq_motif_roll_write(wanted->svg, title, &piece, &motifs));
  }
  if (!exit && wanted->turtle) {
    exit =
        cq_fail_if(wanted->turtle, cq_grammar_turtle_write(wanted->turtle, title, &piece, grammar));
  }
  if (!exit && wanted->similarity) {
    exit = cq_fail_if(wanted->similarity, cq_self_similarity_write(wanted->similarity, &piece));
  }
  cq_motif_list_free(&motifs);
  cq_music_graph_free(grammar);
  cq_piece_free(&piece);
  return exit;
}

static int take_measure(void* handle, const char* option, const char* name)
{
  (void)option;
  cq_motif_search* search = handle;
  size_t count = 0;
  while (search->measures[count]) {
    ++count;
  }
  if (count == CQ_MOST_MEASURES) {
    return cq_usage_error(&cq_motifs_command, "more than %d measures", CQ_MOST_MEASURES);
  }
  search->measures[count] = name;
  return cq_is_measure(name)
             ? CQ_EXIT_OK
             : cq_usage_error(&cq_motifs_command, "--measure takes a name such as seqDC_DIALGrp");
}

static int run(const cq_command* self, int argc, char** argv)
{
  request wanted = {{.runs = CQ_USUAL_RUNS, .progress = cq_show_steps}, .gamma = CQ_USUAL_GAMMA};
  cq_motif_search* settings = &wanted.search;
  const char* gamma = NULL;
  bool* segment = &wanted.segment;
  const cq_option options[] = {
      {"most", &settings->most, .least = 1, MOST_COUNT},
      {"svg", .output = &wanted.svg},
      {"turtle", .output = &wanted.turtle},
      {"similarity", .output = &wanted.similarity},
      {"seed", &settings->seed, .most = MOST_COUNT},
      {"runs", &settings->runs, .most = MOST_COUNT},
      {"segment", .given = segment},
      {"measure", .each = take_measure, settings, .given = segment},
      {"across-voices", .given = &wanted.across_voices},
      {"genetic", .given = &settings->genetic},
      {"generations", &settings->generations, .given = segment, .least = 1, MOST_COUNT},
      {"gamma", .text = &gamma, .given = segment}};
  const int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (gamma && !(cq_parse_number(gamma, &wanted.gamma) && wanted.gamma > 0 && wanted.gamma <= 1)) {
    return cq_usage_error(&cq_motifs_command, "--gamma takes a number above 0, up to 1");
  }
  wanted.segment |= wanted.across_voices || settings->genetic;
  if (argc - optind != 1) {
    return cq_usage_error(&cq_motifs_command, "it takes one file, not %d", argc - optind);
  }
  return find_motifs(&wanted, argv[optind]);
}

const cq_command cq_motifs_command = {
    .name = "motifs",
    .summary = "Find a piece's motifs, and how each occurrence is transformed",
    .help = "Usage: consequent motifs [OPTION]... FILE\n"
            "\n"
            "Ranks the motifs of a MIDI or MuseData file, the most salient first, and prints\n"
            "a row for each note of each occurrence: pattern, occurrence, onset_ticks, pitch,\n"
            "transformation, kind, salience and voice. Ticks are the file's own.\n"
            "\n"
            "  --most N              List up to N motifs, and not just those that matter\n"
            "  --svg OUT.svg         Draw the motifs over the piano roll\n"
            "  --turtle OUT.ttl      Write the SimSegmenter's graph grammar as RDF\n"
            "  --similarity OUT.png  Draw how alike each note is to every other\n"
            "  --seed N              Seed the genetic search: 0 to 9999\n"
            "  --runs N              Its runs for paths across voices, and for chords (2)\n"
            "\n"
            "Each of the following lists the non-terminals of the grammar instead. A measure\n"
            "is named as in Madsen and Jorgensen's thesis: seqDC_DIALGrp, seqMD_PILI,\n"
            "nonSeqVertex_PLIOS, nonSeqEdge_PIAL, nonSeqBagIR_DI_Grp and so on.\n"
            "\n"
            "  --segment             Segment within the voices, by exact search\n"
            "  --measure NAME        Use this measure; repeat for several, strongest first\n"
            "  --across-voices       Join the voices' graphs, for paths across and for chords\n"
            "  --genetic             Use the genetic search even where exact search would do\n"
            "  --generations N       Stop each genetic search after N generations\n"
            "  --gamma X             Heed grouping more (toward 0) or less (toward 1; 0.97)\n",
    .run = run,
};
