#include "consequent/base.h"
#include "files/files.h"
#include "files/grammar_turtle.h"
#include "pictures/motif_pictures.h"
#include "terminal/console.h"
#include "terminal/progress.h"

#include <inttypes.h>

extern const cq_command cq_motifs_command;

enum {
  MOST_COUNT = 9999
};

typedef struct {
  cq_ranking ranking;
  cq_segmentation segmentation;
  bool segment; // List the grammar's motifs
  bool own_measures;
  const char* svg;
  const char* turtle;
  const char* similarity;
} request;

static void print_patterns(const cq_piece* piece, const cq_patterns* list,
                           const cq_segmentation* settings)
{
  static const char* const kinds[] = {"line", "chords", "section"};
  puts("pattern\toccurrence\tonset_ticks\tpitch\ttransformation\tkind\tsalience\tvoice");
  for (size_t motif = 0; motif < list->count; ++motif) {
    const cq_pattern* pattern = &list->patterns[motif];
    for (uint32_t i = pattern->occurrences.begin; i < pattern->occurrences.end; ++i) {
      char room[CQ_OCCURRENCE_NAME_SIZE];
      const char* name = cq_occurrence_name(list, pattern, i, settings, room);
      for (uint32_t j = list->occurrences[i].notes.begin; j < list->occurrences[i].notes.end; ++j) {
        const cq_written* note = &piece->notes[list->notes[j]];
        printf("%zu\t%" PRIu32 "\t%" PRId64 "\t%d\t%s\t%s\t%.0f\t%d\n", motif + 1,
               i - pattern->occurrences.begin + 1, piece->times[note->tag].onset, note->pitch, name,
               kinds[pattern->kind], pattern->salience, note->voice + 1);
      }
    }
  }
}

static cq_status search(const request* wanted, const cq_piece* piece, cq_grammar* grammar,
                        cq_patterns* list)
{
  cq_status status = CQ_OK;
  if (wanted->segment || wanted->turtle) {
    status = cq_segment(&piece->score, &wanted->segmentation, grammar);
    cq_hide_progress();
  }
  if (status == CQ_OK && wanted->segment) {
    cq_patterns_of_grammar(list, grammar, &piece->score);
    list->count = wanted->ranking.most ? CQ_MIN(list->count, wanted->ranking.most) : list->count;
    status = list->status;
  } else if (status == CQ_OK) {
    status = cq_rank_motifs(&piece->score, &wanted->ranking, list);
    cq_hide_progress();
  }
  return status;
}

static int failure(const char* subject, const char* cause)
{
  return cause ? cq_fail(subject, cause) : CQ_EXIT_OK;
}

static int find_motifs(const request* wanted, const char* path)
{
  const cq_segmentation* listed = wanted->segment ? &wanted->segmentation : NULL;
  const char* title = cq_base_name(path);
  cq_piece piece;
  cq_grammar grammar = {0};
  cq_patterns list = {0};
  int exit = failure(path, cq_piece_read(path, &piece));
  const cq_status status = exit ? CQ_OK : search(wanted, &piece, &grammar, &list);
  exit = status == CQ_OK ? exit : cq_fail(path, cq_status_text(status));
  if (!exit) {
    print_patterns(&piece, &list, listed);
  }
  if (!exit && wanted->svg) {
    exit = failure(wanted->svg, cq_motif_roll_write(wanted->svg, title, &piece, &list, listed));
  }
  if (!exit && wanted->turtle) {
    exit = failure(wanted->turtle, cq_grammar_turtle_write(wanted->turtle, title, &piece,
                                                           &wanted->segmentation, &grammar));
  }
  if (!exit && wanted->similarity) {
    exit = failure(wanted->similarity, cq_self_similarity_write(wanted->similarity, &piece));
  }
  cq_patterns_free(&list);
  cq_grammar_free(&grammar);
  cq_piece_free(&piece);
  return exit;
}

static int take_measure(request* wanted, const char* name)
{
  cq_segmentation* settings = &wanted->segmentation;
  settings->measure_count = wanted->own_measures ? settings->measure_count : 0;
  wanted->own_measures = true;
  if (settings->measure_count == CQ_MOST_MEASURES) {
    return cq_usage_error(&cq_motifs_command, "more than %d measures", CQ_MOST_MEASURES);
  }
  return cq_measure_read(name, &settings->measures[settings->measure_count++])
             ? CQ_EXIT_OK
             : cq_usage_error(&cq_motifs_command, "--measure takes a name such as seqDC_DIALGrp");
}

static int take_count(request* wanted, int option, const char* text)
{
  const bool positive = option == 'n' || option == 'G';
  long value = 0;
  if (!cq_parse_integer(text, positive, MOST_COUNT, &value)) {
    const char* name = option == 'n'   ? "most"
                       : option == 'G' ? "generations"
                       : option == 'r' ? "runs"
                                       : "seed";
    return cq_usage_error(&cq_motifs_command, "--%s takes a whole number from %d to %d", name,
                          positive, MOST_COUNT);
  }
  if (option == 'n') {
    wanted->ranking.most = (size_t)value;
  } else if (option == 'G') {
    wanted->segmentation.generations = (uint32_t)value;
  } else if (option == 'r') {
    wanted->ranking.runs = (uint32_t)value;
  } else {
    wanted->ranking.seed = wanted->segmentation.seed = (uint64_t)value;
  }
  return CQ_EXIT_OK;
}

// An option's letter is a capital if it belongs to the SimSegmenter.
static int take_option(request* wanted, int option)
{
  double* gamma = &wanted->segmentation.gamma;
  wanted->segment = wanted->segment || (option >= 'A' && option <= 'Z');
  switch (option) {
  case '?':
    return CQ_EXIT_BAD_USAGE;
  case 'g':
    wanted->svg = optarg;
    return CQ_EXIT_OK;
  case 't':
    wanted->turtle = optarg;
    return CQ_EXIT_OK;
  case 'm':
    wanted->similarity = optarg;
    return CQ_EXIT_OK;
  case 'A':
    wanted->segmentation.partwise = false;
    return CQ_EXIT_OK;
  case 'E':
    wanted->segmentation.genetic = true;
    return CQ_EXIT_OK;
  case 'S':
    return CQ_EXIT_OK;
  case 'M':
    return take_measure(wanted, optarg);
  case 'Y':
    return cq_parse_number(optarg, gamma) && *gamma > 0 && *gamma <= 1
               ? CQ_EXIT_OK
               : cq_usage_error(&cq_motifs_command, "--gamma takes a number above 0, up to 1");
  default:
    return take_count(wanted, option, optarg);
  }
}

static int run(int argc, char** argv)
{
  static const struct option options[] = {{"most", required_argument, NULL, 'n'},
                                          {"svg", required_argument, NULL, 'g'},
                                          {"turtle", required_argument, NULL, 't'},
                                          {"similarity", required_argument, NULL, 'm'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"runs", required_argument, NULL, 'r'},
                                          {"segment", no_argument, NULL, 'S'},
                                          {"measure", required_argument, NULL, 'M'},
                                          {"across-voices", no_argument, NULL, 'A'},
                                          {"genetic", no_argument, NULL, 'E'},
                                          {"generations", required_argument, NULL, 'G'},
                                          {"gamma", required_argument, NULL, 'Y'},
                                          {0}};
  request wanted = {.ranking = {.runs = CQ_USUAL_RUNS, .progress = cq_show_steps},
                    .segmentation = cq_usual_segmentation()};
  wanted.segmentation.progress = cq_show_steps;
  for (int option; (option = cq_next_option(&cq_motifs_command, argc, argv, options)) != -1;) {
    if (take_option(&wanted, option) != CQ_EXIT_OK) {
      return CQ_EXIT_BAD_USAGE;
    }
  }
  if (argc - optind != 1) {
    return cq_usage_error(&cq_motifs_command, "it takes one file, not %d", argc - optind);
  }
  const char* const outputs[] = {wanted.svg, wanted.turtle, wanted.similarity};
  for (size_t i = 0; i < CQ_COUNT(outputs); ++i) {
    if (outputs[i] && cq_is_same_file(argv[optind], outputs[i])) {
      return cq_fail(argv[optind], CQ_WOULD_OVERWRITE);
    }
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
