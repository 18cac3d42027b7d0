#include "analysis/roll_page.h"
#include "consequent/analysis.h"
#include "files/files.h"
#include "midi/transcribe.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/text.h"

#include <inttypes.h>
#include <stdlib.h>

static const char* key_cell(cq_key key, bool pitched, char name[CQ_KEY_NAME_SIZE])
{
  return pitched ? cq_key_name(key, name) : "-";
}

static const char* const role_names[CQ_ROLES] = {"melody", "bass", "accompaniment", "drums",
                                                 "switch"};

// A note's channel in the file. Under MPE it is the channel of the whole instrument.
static int channel_of(const cq_midi_file* file, const cq_midi_note* note, const cq_heard* heard)
{
  return heard->note.member ? heard->note.channel : file->parts[note->part].channel;
}

// Rows go in the file's order, which quantising may have changed.
static cq_status print_notes(const char* path, const cq_midi_file* file, const cq_heard* heard)
{
  size_t* places = calloc(file->note_count + 1, sizeof *places);
  if (!places) {
    return CQ_NO_MEMORY;
  }
  for (size_t i = 0; i < file->note_count; ++i) {
    places[heard[i].tag] = i;
  }
  for (size_t i = 0; i < file->note_count; ++i) {
    const cq_heard* row = &heard[places[i]];
    char name[CQ_KEY_NAME_SIZE];
    cq_print_path_cell(path);
    printf("\t%" PRId64 "\t%d\t%d\t%d\t%d\t%s\t%d\t%d\t%s\n", file->notes[i].file_onset,
           row->note.pitch, row->voice + 1, row->segment_start, row->phrase_start,
           key_cell(row->key, !cq_note_is_drum(&row->note), name),
           channel_of(file, &file->notes[i], row) + 1, row->under_chord, role_names[row->role]);
  }
  free(places);
  return CQ_OK;
}

static void print_summary(const char* path, const cq_heard* heard, size_t count, cq_key key)
{
  bool present[CQ_MOST_VOICES] = {0};
  int voices = 0;
  bool pitched = false;
  for (size_t i = 0; i < count; ++i) {
    voices += !present[heard[i].voice];
    present[heard[i].voice] = true;
    pitched = pitched || !cq_note_is_drum(&heard[i].note);
  }
  char name[CQ_KEY_NAME_SIZE];
  cq_print_path_cell(path);
  printf("\t%zu\t%d\t%s\n", count, voices, key_cell(key, pitched, name));
}

static int show(const char* path, const cq_midi_file* file, cq_heard* heard, bool summary,
                const char* svg)
{
  cq_key key;
  cq_status status = cq_analyze_file(file, heard, &key);
  if (!status && summary) {
    print_summary(path, heard, file->note_count, key);
  } else if (!status) {
    status = print_notes(path, file, heard);
  }
  if (status || !svg) {
    return cq_fail_if(path, cq_cause_of(status));
  }
  cq_roll_page page = {.notes = heard, .count = file->note_count};
  const char* cause = cq_cause_of(cq_lead_sheet_write(heard, file->note_count, &page.sheet));
  for (size_t i = 0; i < file->note_count; ++i) {
    heard[i].own = file->parts[file->notes[heard[i].tag].part].added;
  }
  cause = cause ? cause : cq_roll_page_write(svg, cq_base_name(path), &page);
  free(page.sheet.chords);
  return cq_fail_if(svg, cause);
}

static int analyze(const char* path, bool summary, const char* svg)
{
  cq_midi_file file;
  if (cq_fail_if(path, cq_midi_file_read(path, &file))) {
    return CQ_EXIT_BAD_INPUT;
  }
  cq_heard* heard = calloc(file.note_count + 1, sizeof *heard);
  const int status =
      heard ? show(path, &file, heard, summary, svg) : cq_fail(path, cq_status_text(CQ_NO_MEMORY));
  free(heard);
  cq_midi_file_free(&file);
  return status;
}

static int run(const cq_command* self, int argc, char** argv)
{
  bool summary = false;
  const char* svg = NULL;
  const cq_option options[] = {{"summary", .given = &summary}, {"svg", .output = &svg}};
  int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind == argc) {
    return cq_usage_error(self, "no MIDI file given");
  }
  if (svg && argc - optind > 1) {
    return cq_usage_error(self, "--svg draws one MIDI file, not %d", argc - optind);
  }
  puts(summary ? "file\tnotes\tvoices\tkey"
               : "file\tonset_ticks\tpitch\tvoice\tsegment_start\tphrase_start\tkey\tchannel"
                 "\tunder_chord\trole");
  for (int i = optind; i < argc; ++i) {
    status |= analyze(argv[i], summary, svg);
  }
  return status;
}

const cq_command cq_analyze_command = {
    .name = "analyze",
    .summary = "Show the voices, segments, phrases and keys heard in MIDI files",
    .help = "Usage: consequent analyze [--summary] [--svg OUT.svg] FILE...\n"
            "\n"
            "Hears each file as the plugin would hear it played, and prints a row for each\n"
            "note: file, onset_ticks, pitch, voice, segment_start, phrase_start, key,\n"
            "channel, under_chord and role. Ticks are the file's own. Voices are numbered\n"
            "from 1 as they enter. Drums have the key \"-\". A role is melody, bass,\n"
            "accompaniment, drums or switch.\n"
            "\n"
            "  --summary      Print a row for each file: file, notes, voices and main key\n"
            "  --svg OUT.svg  Also draw one file as a piano roll, under its chords. What\n"
            "                 Consequent added to it is violet\n",
    .run = run,
};
