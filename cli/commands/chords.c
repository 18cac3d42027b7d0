#include "analysis/sheet_text.h"
#include "files/files.h"
#include "midi/transcribe.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/text.h"

#include <math.h>
#include <stdlib.h>

static void print_chord(const char* path, const cq_midi_file* file, const cq_sheet_chord* row,
                        bool symbols)
{
  const cq_chord chord = row->chord;
  const bool named = chord.quality != CQ_NO_CHORD;
  char text[CQ_SHEET_TEXT_SIZE];
  cq_print_path_cell(path);
  printf("\t%lld\t%lld\t%s\t%s\t%s\t%u:%s",
         llround(cq_midi_file_own_ticks(file, CQ_MAX(row->start, 0))),
         llround(cq_midi_file_own_ticks(file, row->end)), named ? cq_class_name(chord.root) : "-",
         cq_quality_name(chord.quality), named ? cq_class_name(chord.bass) : "-",
         row->section.number, cq_section_text(row->section, text));
  if (symbols) {
    printf("\t%s", cq_sheet_chord_text(row, text));
  }
  putchar('\n');
}

static int print_chords(const char* path, bool symbols)
{
  cq_midi_file file;
  const char* cause = cq_midi_file_read(path, &file);
  cq_heard* heard = calloc(file.note_count + 1, sizeof *heard);
  cq_lead_sheet sheet = {0};
  cause = cause ? cause : cq_cause_of(heard ? cq_analyze_file(&file, heard, NULL) : CQ_NO_MEMORY);
  cause = cause ? cause : cq_cause_of(cq_lead_sheet_write(heard, file.note_count, &sheet));
  for (size_t i = 0; i < sheet.count; ++i) {
    print_chord(path, &file, &sheet.chords[i], symbols);
  }
  free(sheet.chords);
  free(heard);
  cq_midi_file_free(&file);
  return cq_fail_if(path, cause);
}

static int run(const cq_command* self, int argc, char** argv)
{
  bool symbols = false;
  const cq_option options[] = {{"symbols", .given = &symbols}};
  int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind == argc) {
    return cq_usage_error(self, "no MIDI file given");
  }
  printf("file\tonset_ticks\tend_ticks\troot\tquality\tbass\tsection%s\n",
         symbols ? "\tsymbol" : "");
  for (int i = optind; i < argc; ++i) {
    status |= print_chords(argv[i], symbols);
  }
  return status;
}

const cq_command cq_chords_command = {
    .name = "chords",
    .summary = "Show the chords and sections heard in MIDI files",
    .help = "Usage: consequent chords [--symbols] FILE...\n"
            "\n"
            "Hears each file as the plugin would hear it played, and prints a row for each\n"
            "chord: file, onset_ticks, end_ticks, root, quality, bass and section. Ticks are\n"
            "the file's own, and \"-\" is no chord. A section has a number and a letter:\n"
            "3:A is the third section and a return of A, and 3:A+2 is that a tone higher.\n"
            "\n"
            "  --symbols  Add each chord's symbol, with any ninth or other colour. A chord\n"
            "             that a single line only implies is in brackets\n",
    .run = run,
};
