#include "consequent/band.h"
#include "files/files.h"
#include "midi/added_voices.h"
#include "presets/layers.h"
#include "terminal/console.h"
#include "terminal/options.h"

extern const cq_command cq_accompany_command;

enum {
  CHORALE = CQ_FIFTH_SPECIES + 1,
  KEYS, // These three are in the order of cq_lineup
  BASS,
  BAND,
  MOST_SEED = 9999,
  USUAL_CANTUS_BARS = 11,
  MOST_CANTUS_BARS = 1000,
};

// By cq_species, and then CHORALE and the lineups.
static const char* const kinds[] = {"cantus-firmus",
                                    "first-species",
                                    "second-species",
                                    "third-species",
                                    "fourth-species",
                                    "fifth-species",
                                    "chorale",
                                    "keys",
                                    "bass",
                                    "band",
                                    NULL};
static const char* const modes[] = {"ionian",     "dorian",  "phrygian", "lydian",
                                    "mixolydian", "aeolian", NULL};

typedef struct {
  uint32_t kind;
  uint32_t seed;
  uint32_t mode;
  uint32_t final; // Or 0 for the mode's own
  uint32_t bars;
  bool has_kind;
  bool has_seed;
  bool shapes_cantus; // --mode, --final or --bars was given
  cq_side side;
  bool learnt;
  bool explain;
  const char* preset;
  const char* style;
  const char* chords;
  const char* input;
  const char* output;
} request;

static const char* find_mismatch(const request* wanted, int inputs)
{
  if (!wanted->has_kind || !*wanted->output) {
    return "needs --as KIND and -o OUT";
  }
  if (wanted->kind == CQ_CANTUS_FIRMUS) {
    return inputs || wanted->side || wanted->learnt || wanted->preset || wanted->style ||
                   wanted->chords
               ? "a cantus firmus takes no MIDI file, --above, --below, --learnt, --preset, "
                 "--style or --chords"
               : NULL;
  }
  if (wanted->shapes_cantus) {
    return "--mode, --final and --bars are for a cantus firmus";
  }
  if (wanted->kind >= CHORALE && (wanted->side || wanted->learnt || wanted->explain)) {
    return "--above, --below, --learnt and --explain are for the species";
  }
  return inputs == 1 ? NULL : "needs one MIDI file";
}

static int parse(int argc, char** argv, request* wanted)
{
  bool above = false;
  bool below = false;
  bool* shapes = &wanted->shapes_cantus;
  const cq_option options[] = {
      {"as", &wanted->kind, .given = &wanted->has_kind, .words = kinds},
      {"seed", &wanted->seed, .given = &wanted->has_seed, .most = MOST_SEED},
      {"above", .given = &above},
      {"below", .given = &below},
      {"learnt", .given = &wanted->learnt},
      {"preset", .text = &wanted->preset},
      {"style", .text = &wanted->style},
      {"chords", .text = &wanted->chords},
      {"explain", .given = &wanted->explain},
      {"mode", &wanted->mode, .given = shapes, .words = modes},
      {"final", &wanted->final, .given = shapes, .least = 12, 115},
      {"bars", &wanted->bars, .given = shapes, .least = 3, MOST_CANTUS_BARS},
      {"output", .output = &wanted->output}};
  const int status = cq_read_options(&cq_accompany_command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  wanted->side = above ? CQ_SIDE_ABOVE : below ? CQ_SIDE_BELOW : wanted->side;
  const char* mistake =
      above && below ? "choose --above or --below" : find_mismatch(wanted, argc - optind);
  wanted->input = argv[optind];
  return mistake ? cq_usage_error(&cq_accompany_command, "%s", mistake) : CQ_EXIT_OK;
}

// Even without --explain, each strict rule that is broken is named once, at its first note.
static void report(const void* handle, const cq_broken_rule* rule)
{
  const request* wanted = handle;
  if (wanted->explain) {
    printf("%zu\t%d\t%d\t%s\t%s\t%s\n", rule->bar + 1, rule->eighth + 1, rule->pitch, rule->name,
           rule->strict ? "strict" : "taste", rule->text);
  }
  if (rule->strict && rule->first) {
    char text[200];
    snprintf(text, sizeof(text), "no legal line was found; the best breaks %s at note %zu (%s)",
             rule->name, rule->bar + 1, rule->text);
    cq_fail(wanted->output, text);
  }
}

// Call it just before the line is written, since it begins the table of broken rules.
static cq_species_request begin_species(const request* wanted, const cq_layers* learnt)
{
  if (wanted->explain) {
    puts("bar\teighth\tpitch\trule\tkind\tasks");
  }
  return (cq_species_request){
      (cq_species)wanted->kind, wanted->side, wanted->seed, learnt, report, wanted};
}

static int write_cantus(const request* wanted)
{
  // Each mode's final on the white keys.
  static const uint8_t finals[] = {60, 62, 64, 65, 55, 57};
  const cq_church_mode mode = (cq_church_mode)wanted->mode;
  const cq_species_request species = begin_species(wanted, NULL);
  uint8_t pitches[MOST_CANTUS_BARS];
  const cq_status status = cq_compose_cantus(wanted->final ? (uint8_t)wanted->final : finals[mode],
                                             mode, wanted->bars, &species, pitches);
  return cq_fail_if(wanted->output,
                    status == CQ_OK ? cq_write_cantus_file(wanted->output, pitches, wanted->bars)
                                    : cq_status_text(status));
}

static cq_status compose(const request* wanted, const cq_heard_piece* piece, cq_layers layers,
                         cq_parts* notes, cq_new_part parts[CQ_LOWER_VOICES])
{
  if (wanted->kind < CHORALE) {
    const bool learnt = wanted->learnt || wanted->preset || wanted->style;
    const cq_species_request species = begin_species(wanted, learnt ? &layers : NULL);
    parts[0] = (cq_new_part){"Counterpoint", CQ_TUNES_SOUND, false};
    return cq_accompany_species(piece, &species, notes);
  }
  if (wanted->kind == CHORALE) {
    const uint64_t seed = wanted->seed;
    parts[CQ_ALTO] = (cq_new_part){"Alto", CQ_TUNES_SOUND, false};
    parts[CQ_TENOR] = (cq_new_part){"Tenor", CQ_TUNES_SOUND, false};
    parts[CQ_BASS] = (cq_new_part){"Bass", CQ_TUNES_SOUND, false};
    return cq_accompany_chorale(piece, layers, wanted->has_seed ? &seed : NULL, notes);
  }
  const cq_band_settings settings = {.lineup = (cq_lineup)(CQ_LINEUP_KEYS + wanted->kind - KEYS),
                                     .layers = layers,
                                     .density = 0.5F,
                                     .highest = CQ_PITCHES - 1,
                                     .seed = wanted->seed};
  bool swings = false;
  const cq_status status = cq_band_accompany(piece, &settings, notes, &swings);
  parts[1] = (cq_new_part){"Bass", (swings ? CQ_UPRIGHT_BASS : CQ_ELECTRIC_BASS) - 1, false};
  parts[0] = wanted->kind == BASS ? parts[1] : (cq_new_part){"Keys", 0, false};
  parts[2] = (cq_new_part){"Drums", 0, true};
  return status;
}

static int accompany(const request* wanted, const cq_midi_file* file, cq_layers layers)
{
  cq_progression typed;
  const cq_metre metre =
      cq_midi_file_timing(file, file->note_count ? file->notes[0].onset : 0)->metre;
  if (wanted->chords && !cq_progression_read(wanted->chords, metre, &typed)) {
    return cq_usage_error(&cq_accompany_command, "--chords: '%.*s' %s", (int)typed.fault_length,
                          typed.fault, typed.cause);
  }
  cq_heard_piece piece;
  int status = cq_fail_if(wanted->input, cq_hear_piece(file, &piece));
  if (!status) {
    piece.typed = wanted->chords ? &typed : NULL;
    cq_parts notes;
    cq_new_part parts[CQ_LOWER_VOICES] = {0};
    const cq_status composed = compose(wanted, &piece, layers, &notes, parts);
    status =
        cq_fail_if(wanted->output, composed == CQ_OK
                                       ? cq_write_accompanied(wanted->output, file, &notes, parts)
                                       : cq_status_text(composed));
    free(notes.notes);
  }
  free(piece.notes);
  return status;
}

static int add_parts(const request* wanted, cq_layers layers)
{
  cq_midi_file file;
  int status = cq_fail_if(wanted->input, cq_midi_file_read(wanted->input, &file));
  if (!status) {
    status = accompany(wanted, &file, layers);
    cq_midi_file_free(&file);
  }
  return status;
}

static int run(const cq_command* self, int argc, char** argv)
{
  request wanted = {.mode = CQ_DORIAN, .bars = USUAL_CANTUS_BARS, .output = ""};
  int status = parse(argc, argv, &wanted);
  if (status || wanted.kind == CQ_CANTUS_FIRMUS) {
    return status ? status : write_cantus(&wanted);
  }
  cq_loaded_layers loaded;
  status = cq_load_layers(self, wanted.preset, wanted.style, &loaded);
  status = status ? status : add_parts(&wanted, loaded.layers);
  cq_free_layers(&loaded);
  return status;
}

const cq_command cq_accompany_command = {
    .name = "accompany",
    .summary = "Add a band, chorale harmony or counterpoint to a MIDI file",
    .help = "Usage: consequent accompany --as KIND [OPTION]... IN.mid -o OUT.mid\n"
            "\n"
            "Writes the input, and one track for each part that is added. KIND is keys, bass\n"
            "or band, which is both with drums; chorale, for three voices under the top one;\n"
            "or first-species, second-species, third-species, fourth-species or\n"
            "fifth-species, for one voice by Fux's rules.\n"
            "The new voices keep to the chords of the file's other notes, if it has any.\n"
            "If no legal line is found it writes the best, and names the rule that it breaks.\n"
            "With cantus-firmus it takes no input, and writes a line to practise on.\n"
            "\n"
            "  --as KIND         What to write\n"
            "  --style NAME      Play in this factory style, such as pop, jazz, blues or rock\n"
            "  --chords TEXT     Take these, as in \"Dm7 G7 | Cmaj7\", from the first whole bar\n"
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
    .choices = {{"--as", kinds, CQ_COUNT(kinds) - 1},
                {"--mode", modes, CQ_COUNT(modes) - 1},
                {"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
