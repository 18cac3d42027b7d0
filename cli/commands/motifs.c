#include "analysis/grammar_turtle.h"
#include "analysis/motif_pictures.h"
#include "consequent/base.h"
#include "files/files.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/progress.h"

#include <inttypes.h>

extern const cq_command cq_motifs_command;

enum {
  MOST_COUNT = 9999
};

typedef struct {
  cq_ranking ranking;
  cq_grammar_request segmentation;
  bool segment; // List the grammar's motifs
  const char* svg;
  const char* turtle;
  const char* similarity;
} request;

static void print_motifs(const cq_analysed_piece* piece, const cq_motifs* motifs)
{
  static const char* const kinds[] = {"line", "chords", "section"};
  puts("pattern\toccurrence\tonset_ticks\tpitch\ttransformation\tkind\tsalience\tvoice");
  for (size_t motif = 0; motif < cq_motif_count(motifs); ++motif) {
    const cq_found_motif found = cq_motif_at(motifs, motif);
    for (size_t i = 0; i < found.occurrences; ++i) {
      const cq_found_occurrence occurrence = cq_motif_occurrence(motifs, motif, i);
      for (size_t j = 0; j < occurrence.count; ++j) {
        const cq_written* note = &piece->notes[occurrence.notes[j]];
        printf("%zu\t%zu\t%" PRId64 "\t%d\t%s\t%s\t%.0f\t%d\n", motif + 1, i + 1,
               piece->times[note->tag].onset, note->pitch, occurrence.name, kinds[found.kind],
               found.salience, note->voice + 1);
      }
    }
  }
}

static cq_status search(const request* wanted, const cq_analysed_piece* piece,
                        cq_motif_grammar** grammar, cq_motifs** motifs)
{
  cq_status status = CQ_OK;
  if (wanted->segment || wanted->turtle) {
    status = cq_motif_grammar_find(&piece->score, &wanted->segmentation, grammar);
    cq_hide_progress();
  }
  if (status == CQ_OK) {
    status = wanted->segment ? cq_motifs_of_grammar(*grammar, wanted->ranking.most, motifs)
                             : cq_motifs_rank(&piece->score, &wanted->ranking, motifs);
    cq_hide_progress();
  }
  return status;
}

static int find_motifs(const request* wanted, const char* path)
{
  const char* title = cq_base_name(path);
  cq_analysed_piece piece;
  cq_motif_grammar* grammar = NULL;
  cq_motifs* motifs = NULL;
  int exit = cq_fail_if(path, cq_piece_read(path, &piece));
  const cq_status status = exit ? CQ_OK : search(wanted, &piece, &grammar, &motifs);
  exit = status == CQ_OK ? exit : cq_fail(path, cq_status_text(status));
  if (!exit) {
    print_motifs(&piece, motifs);
  }
  if (!exit && wanted->svg) {
    exit = cq_fail_if(wanted->svg, cq_motif_roll_write(wanted->svg, title, &piece, motifs));
  }
  if (!exit && wanted->turtle) {
    exit =
        cq_fail_if(wanted->turtle, cq_grammar_turtle_write(wanted->turtle, title, &piece, grammar));
  }
  if (!exit && wanted->similarity) {
    exit = cq_fail_if(wanted->similarity, cq_self_similarity_write(wanted->similarity, &piece));
  }
  cq_motifs_free(motifs);
  cq_motif_grammar_free(grammar);
  cq_piece_free(&piece);
  return exit;
}

static int take_measure(void* handle, const char* option, const char* name)
{
  (void)option;
  request* wanted = handle;
  cq_grammar_request* settings = &wanted->segmentation;
  if (settings->measure_count == CQ_MOST_MEASURES) {
    return cq_usage_error(&cq_motifs_command, "more than %d measures", CQ_MOST_MEASURES);
  }
  settings->measures[settings->measure_count++] = name;
  return cq_is_measure(name)
             ? CQ_EXIT_OK
             : cq_usage_error(&cq_motifs_command, "--measure takes a name such as seqDC_DIALGrp");
}

static int run(int argc, char** argv)
{
  request wanted = {.ranking = {.runs = CQ_USUAL_RUNS, .progress = cq_show_steps},
                    .segmentation = {.gamma = CQ_USUAL_GAMMA, .progress = cq_show_steps}};
  cq_grammar_request* settings = &wanted.segmentation;
  uint32_t most = 0;
  uint32_t seed = 0;
  const char* gamma = NULL;
  bool* segment = &wanted.segment;
  const cq_option options[] = {
      {"most", &most, .least = 1, MOST_COUNT},
      {"svg", .output = &wanted.svg},
      {"turtle", .output = &wanted.turtle},
      {"similarity", .output = &wanted.similarity},
      {"seed", &seed, .most = MOST_COUNT},
      {"runs", &wanted.ranking.runs, .most = MOST_COUNT},
      {"segment", .given = segment},
      {"measure", .each = take_measure, &wanted, .given = segment},
      {"across-voices", .given = &settings->across_voices},
      {"genetic", .given = &settings->genetic},
      {"generations", &settings->generations, .given = segment, .least = 1, MOST_COUNT},
      {"gamma", .text = &gamma, .given = segment}};
  const int status = cq_read_options(&cq_motifs_command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (gamma &&
      !(cq_parse_number(gamma, &settings->gamma) && settings->gamma > 0 && settings->gamma <= 1)) {
    return cq_usage_error(&cq_motifs_command, "--gamma takes a number above 0, up to 1");
  }
  wanted.segment |= settings->across_voices || settings->genetic;
  wanted.ranking.most = most;
  wanted.ranking.seed = settings->seed = seed;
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
