#include "hosting/recording.h"

#include "midi/performance.h"
#include "terminal/console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  // While the plugin only listens, a block lasts until the next event, so silence costs nothing.
  LISTENING_BLOCK = 1 << 24,
  PLAYING_BLOCK = 1024,
  // How long to record when the plugin chooses the length: longer than any phrase of its own.
  OPEN_BARS = 64,
};

// A recording in progress. The plugin needs time to prepare, so it is asked to start some whole
// bars late, at `first_frame`, and what it plays is moved back by that much.
typedef struct {
  cq_continuation* continuation;
  double first_frame;
  double frames_per_tick;
} tape;

int cq_recorder_take_control(void* recorder, const char* name, const char* value)
{
  cq_recorder* self = recorder;
  if (strcmp(name, "set") != 0) {
    return cq_settings_read(&self->settings, self->command, name, value);
  }
  const char* equals = strchr(value, '=');
  if (!equals) {
    return cq_usage_error(self->command, "--set takes SYMBOL=VALUE");
  }
  const cq_file_name symbol = cq_file_namef("%.*s", (int)(equals - value), value);
  return cq_settings_read(&self->settings, self->command, symbol.text, equals + 1);
}

static void apply(float* ports, const cq_settings* settings)
{
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    ports[port] = settings->given[port] ? settings->values[port] : ports[port];
  }
}

static int restore(cq_host* host, const char* bundle)
{
  cq_preset preset;
  const char* fault = cq_preset_read(bundle, &preset);
  // A preset from a host also holds these switches, as they happened to stand. They are ignored.
  bool* given = preset.settings.given;
  given[CQ_PORT_ENABLED] = given[CQ_PORT_LEARN] = given[CQ_PORT_GENERATE] = false;
  given[CQ_PORT_MODE] = given[CQ_PORT_HOLD] = false;
  apply(cq_host_ports(host), &preset.settings);
  if (*preset.network.text) {
    cq_host_send_network(host, preset.network.text);
  }
  fault = fault ? fault : cq_host_restore(host, &preset);
  cq_preset_free(&preset);
  return cq_fail_if(bundle, fault);
}

int cq_recorder_open(cq_recorder* self)
{
  self->host = cq_host_new();
  if (!self->host || (self->preset && restore(self->host, self->preset))) {
    return CQ_EXIT_BAD_INPUT;
  }
  float* ports = cq_host_ports(self->host);
  if (self->network) {
    cq_host_send_network(self->host, self->network);
    ports[CQ_PORT_TEXTURE] = CQ_ENSEMBLE_TEXTURE;
  }
  apply(ports, &self->settings);
  if (ports[CQ_PORT_MODE] != CQ_MODE_ANSWER) {
    cq_fail("mode", "ignored: a file is always continued once, from its end");
    ports[CQ_PORT_MODE] = CQ_MODE_ANSWER;
  }
  if (ports[CQ_PORT_HOLD] > 0) {
    cq_fail("hold", "ignored: a continuation comes to a close");
    ports[CQ_PORT_HOLD] = 0;
  }
  return ports[CQ_PORT_STYLE] == CQ_STYLE_OWN && !self->preset
             ? cq_usage_error(self->command, "your own style needs its --preset")
             : CQ_EXIT_OK;
}

static int64_t frame_of(const cq_midi_file* file, cq_ticks ticks)
{
  return llround(cq_midi_file_seconds(file, ticks) * CQ_HOST_RATE);
}

// Plays a file up to a time, with Generate off. Returns false if memory runs out.
static bool play(cq_host* host, const cq_midi_file* file, cq_ticks end)
{
  size_t count = 0;
  cq_action* actions = cq_perform(file, &count);
  if (!actions) {
    return false;
  }
  cq_host_ports(host)[CQ_PORT_GENERATE] = 0;
  cq_ticks now = 0;
  for (const cq_action* action = actions; action < actions + count; ++action) {
    // Keys go down only before the end. Those that ring on past it come up there.
    const bool is_key = action->type == CQ_ACTION_KEY_UP || action->type == CQ_ACTION_KEY_DOWN;
    if (is_key ? file->notes[action->index].onset >= end : action->at > end) {
      continue;
    }
    if (CQ_MIN(action->at, end) > now) {
      now = CQ_MIN(action->at, end);
      cq_host_run(host, frame_of(file, now), LISTENING_BLOCK, NULL, NULL);
    }
    if (action->type == CQ_ACTION_TIMING) {
      const cq_midi_timing* timing = &file->timings[action->index];
      cq_host_send_position(host, timing->tempo, timing->metre, timing->onset - timing->bar_line);
    } else {
      cq_host_send_midi(host, action->bytes);
    }
  }
  free(actions);
  cq_host_run(host, frame_of(file, end), LISTENING_BLOCK, NULL, NULL);
  return true;
}

static cq_status learn_whole(cq_host* host, const cq_midi_file* file)
{
  float* ports = cq_host_ports(host);
  ports[CQ_PORT_LEARN] = 1;
  const bool played = play(host, file, cq_continuation_start(file));
  cq_host_rewind(host);
  ports[CQ_PORT_LEARN] = 0;
  const cq_status status = played ? (cq_status)ports[CQ_PORT_STATUS] : CQ_NO_MEMORY;
  return status == CQ_NO_MEMORY || status == CQ_FULL ? status : CQ_OK;
}

// Reads --chords, which also sets the length unless that is given. The chords begin on a bar line,
// so after a start in mid-bar they need a bar more.
static int read_chords(const cq_recorder* self, cq_metre metre, int32_t in_bar,
                       cq_progression* typed)
{
  if (!cq_progression_read(self->chords, metre, typed)) {
    return cq_usage_error(self->command, "--chords: '%.*s' %s", (int)typed->fault_length,
                          typed->fault, typed->cause);
  }
  if (self->settings.values[CQ_PORT_BARS] > 0) {
    return CQ_EXIT_OK;
  }
  const int bars = typed->bars + (in_bar != 0);
  cq_host_ports(self->host)[CQ_PORT_BARS] = (float)bars;
  return bars > CQ_MOST_RECORDED_BARS
             ? cq_usage_error(self->command, "--chords needs %d bars, and at most %d are played",
                              bars, CQ_MOST_RECORDED_BARS)
             : CQ_EXIT_OK;
}

static void send_chords(cq_host* host, const cq_progression* typed, cq_metre metre, int32_t in_bar,
                        cq_ticks bars)
{
  const int32_t bar = cq_metre_bar(metre);
  const cq_ticks first = (in_bar ? bar : 0) - cq_turn_bar_line(in_bar, in_bar, metre);
  for (cq_ticks round = 0; round < bars; round += typed->bars) {
    for (size_t i = 0; i < typed->count && round + typed->chords[i].bar < bars; ++i) {
      const cq_typed_chord* each = &typed->chords[i];
      const bool ends_bar = i + 1 == typed->count || each[1].bar != each->bar;
      cq_host_send_chord(
          host, (cq_chosen_chord){.start = first + (round + each->bar) * bar + each->in_bar,
                                  .length = (ends_bar ? bar : each[1].in_bar) - each->in_bar,
                                  .chord = each->chord});
    }
  }
}

static void record_message(void* handle, int64_t frame, const uint8_t bytes[3])
{
  const tape* on = handle;
  // A message is sent on the first frame at or after its time: half a frame late on average.
  const cq_ticks since = llround(((double)frame - 0.5 - on->first_frame) / on->frames_per_tick);
  if (since >= 0 && bytes[0] < CQ_SMF_SYSEX) {
    cq_messages_add(&on->continuation->messages, on->continuation->start + since, bytes[0],
                    bytes[1], bytes[2]);
  }
}

// Has the plugin go on, and records it. If `bars` is 0 the plugin chooses the length.
static void record_bars(cq_host* host, const cq_midi_file* file, cq_ticks bars,
                        cq_continuation* out)
{
  const cq_midi_timing* timing = cq_midi_file_timing(file, out->start);
  const cq_ticks bar = cq_metre_bar(timing->metre);
  const double tick_seconds = cq_seconds_per_tick(timing->tempo);
  const cq_ticks delay = cq_ceil_to(llround(2 * CQ_LEAD_SECONDS / tick_seconds), bar);
  tape on = {out, cq_midi_file_seconds(file, out->start) * CQ_HOST_RATE,
             tick_seconds * CQ_HOST_RATE};
  on.first_frame += (double)delay * on.frames_per_tick;
  cq_host_send_continue(host, delay);
  // A bar more lets a last note ring out. Then switching off ends whatever still sounds.
  const cq_ticks length = ((bars ? bars : OPEN_BARS) + 1) * bar;
  const int64_t stop = llround(on.first_frame + (double)length * on.frames_per_tick);
  cq_host_run(host, stop, PLAYING_BLOCK, record_message, &on);
  cq_host_ports(host)[CQ_PORT_GENERATE] = 0;
  cq_host_run(host, stop + 1, PLAYING_BLOCK, record_message, &on);
  const cq_messages* messages = &out->messages;
  const cq_ticks played =
      messages->count ? messages->items[messages->count - 1].tick - out->start : 0;
  out->end = out->start + (bars ? bars * bar : cq_ceil_to(played, bar));
}

int cq_record(const cq_recorder* self, const char* path, const cq_midi_file* file, cq_ticks start,
              bool rewrites, cq_continuation* continuation)
{
  cq_host* host = self->host;
  float* ports = cq_host_ports(host);
  const float generate = ports[CQ_PORT_GENERATE];
  const bool ensemble = ports[CQ_PORT_TEXTURE] == CQ_ENSEMBLE_TEXTURE;
  const cq_midi_timing* timing = cq_midi_file_timing(file, start);
  const int32_t in_bar = (int32_t)((start - timing->bar_line) % cq_metre_bar(timing->metre));
  *continuation =
      (cq_continuation){.start = start, .chose_channels = ports[CQ_PORT_CHANNEL] > 0 || ensemble};
  cq_progression typed;
  if (self->chords && read_chords(self, timing->metre, in_bar, &typed)) {
    return CQ_EXIT_BAD_USAGE;
  }
  cq_status status = rewrites ? learn_whole(host, file) : CQ_OK;
  if (status || !play(host, file, start)) {
    return cq_fail(path, cq_status_text(status ? status : CQ_NO_MEMORY));
  }
  const cq_ticks bars = lroundf(CQ_CLAMP(ports[CQ_PORT_BARS], 0, OPEN_BARS));
  if (self->chords) {
    send_chords(host, &typed, timing->metre, in_bar, bars);
  }
  if (rewrites) {
    cq_host_send_command(host, self->command->name);
  }
  ports[CQ_PORT_GENERATE] = generate;
  record_bars(host, file, bars, continuation);

  status = continuation->messages.failed ? CQ_NO_MEMORY : (cq_status)ports[CQ_PORT_STATUS];
  // The plugin plays on after these faults, as it should on stage. But the file would not be what
  // was asked for.
  if (status == CQ_NO_MEMORY || status == CQ_NO_STYLE || (status == CQ_NO_NETWORK && ensemble)) {
    return cq_fail(path, cq_status_text(status));
  }
  if (ports[CQ_PORT_ENABLED] > 0 && generate > 0 && !continuation->messages.count) {
    return cq_fail(path,
                   file->note_count ? "the plugin played nothing" : "it has no notes to continue");
  }
  if (status == CQ_FULL) {
    cq_fail(path, "only partly learnt, as the memory holds at most 500,000 notes");
  }
  return CQ_EXIT_OK;
}
