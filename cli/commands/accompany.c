#include "consequent/base.h"
#include "files/added_voices.h"
#include "files/files.h"
#include "presets/preset.h"
#include "terminal/console.h"

#include <string.h>

extern const cq_command cq_accompany_command;

enum {
  CHORALE = CQ_FIFTH_SPECIES + 1,
  MOST_SEED = 9999,
  MOST_CANTUS_BARS = 1000,
};

// By cq_species, and then CHORALE.
static const char* const kinds[] = {
    "cantus-firmus",  "first-species", "second-species", "third-species",
    "fourth-species", "fifth-species", "chorale",        NULL};
static const char* const modes[] = {"ionian",     "dorian",  "phrygian", "lydian",
                                    "mixolydian", "aeolian", NULL};

typedef struct {
  long kind;
  long seed; // Or -1, as are the next three, if not given
  long mode;
  long final;
  long bars;
  cq_side side;
  bool learnt;
  bool explain;
  const char* preset;
  const char* input;
  const char* output;
} request;

static bool parse_name(const char* text, const char* const* names, long* value)
{
  for (*value = 0; names[*value] && strcasecmp(names[*value], text) != 0;) {
    ++*value;
  }
  return names[*value];
}

// Returns what the option takes, if that is not what it was given.
static const char* take_option(int option, request* wanted)
{
  switch (option) {
  case 'k':
    return parse_name(optarg, kinds, &wanted->kind)
               ? NULL
               : "--as takes first-species to fifth-species, chorale or cantus-firmus";
  case 'm':
    return parse_name(optarg, modes, &wanted->mode)
               ? NULL
               : "--mode takes ionian, dorian, phrygian, lydian, mixolydian or aeolian";
  case 's':
    return cq_parse_integer(optarg, 0, MOST_SEED, &wanted->seed) ? NULL : "--seed takes 0 to 9999";
  case 'f':
    return cq_parse_integer(optarg, 12, 115, &wanted->final) ? NULL : "--final takes 12 to 115";
  case 'n':
    return cq_parse_integer(optarg, 3, MOST_CANTUS_BARS, &wanted->bars) ? NULL
                                                                        : "--bars takes 3 to 1000";
  case 'a':
  case 'b':
    wanted->side = option == 'a' ? CQ_SIDE_ABOVE : CQ_SIDE_BELOW;
    return NULL;
  case 'l':
  case 'x':
    *(option == 'l' ? &wanted->learnt : &wanted->explain) = true;
    return NULL;
  default:
    *(option == 'p' ? &wanted->preset : &wanted->output) = optarg;
    return NULL;
  }
}

static const char* find_mismatch(const request* wanted, int inputs)
{
  if (wanted->kind < 0 || !*wanted->output) {
    return "needs --as KIND and -o OUT";
  }
  if (wanted->kind == CQ_CANTUS_FIRMUS) {
    return inputs || wanted->side || wanted->learnt || wanted->preset
               ? "a cantus firmus takes no MIDI file, --above, --below, --learnt or --preset"
               : NULL;
  }
  if (wanted->mode >= 0 || wanted->final >= 0 || wanted->bars >= 0) {
    return "--mode, --final and --bars are for a cantus firmus";
  }
  if (wanted->kind == CHORALE && (wanted->side || wanted->learnt || wanted->explain)) {
    return "--above, --below, --learnt and --explain are for the species";
  }
  return inputs == 1 ? NULL : "needs one MIDI file";
}

static int parse(int argc, char** argv, request* wanted)
{
  static const struct option options[] = {
      {"as", required_argument, NULL, 'k'},     {"seed", required_argument, NULL, 's'},
      {"above", no_argument, NULL, 'a'},        {"below", no_argument, NULL, 'b'},
      {"learnt", no_argument, NULL, 'l'},       {"preset", required_argument, NULL, 'p'},
      {"explain", no_argument, NULL, 'x'},      {"mode", required_argument, NULL, 'm'},
      {"final", required_argument, NULL, 'f'},  {"bars", required_argument, NULL, 'n'},
      {"output", required_argument, NULL, 'o'}, {0}};
  const char* mistake = NULL;
  for (int option;
       !mistake && (option = cq_next_option(&cq_accompany_command, argc, argv, options)) != -1;) {
    if (option == '?') {
      return CQ_EXIT_BAD_USAGE;
    }
    mistake = take_option(option, wanted);
  }
  mistake = mistake ? mistake : find_mismatch(wanted, argc - optind);
  wanted->input = argv[optind];
  return mistake ? cq_usage_error(&cq_accompany_command, "%s", mistake) : CQ_EXIT_OK;
}

// A strict rule that is broken is always named, once, where it first is.
static void report(const request* wanted, const cq_counterpoint* line)
{
  if (wanted->explain) {
    puts("bar\teighth\tpitch\trule\tkind\tasks");
  }
  cq_faults named = 0;
  for (size_t i = 0; i < line->exercise.count; ++i) {
    const cq_fux_note* note = &line->notes[i];
    for (cq_fux_rule id = 0; id < CQ_FUX_RULES; ++id) {
      const cq_fux_rule_info* rule = &cq_fux_rules[id];
      const cq_faults fault = line->faults[i] & cq_fault_if(true, id);
      const bool strict = rule->weight >= CQ_FUX_STRICT;
      if (fault && wanted->explain) {
        printf("%zu\t%d\t%d\t%s\t%s\t%s\n", note->bar + 1, note->start + 1, line->pitches[i],
               rule->name, strict ? "strict" : "taste", rule->text);
      }
      if (strict && (fault & ~named)) {
        char text[200];
        snprintf(text, sizeof(text), "no legal line was found; the best breaks %s at note %zu (%s)",
                 rule->name, note->bar + 1, rule->text);
        cq_fail(wanted->output, text);
        named |= fault;
      }
    }
  }
}

static int write_cantus(const request* wanted)
{
  // Each mode's final on the white keys.
  static const uint8_t finals[] = {60, 62, 64, 65, 55, 57};
  const cq_church_mode mode = wanted->mode < 0 ? CQ_DORIAN : (cq_church_mode)wanted->mode;
  const size_t usual_bars = 11;
  cq_counterpoint line;
  const cq_status status =
      cq_write_cantus(wanted->final < 0 ? finals[mode] : (uint8_t)wanted->final, mode,
                      wanted->bars < 0 ? usual_bars : (size_t)wanted->bars,
                      (uint64_t)CQ_MAX(wanted->seed, 0), &line);
  const char* cause = status == CQ_OK
                          ? cq_write_cantus_file(wanted->output, line.pitches, line.exercise.count)
                          : cq_status_text(status);
  if (!cause) {
    report(wanted, &line);
  }
  cq_counterpoint_free(&line);
  return cause ? cq_fail(wanted->output, cause) : CQ_EXIT_OK;
}

static int accompany(const request* wanted, const cq_midi_file* file, const cq_melody* melody,
                     cq_layers layers)
{
  const uint64_t seed = (uint64_t)CQ_MAX(wanted->seed, 0);
  const cq_species_request species = {(cq_species)wanted->kind, wanted->side, seed,
                                      wanted->learnt || wanted->preset ? &layers : NULL};
  cq_counterpoint line = {0};
  cq_parts parts;
  const cq_status status =
      wanted->kind == CHORALE
          ? cq_accompany_chorale(melody, layers, wanted->seed < 0 ? NULL : &seed, &parts)
          : cq_accompany_species(melody, &species, &line, &parts);
  const char* cause =
      status == CQ_OK ? cq_write_accompanied(wanted->output, file, &parts) : cq_status_text(status);
  if (!cause) {
    report(wanted, &line);
  }
  cq_counterpoint_free(&line);
  free(parts.notes);
  return cause ? cq_fail(wanted->output, cause) : CQ_EXIT_OK;
}

static int run(int argc, char** argv)
{
  request wanted = {.kind = -1, .seed = -1, .mode = -1, .final = -1, .bars = -1, .output = ""};
  int status = parse(argc, argv, &wanted);
  if (status || wanted.kind == CQ_CANTUS_FIRMUS) {
    return status ? status : write_cantus(&wanted);
  }
  if (cq_is_same_file(wanted.input, wanted.output)) {
    return cq_fail(wanted.input, CQ_WOULD_OVERWRITE);
  }
  cq_memory* memories[CQ_SLOT_COUNT] = {0};
  const char* cause = wanted.preset ? cq_preset_read_memories(wanted.preset, memories) : NULL;
  if (cause) {
    return cq_fail(wanted.preset, cause);
  }
  cq_midi_file file;
  cq_melody melody = {0};
  cause = cq_midi_file_read(wanted.input, &file);
  cause = cause ? cause : cq_read_melody(&file, &melody);
  status = cause ? cq_fail(wanted.input, cause)
                 : accompany(&wanted, &file, &melody, cq_preset_layers(memories));
  cq_melody_free(&melody);
  cq_midi_file_free(&file);
  cq_preset_free_memories(memories);
  return status;
}

const cq_command cq_accompany_command = {
    .name = "accompany",
    .summary = "Add counterpoint or chorale harmony to a MIDI file",
    .help = "Usage: consequent accompany --as KIND [OPTION]... IN.mid -o OUT.mid\n"
            "\n"
            "Writes the input, and one track for each voice that is added to its top voice.\n"
            "KIND is chorale, for three voices under it, or first-species, second-species,\n"
            "third-species, fourth-species or fifth-species, for one voice by Fux's rules.\n"
            "The new voices keep to the chords of the file's other notes, if it has any.\n"
            "If no legal line is found it writes the best, and names the rule that it breaks.\n"
            "With cantus-firmus it takes no input, and writes a line to practise on.\n"
            "\n"
            "  --as KIND         What to write\n"
            "  --seed N          From 0 to 9999; without one, a chorale is the likeliest\n"
            "  --above           Put the counterpoint above; by default, where there is room\n"
            "  --below           Put it below\n"
            "  --learnt          Among the legal lines, take the one most like the hymns\n"
            "  --preset BUNDLE   Learn from this preset's voices and chords as well\n"
            "  --explain         Print a table of the rules that the line still breaks\n"
            "  --mode NAME       The cantus firmus's church mode; by default, dorian\n"
            "  --final PITCH     Its last note, as a MIDI number\n"
            "  --bars N          Its length; by default, 11\n"
            "  -o, --output OUT  The file to write\n",
    .run = run,
    .choices = {{"--as", kinds, CQ_COUNT(kinds) - 1}, {"--mode", modes, CQ_COUNT(modes) - 1}},
};
