#include "hosting/recording.h"

#include "consequent/base.h"
#include "midi/bars.h"
#include "midi/performance.h"

#include <math.h>
#include <stdlib.h>

enum {
  // While the plugin only listens, a block lasts until the next event, so silence costs nothing.
  LISTENING_BLOCK = 1 << 24,
  PLAYING_BLOCK = 1024,
  // How long to record when the plugin chooses the length: longer than any phrase of its own.
  OPEN_BARS = 64,
};

// The plugin needs time to prepare, so it plays whole bars late and the recording is moved back.
typedef struct {
  cq_continuation* continuation;
  double first_frame;
  double frames_per_tick;
} recorder;

static int64_t frame_of(const cq_midi_file* file, cq_ticks ticks)
{
  return llround(cq_midi_file_seconds(file, ticks) * CQ_HOST_RATE);
}

static void send(cq_host* host, const cq_midi_file* file, const cq_action* action)
{
  if (action->type == CQ_ACTION_TIMING) {
    const cq_midi_timing* timing = &file->timings[action->index];
    cq_host_send_position(host, timing->tempo, timing->metre, timing->onset - timing->bar_line);
    return;
  }
  if (action->type == CQ_ACTION_CONTROL) {
    const cq_midi_control* control = &file->controls[action->index];
    cq_host_send_message(host, control->status, control->data, control->size);
    return;
  }
  const cq_midi_note* note = &file->notes[action->index];
  const uint8_t kind = action->type == CQ_ACTION_KEY_DOWN ? CQ_SMF_NOTE_ON : CQ_SMF_NOTE_OFF;
  cq_host_send_midi(host, (const uint8_t[]){kind | note->channel, note->pitch, note->velocity});
}

static bool play(cq_host* host, const cq_midi_file* file, cq_ticks end)
{
  size_t count = 0;
  cq_action* actions = cq_perform(file, &count);
  if (!actions) {
    return false;
  }
  cq_ticks now = 0;
  for (size_t i = 0; i < count; ++i) {
    // Keys that ring on past the end come up there.
    if (actions[i].type != CQ_ACTION_KEY_UP &&
        actions[i].at + (actions[i].type == CQ_ACTION_KEY_DOWN) > end) {
      continue;
    }
    if (CQ_MIN(actions[i].at, end) > now) {
      now = CQ_MIN(actions[i].at, end);
      cq_host_run(host, frame_of(file, now), LISTENING_BLOCK, NULL, NULL);
    }
    // Keys that were never struck stay as they are.
    if (actions[i].type != CQ_ACTION_KEY_UP || file->notes[actions[i].index].onset < end) {
      send(host, file, &actions[i]);
    }
  }
  free(actions);
  cq_host_run(host, frame_of(file, end), LISTENING_BLOCK, NULL, NULL);
  return true;
}

static void record(void* handle, int64_t frame, const uint8_t bytes[3])
{
  const recorder* tape = handle;
  // A message is sent on the first frame at or after its time: half a frame late on average.
  const cq_ticks since = llround(((double)frame - 0.5 - tape->first_frame) / tape->frames_per_tick);
  if (since >= 0 && bytes[0] < CQ_SMF_SYSEX) {
    cq_messages_add(&tape->continuation->messages, tape->continuation->start + since, bytes[0],
                    bytes[1], bytes[2]);
  }
}

const char* cq_play_first_pass(cq_host* host, const cq_midi_file* file)
{
  const float generate = cq_host_get(host, "generate");
  cq_host_set(host, "generate", 0);
  cq_host_set(host, "learn", 1);
  const bool played = play(host, file, cq_continuation_start(file));
  cq_host_rewind(host);
  cq_host_set(host, "generate", generate);
  cq_host_set(host, "learn", 0);
  const cq_status status = played ? (cq_status)cq_host_get(host, "status") : CQ_NO_MEMORY;
  return status == CQ_NO_MEMORY || status == CQ_FULL ? cq_status_text(status) : NULL;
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

const char* cq_record_continuation(cq_host* host, const cq_midi_file* file,
                                   cq_recording_request request, cq_continuation* continuation)
{
  const cq_ticks start = request.start;
  const cq_midi_timing* timing = cq_midi_file_timing(file, start);
  const cq_ticks bar = cq_metre_bar(timing->metre);
  *continuation =
      (cq_continuation){.start = start,
                        .chose_channels = cq_host_get(host, "channel") > 0 ||
                                          cq_host_get(host, "texture") == CQ_ENSEMBLE_TEXTURE};

  const float generate = cq_host_get(host, "generate");
  cq_host_set(host, "generate", 0);
  if (!play(host, file, start)) {
    return cq_status_text(CQ_NO_MEMORY);
  }

  const double tick_seconds = cq_seconds_per_tick(timing->tempo);
  const cq_ticks delay = cq_ceil_to(llround(2 * CQ_LEAD_SECONDS / tick_seconds), bar);
  const cq_ticks bars = lroundf(CQ_CLAMP(cq_host_get(host, "bars"), 0, OPEN_BARS));
  const double frames_per_tick = tick_seconds * CQ_HOST_RATE;
  recorder tape = {continuation,
                   cq_midi_file_seconds(file, start) * CQ_HOST_RATE +
                       (double)delay * frames_per_tick,
                   frames_per_tick};
  if (request.chords) {
    send_chords(host, request.chords, timing->metre, (int32_t)((start - timing->bar_line) % bar),
                bars);
  }
  if (request.command) {
    cq_host_send_command(host, request.command);
  }
  cq_host_set(host, "generate", generate);
  cq_host_send_continue(host, delay);
  // A bar more lets a last note ring out. Then switching off ends whatever still sounds.
  const int64_t stop =
      llround(tape.first_frame + (double)(((bars ? bars : OPEN_BARS) + 1) * bar) * frames_per_tick);
  cq_host_run(host, stop, PLAYING_BLOCK, record, &tape);
  cq_host_set(host, "generate", 0);
  cq_host_run(host, stop + 1, PLAYING_BLOCK, record, &tape);
  cq_host_set(host, "generate", generate);

  const cq_messages* messages = &continuation->messages;
  const cq_ticks played = messages->count ? messages->items[messages->count - 1].tick - start : 0;
  continuation->end = start + (bars ? bars * bar : cq_ceil_to(played, bar));
  const bool starved = messages->failed || cq_host_get(host, "status") == CQ_NO_MEMORY;
  return starved ? cq_status_text(CQ_NO_MEMORY) : NULL;
}
