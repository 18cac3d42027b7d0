#include "cli/channel_tracks.h"
#include "cli/console.h"
#include "cli/preset.h"
#include "engine/support/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const cq_command cq_export_command;

enum {
  CLOCKS_PER_QUARTER = 24,
  THIRTY_SECONDS_PER_QUARTER = 8,
  RELEASE_VELOCITY = 64,
};

// The first track, of markers, tempos and metres, is written as the notes are gathered.
typedef struct {
  cq_smf_writer writer;
  cq_messages notes;
  cq_ticks end;
  cq_ticks bar_line;
  cq_metre metre;
  float tempo;
} score;

static void put_timing(score* out, const cq_note* note, cq_ticks start, bool first)
{
  const cq_ticks bar_line = start + note->onset - note->in_bar;
  if (first || !cq_metre_equals(note->metre, out->metre) ||
      (bar_line - out->bar_line) % cq_metre_bar(note->metre)) {
    const uint8_t metre[] = {note->metre.count, (uint8_t)lround(log2(note->metre.unit)),
                             CLOCKS_PER_QUARTER, THIRTY_SECONDS_PER_QUARTER};
    cq_smf_put_meta(&out->writer, CQ_MAX(bar_line, out->writer.tick), CQ_SMF_METRE, metre,
                    sizeof(metre));
    out->metre = note->metre;
    out->bar_line = bar_line;
  }
  if (first || note->tempo != out->tempo) {
    const uint32_t time = (uint32_t)lround(60e6 / note->tempo);
    const uint8_t tempo[] = {(uint8_t)(time >> 16U), (uint8_t)(time >> 8U), (uint8_t)time};
    cq_smf_put_meta(&out->writer, first ? out->writer.tick : start + note->onset, CQ_SMF_TEMPO,
                    tempo, sizeof(tempo));
    out->tempo = note->tempo;
  }
}

static void put_take(score* out, cq_take take, const char* title)
{
  const cq_ticks start = out->end;
  cq_smf_put_meta(&out->writer, start, CQ_SMF_MARKER, title, strlen(title));
  for (size_t i = 0; i < take.count; ++i) {
    const cq_note* note = &take.notes[i];
    put_timing(out, note, start, i == 0);
    const cq_ticks onset = CQ_MAX(start + note->onset + note->deviation, 0);
    cq_messages_add(&out->notes, onset, CQ_SMF_NOTE_ON | note->channel, note->pitch,
                    note->velocity);
    cq_messages_add(&out->notes, onset + note->length, CQ_SMF_NOTE_OFF | note->channel, note->pitch,
                    RELEASE_VELOCITY);
    out->end = CQ_MAX(out->end, CQ_MAX(onset + note->length, start + note->onset));
  }
  out->end = out->bar_line + cq_ceil_to(out->end - out->bar_line, cq_metre_bar(out->metre));
}

static void put_journal(score* out, const cq_journal* journal, cq_slot slot)
{
  for (size_t i = 0; i < cq_journal_take_count(journal); ++i) {
    const cq_take take = cq_journal_take(journal, i);
    if (take.origin != CQ_ORIGIN_REJECTED) {
      char title[64];
      snprintf(title, sizeof(title), "%s, take %zu", cq_slot_name(slot), i + 1);
      put_take(out, take, title);
    }
  }
}

static int export_journals(const char* bundle, const char* only, const char* output)
{
  cq_preset preset;
  cq_journal* journals[CQ_SLOT_COUNT] = {0};
  const char* fault = cq_preset_read(bundle, &preset);
  fault = fault ? fault : cq_preset_journals(&preset, journals);
  cq_preset_free(&preset);
  score out = {0};
  cq_smf_begin(&out.writer, CQ_QUARTER);
  cq_smf_begin_track(&out.writer);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (!fault && (!only || !strcmp(only, cq_slot_name(slot)))) {
      put_journal(&out, journals[slot], slot);
    }
    cq_journal_free(journals[slot]);
  }
  if (fault || !out.end) {
    free(out.writer.bytes.data);
    return cq_fail(bundle, fault ? fault : "it holds no notes to export");
  }
  cq_smf_end_track(&out.writer, out.end);
  cq_put_channel_tracks(&out.writer, &out.notes, "Takes", out.end);
  free(out.notes.items);
  fault = cq_smf_finish(&out.writer, output);
  return fault ? cq_fail(output, fault) : CQ_EXIT_OK;
}

static int run(int argc, char** argv)
{
  static const struct option options[] = {
      {"journal", required_argument, NULL, 'j'}, {"output", required_argument, NULL, 'o'}, {0}};
  const char* only = NULL;
  const char* output = "";
  for (int option; (option = cq_next_option(&cq_export_command, argc, argv, options)) != -1;) {
    if (option == '?') {
      return CQ_EXIT_BAD_USAGE;
    }
    *(option == 'j' ? &only : &output) = optarg;
  }
  if (optind + 1 != argc || !*output) {
    return cq_usage_error(&cq_export_command, "needs one preset bundle, and -o OUT.mid");
  }
  if (only && strcmp(only, cq_slot_name(CQ_SLOT_MEMORY)) != 0 &&
      strcmp(only, cq_slot_name(CQ_SLOT_OWN_STYLE)) != 0) {
    return cq_usage_error(&cq_export_command, "--journal takes memory or style");
  }
  return export_journals(argv[optind], only, output);
}

const cq_command cq_export_command = {
    "export", "Write what a preset has heard as a MIDI file",
    "Usage: consequent export [--journal NAME] BUNDLE -o OUT.mid\n"
    "\n"
    "Writes a preset's takes one after another, as they were played, each from a\n"
    "bar line with a marker. Rejected suggestions are left out.\n"
    "\n"
    "  --journal NAME        Only the memory, or only the style\n"
    "  -o, --output OUT.mid  The file to write\n",
    run};
