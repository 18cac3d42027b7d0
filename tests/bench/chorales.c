// Harmony under the sopranos of Bach's chorales, and under folk songs: his own, the command's, and
// that of the real plugin in Accompany mode. Nothing here was learnt from either set.
//
//   build/bench/chorales [EVERY]      takes every so many of the pieces; by default, all

#include "consequent/base.h"
#include "hosting/host.h"
#include "midi/added_voices.h"
#include "midi/performance.h"
#include "terminal/console.h"
#include "tests/support/corpus.h"
#include "tests/support/heard_piece.h"
#include "tests/support/part_writing.h"

#include <math.h>
#include <time.h>

typedef enum {
  BACH,
  BEST_PATH,
  SAMPLED,
  LIVE_PARTS,
  LIVE_COUNTER,
  LIVE_COUNTER_UNCLOCKED,
  METHODS
} method;

static const char* const names[METHODS] = {"Bach",
                                           "best path",
                                           "sampled",
                                           "live, three parts",
                                           "live, counter-melody",
                                           "live, counter-melody, no transport"};

enum {
  BLOCK = 1024,
  FOLK_SHARE = 8,    // Only one song in so many
  WHOLE_PIECES = 16, // About so many of each set
};

typedef struct {
  part_marks marks;
  size_t tune_notes;
  clock_t spent;
} tally;

// The plugin's notes, each dated by the input that it met.
typedef struct {
  cq_midi_note* notes;
  size_t count;
  size_t latest[CQ_CHANNELS];
  cq_ticks now;
} recording;

static void record(void* handle, int64_t frame, const uint8_t bytes[3])
{
  (void)frame;
  recording* tape = handle;
  const uint8_t channel = bytes[0] & 0x0FU;
  if ((bytes[0] & 0xF0U) == CQ_SMF_NOTE_ON) {
    tape->latest[channel] = tape->count;
    tape->notes[tape->count++] =
        (cq_midi_note){.onset = tape->now, .track = channel, .channel = channel, .pitch = bytes[1]};
  } else if ((bytes[0] & 0xF0U) == CQ_SMF_NOTE_OFF) {
    cq_midi_note* note = &tape->notes[tape->latest[channel]];
    note->length = tape->now - note->onset;
  }
}

static void play_live(const cq_midi_file* tune, method how, part_marks* marks)
{
  cq_host* host = cq_host_new();
  size_t count = 0;
  cq_action* actions = cq_perform(tune, &count);
  if (!host || !actions) {
    exit(1);
  }
  cq_host_ports(host)[CQ_PORT_MODE] = CQ_MODE_ACCOMPANY;
  cq_host_ports(host)[CQ_PORT_ACCOMPANIMENT] = how == LIVE_PARTS ? 1.0F : 0.0F;
  cq_host_ports(host)[CQ_PORT_SEPARATE_CHANNELS] = 1;
  recording tape = {.notes = heard_allocate(4 * tune->note_count, sizeof(cq_midi_note))};
  for (size_t i = 0; i < count; ++i) {
    const cq_action* action = &actions[i];
    tape.now = action->at;
    if (action->type == CQ_ACTION_KEY_DOWN || action->type == CQ_ACTION_KEY_UP) {
      const uint8_t kind = action->type == CQ_ACTION_KEY_DOWN ? CQ_SMF_NOTE_ON : CQ_SMF_NOTE_OFF;
      cq_host_send_midi(host, (const uint8_t[]){kind, tune->notes[action->index].pitch, 80});
    } else if (action->type == CQ_ACTION_TIMING && how != LIVE_COUNTER_UNCLOCKED) {
      const cq_midi_timing* timing = &tune->timings[action->index];
      cq_host_send_position(host, timing->tempo, timing->metre, timing->onset - timing->bar_line);
    }
    const cq_ticks next = i + 1 < count ? actions[i + 1].at : action->at + CQ_QUARTER;
    if (next > action->at) {
      cq_host_run(host, llround(cq_midi_file_seconds(tune, next) * CQ_HOST_RATE), BLOCK, record,
                  &tape);
    }
  }
  mark_parts(tape.notes, tape.count, tune->timings[0].metre, marks);
  free(tape.notes);
  free(actions);
  cq_host_free(host);
}

// Marks the voices as they stand, one to a track, and leaves only the first.
static void keep_tune(cq_midi_file* file, part_marks* marks)
{
  uint16_t first = UINT16_MAX;
  for (size_t i = 0; i < file->note_count; ++i) {
    first = CQ_MIN(first, file->notes[i].track);
  }
  for (size_t i = 0; i < file->note_count; ++i) {
    file->notes[i].track -= first;
  }
  mark_parts(file->notes, file->note_count, file->timings[0].metre, marks);
  size_t kept = 0;
  for (size_t i = 0; i < file->note_count; ++i) {
    file->notes[kept] = file->notes[i];
    kept += !file->notes[i].track;
  }
  file->note_count = kept;
}

static double percent(size_t part, size_t whole)
{
  return 100.0 * (double)part / (double)CQ_MAX(whole, 1);
}

static void measure(const char* set, size_t every)
{
  cq_corpus corpus = cq_corpus_open(set);
  tally tallies[METHODS] = {0};
  for (uint64_t index = 0; index < corpus.count; index += every) {
    cq_midi_file file = cq_corpus_read(&corpus, index);
    keep_tune(&file, &tallies[BACH].marks);
    for (method how = BEST_PATH; how < METHODS; ++how) {
      const clock_t start = clock();
      if (how >= LIVE_PARTS) {
        play_live(&file, how, &tallies[how].marks);
      } else {
        mark_chorale(&file, how == SAMPLED ? &index : NULL, &tallies[how].marks);
      }
      tallies[how].spent += clock() - start;
      tallies[how].tune_notes += file.note_count;
    }
    cq_midi_file_free(&file);
  }
  for (method how = tallies[BACH].marks.notes ? BACH : BEST_PATH; how < METHODS; ++how) {
    const part_marks* marks = &tallies[how].marks;
    const bool choir = how <= LIVE_PARTS;
    printf("%s\t%s\t%.1f\t%.1f\t%.2f\t%.1f\t%.1f\t%.2f\n", set, names[how],
           choir ? 100 - percent(marks->out_of_range, marks->notes) : NAN,
           choir ? percent(marks->full_beats, marks->beats) : NAN,
           percent(marks->parallels, marks->chords),
           percent(marks->consonant_beats, marks->struck_beats),
           percent(marks->contrary, marks->tune_moves),
           1e3 * (double)tallies[how].spent / CLOCKS_PER_SEC /
               (double)CQ_MAX(tallies[how].tune_notes, 1));
  }
  cq_corpus_free(&corpus);
}

// The share of their time that new voices clash with a whole piece, if they are written to its tune
// alone and if they heed its other notes.
static void measure_clashes(const char* set, size_t every)
{
  cq_corpus corpus = cq_corpus_open(set);
  clash_marks marks[2][2] = {0};
  for (size_t index = 0; index < corpus.count; index += every * (corpus.count / WHOLE_PIECES)) {
    cq_midi_file file = cq_corpus_read(&corpus, index);
    cq_heard_piece piece;
    cq_melody melody;
    if (cq_hear_piece(&file, &piece) || cq_melody_find(&piece, &melody)) {
      exit(1);
    }
    const cq_heard_piece given[] = {{melody.notes, melody.count, piece.main_key, NULL}, piece};
    for (size_t i = 0; i < CQ_COUNT(given); ++i) {
      cq_parts parts[2];
      if (cq_accompany_chorale(&given[i], (cq_layers){0}, NULL, &parts[0]) ||
          cq_accompany_species(&given[i], &(cq_species_request){.species = CQ_FIRST_SPECIES},
                               &parts[1])) {
        exit(1);
      }
      for (size_t kind = 0; kind < CQ_COUNT(parts); ++kind) {
        mark_clashes(&file, &parts[kind], &marks[kind][i]);
        free(parts[kind].notes);
      }
    }
    cq_melody_free(&melody);
    free(piece.notes);
    cq_midi_file_free(&file);
  }
  fputs(set, stdout);
  for (size_t i = 0; i < 4; ++i) {
    const clash_marks* own = &marks[i / 2][i % 2];
    printf("\t%.1f", percent((size_t)own->clashing, (size_t)own->sounding));
  }
  putchar('\n');
  cq_corpus_free(&corpus);
}

int main(int argc, char** argv)
{
  long every = 1;
  if (argc > 2 || (argc == 2 && !cq_parse_integer(argv[1], 1, 1000, &every))) {
    return cq_fail("usage", "chorales [EVERY]");
  }
  puts("set\tmethod\t% in range\t% full chords\tparallels in 100\t% consonant\t% contrary\tms a "
       "note");
  measure("chorales-satb", (size_t)every);
  measure("essen", (size_t)every * FOLK_SHARE);
  puts("\n% clashing\tchorale, tune alone\tchorale\tfirst species, tune alone\tfirst species");
  static const char* const sets[] = {"chorales-satb", "styles/lieder", "styles/ragtime-march",
                                     "styles/pop"};
  for (size_t i = 0; i < CQ_COUNT(sets); ++i) {
    measure_clashes(sets[i], (size_t)every);
  }
  return 0;
}
