#include "tests/hosts/ardour/session.h"

#include "consequent/base.h"
#include "consequent/midi.h"
#include "files/files.h"
#include "lv2/names.h"
#include "midi/performance.h"
#include "realtime/keys.h"
#include "tests/support/test.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDERS CQ_BINARY_DIR "/tests/hosts/ardour-sessions/"

static const int ardour_ticks_per_tick = 2;

// Runs a shell command, which finds a session's folder in $1. Returns whether it succeeded.
static bool shell(const char* name, const char* command)
{
  char* arguments[] = {cq_format("sh"),
                       cq_format("-ec"),
                       cq_format("%s", command),
                       cq_format("sh"),
                       cq_format("%s%s", FOLDERS, name),
                       cq_format("%s", CQ_BINARY_DIR "/lib/lv2"),
                       cq_format("%s", CQ_SOURCE_DIR "/tests/hosts/ardour"),
                       NULL};
  pid_t child = 0;
  int status = -1;
  assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ), 0);
  waitpid(child, &status, 0);
  for (size_t i = 0; i < CQ_COUNT(arguments); ++i) {
    free(arguments[i]);
  }
  return status == 0;
}

bool ardour_is_installed(void)
{
  return shell("", "command -v /usr/bin/ardour[0-9]*-lua");
}

void ardour_delete(const char* name)
{
  assert_true(shell(name, "rm -rf \"$1\"; mkdir -p \"$1\""));
}

static void write_input(const ardour_pass* pass)
{
  size_t count = 0;
  cq_action* actions = cq_perform(pass->song, &count);
  cq_smf_writer* writer = cq_smf_writer_new(CQ_QUARTER);
  for (size_t i = 0; i < count; ++i) {
    if (actions[i].type == CQ_ACTION_KEY_DOWN || actions[i].type == CQ_ACTION_KEY_UP) {
      const cq_midi_note* note = &pass->song->notes[actions[i].index];
      const uint8_t data[] = {note->pitch, note->velocity};
      const bool down = actions[i].type == CQ_ACTION_KEY_DOWN;
      cq_smf_put(writer, 0,
                 &(cq_smf_event){actions[i].at, data, sizeof(data),
                                 down ? CQ_SMF_NOTE_ON : CQ_SMF_NOTE_OFF, 0});
    }
  }
  cq_smf_end_track(writer, 0, pass->song->end);
  char* path = cq_format("%s%s/input.mid", FOLDERS, pass->name);
  cq_bytes bytes = cq_smf_finish(writer);
  assert_null(cq_write_bytes(path, &bytes));
  free(path);
  free(actions);
}

void ardour_play(const ardour_pass* pass)
{
  static const char* const ways[] = {"play", "record", "export"};
  write_input(pass);

  char command[2048];
  FILE* stream = fmemopen(command, sizeof(command), "w");
  fprintf(stream,
          "rm -f \"$1/output\"\n"
          "\"$3/run.sh\" \"$1\" \"$2\" \"$3/session.lua\" %s %s %f %f %d %d %lld %d",
          CQ_PLUGIN_URI, ways[pass->way], pass->seconds, pass->tempo, pass->metre.count,
          pass->metre.unit, (long long)(pass->song->end + CQ_QUARTER) * ardour_ticks_per_tick,
          pass->tempo_note ? pass->tempo_note : 4);
  for (const automation_step* step = pass->automation; step->port; ++step) {
    fprintf(stream, " %d=%f@%f", (int)step->port, step->value, step->seconds);
  }
  fclose(stream);
  assert_true(shell(pass->name, command));

  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    const own_notes notes = ardour_notes(pass, (uint8_t)channel);
    for (size_t i = 0; i < notes.count; ++i) {
      assert_true(notes.items[i].off >= 0);
    }
  }
}

static cq_bytes read_result(const ardour_pass* pass, const char* name)
{
  char* path = cq_format("%s%s/%s", FOLDERS, pass->name, name);
  cq_bytes bytes = {0};
  assert_null(cq_read_file(path, &bytes));
  free(path);
  return bytes;
}

void ardour_restore(const ardour_pass* pass, host* into)
{
  assert_true(
      shell(pass->name, "cp \"$(ls -v \"$1\"/session/plugins/*/*/state.ttl | tail -1)\" \"$1\""));
  char* path = cq_format("%s%s/state.ttl", FOLDERS, pass->name);
  LilvState* state = lilv_state_new_from_file(into->world, &into->map, NULL, path);
  assert_non_null(state);
  lilv_state_restore(state, into->instance, NULL, NULL, 0, NULL);
  lilv_state_free(state);
  free(path);
}

cq_bytes ardour_recording(const ardour_pass* pass)
{
  return read_result(pass, "recording");
}

own_notes ardour_notes(const ardour_pass* pass, uint8_t channel)
{
  const cq_bytes output = read_result(pass, "output");
  own_notes notes = {.count = 0};
  int32_t cells[4];
  for (size_t at = 0; at + sizeof(cells) <= output.size; at += sizeof(cells)) {
    memcpy(cells, output.data + at, sizeof(cells));
    const uint8_t bytes[] = {(uint8_t)cells[1], (uint8_t)cells[2], (uint8_t)cells[3]};
    const cq_midi midi = cq_midi_read(bytes, sizeof(bytes));
    if (midi.channel == channel && midi.kind == CQ_MIDI_KEY_DOWN) {
      assert_true(notes.count < MOST_OWN_NOTES);
      notes.items[notes.count++] = (own_note){cells[0], -1, channel, midi.pitch, midi.value};
    } else if (midi.channel == channel) {
      for (own_note* note = notes.items; note < notes.items + notes.count; ++note) {
        note->off = note->off < 0 && note->pitch == midi.pitch ? cells[0] : note->off;
      }
    }
  }
  free(output.data);
  return notes;
}
