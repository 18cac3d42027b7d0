#include "consequent/midi.h"

#include "consequent/base.h"
#include "consequent/moves.h"

#include <stdlib.h>
#include <string.h>

enum {
  KEYSWITCH_LENGTH = CQ_QUARTER / 8
};

struct cq_passages {
  cq_smf_writer* writer;
  bool failed;
  cq_ticks timed; // The time of the latest marker, tempo or metre
  cq_ticks end;
  cq_ticks bar_line;
  cq_metre metre;
  float tempo;
  cq_setup declared;
};

cq_passages* cq_passages_new(void)
{
  cq_passages* out = calloc(1, sizeof(*out));
  if (out) {
    out->writer = cq_smf_writer_new(CQ_QUARTER);
  }
  return out;
}

static void put_timing(cq_passages* out, const cq_note* note, cq_ticks start, bool first)
{
  const cq_ticks bar_line = start + note->onset - note->in_bar;
  if (first || !cq_metre_equals(note->metre, out->metre) ||
      (bar_line - out->bar_line) % cq_metre_bar(note->metre)) {
    out->timed = CQ_MAX(bar_line, out->timed);
    cq_smf_put_metre(out->writer, out->timed, note->metre);
    out->metre = note->metre;
    out->bar_line = bar_line;
  }
  if (first || note->tempo != out->tempo) {
    out->timed = first ? out->timed : start + note->onset;
    cq_smf_put_tempo(out->writer, out->timed, note->tempo);
    out->tempo = note->tempo;
  }
}

// A cq_move_sink.
static void put_move(void* writer, cq_ticks at, cq_expression move)
{
  move.value = move.value == CQ_AT_REST ? cq_controller_default(move.controller) : move.value;
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE];
  cq_expression_write(move, bytes);
  cq_smf_put_message(writer, at, bytes[0], bytes[1], bytes[2]);
}

// Declares the passage's drums and MPE zones, where they differ from General MIDI or from the
// passage before.
static void put_setup(cq_passages* out, const cq_note* notes, size_t count, cq_ticks start)
{
  uint8_t members[2] = {0}; // Of the lower zone and the upper
  for (size_t i = 0; i < count; ++i) {
    if (notes[i].member) {
      uint8_t* zone = &members[notes[i].channel > 0];
      *zone = (uint8_t)CQ_MAX(*zone, abs(notes[i].member - 1 - notes[i].channel));
    }
  }
  cq_setup* declared = &out->declared;
  if (members[0] != declared->lower_members) {
    cq_smf_declare_zone(out->writer, start, 0, declared->lower_members = members[0]);
  }
  if (members[1] != declared->upper_members) {
    declared->upper_members = members[1];
    cq_smf_declare_zone(out->writer, start, CQ_CHANNELS - 1, members[1]);
  }
  unsigned seen = 0;
  for (size_t i = 0; i < count; ++i) {
    const unsigned bit = 1U << notes[i].channel;
    const bool drums = cq_note_is_drum(&notes[i]);
    if (!(seen & bit) && drums != cq_setup_is_drums(*declared, notes[i].channel)) {
      cq_smf_declare_drums(out->writer, start, notes[i].channel, drums);
      declared->drums = (uint16_t)(drums ? declared->drums | bit : declared->drums & ~bit);
      declared->pitched = (uint16_t)(drums ? declared->pitched & ~bit : declared->pitched | bit);
    }
    seen |= bit;
  }
}

static int by_start(const void* left, const void* right)
{
  const cq_note* a = left;
  const cq_note* b = right;
  return CQ_ORDER(cq_note_start(a) - cq_note_start(b), a->pitch - b->pitch,
                  a->channel - b->channel);
}

// Takes the notes in the order that they were struck. A plain note on each channel, which is not
// written, finally brings every controller back to rest.
static void put_notes(cq_passages* out, cq_moves* moves, const cq_note* notes, size_t count,
                      cq_ticks start)
{
  uint8_t keyswitches[CQ_CHANNELS] = {0};
  for (size_t i = 0; i < count; ++i) {
    cq_note note = notes[i];
    out->end = CQ_MAX(out->end, start + note.onset);
    note.onset = CQ_MAX(start + cq_note_start(&note), 0);
    note.deviation = 0;
    cq_moves_advance(moves, note.onset);
    cq_moves_strike(moves, &note);
    const uint8_t channel = cq_note_played_channel(&note);
    if (note.nuance.keyswitch && note.nuance.keyswitch != keyswitches[note.channel]) {
      keyswitches[note.channel] = note.nuance.keyswitch;
      cq_smf_put_note(out->writer, note.onset, KEYSWITCH_LENGTH, channel, note.nuance.keyswitch - 1,
                      note.velocity);
    }
    cq_smf_put_note(out->writer, note.onset, note.length, channel, note.pitch, note.velocity);
    out->end = CQ_MAX(out->end, cq_note_end(&note));
  }
  cq_ticks last = out->end;
  for (cq_ticks due = last; due < INT64_MAX; due = cq_moves_advance(moves, due)) {
    last = due;
  }
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    cq_moves_strike(moves, &(cq_note){.onset = last, .length = 1, .channel = channel});
  }
  out->end = last;
}

void cq_passages_add(cq_passages* out, const cq_note* notes, size_t count, const char* title)
{
  if (!out) {
    return;
  }
  cq_note* struck = malloc(count * sizeof(*struck));
  cq_moves* moves = struck ? cq_moves_new(put_move, out->writer) : NULL;
  if (!moves) {
    free(struck);
    out->failed = true;
    return;
  }
  const cq_ticks start = out->end;
  if (title) {
    cq_smf_put_meta(out->writer, 0, start, CQ_SMF_MARKER, title, strlen(title));
    out->timed = start;
  }
  for (size_t i = 0; i < count; ++i) {
    put_timing(out, &notes[i], start, i == 0);
    struck[i] = notes[i];
  }
  qsort(struck, count, sizeof(*struck), by_start);
  put_setup(out, notes, count, start);
  put_notes(out, moves, struck, count, start);
  cq_moves_free(moves);
  free(struck);
  out->end = out->bar_line + cq_ceil_to(out->end - out->bar_line, cq_metre_bar(out->metre));
}

cq_bytes cq_passages_finish(cq_passages* out, const char* name)
{
  if (!out) {
    return (cq_bytes){.failed = true};
  }
  cq_bytes file = cq_smf_finish_channels(out->writer, name, out->end);
  file.failed |= out->failed;
  free(out);
  return file;
}
