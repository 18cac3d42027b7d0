#include "midi/extension.h"

#include "consequent/base.h"
#include "files/files.h"

#include <math.h>
#include <stdlib.h>

// At these divisions, in ticks to a quarter note or to a SMPTE frame, rounding moves a note by
// about 5 ms at most.
enum {
  FINE_DIVISION = 96,
  FINE_FRAME_DIVISION = 4
};

enum {
  BANK_SELECT = 0,
  VOLUME = 7,
  EXPRESSION = 11,
  BANK_SELECT_FINE = 32,
  SUSTAIN_PEDAL = 64,
  BEND_CENTRE = 64,
  USUAL_VOLUME = 100, // As General MIDI starts a channel
  USUAL_EXPRESSION = 127,
};

// The last message of each kind on one channel, in the order that they must be sent.
typedef enum {
  LAST_BANK,
  LAST_BANK_FINE,
  LAST_PROGRAM,
  LAST_VOLUME,
  LAST_EXPRESSION,
  LAST_PEDAL,
  LAST_BEND,
  LAST_COUNT
} setting;

typedef struct {
  cq_smf_event last[LAST_COUNT];
  uint8_t highest[LAST_COUNT]; // Of their values
} channel_state;

static setting setting_of(const cq_smf_event* event)
{
  switch (event->status & 0xF0U) {
  case CQ_SMF_PROGRAM:
    return LAST_PROGRAM;
  case CQ_SMF_BEND:
    return LAST_BEND;
  case CQ_SMF_CONTROLLER:
    return event->data[0] == BANK_SELECT        ? LAST_BANK
           : event->data[0] == BANK_SELECT_FINE ? LAST_BANK_FINE
           : event->data[0] == VOLUME           ? LAST_VOLUME
           : event->data[0] == EXPRESSION       ? LAST_EXPRESSION
           : event->data[0] == SUSTAIN_PEDAL    ? LAST_PEDAL
                                                : LAST_COUNT;
  default:
    return LAST_COUNT;
  }
}

static void copy_tracks(cq_smf_writer* writer, const cq_smf* smf, int scale,
                        channel_state channels[CQ_CHANNELS])
{
  for (size_t i = 0; i < smf->track_count; ++i) {
    cq_smf_begin_track(writer);
    cq_smf_track track = smf->tracks[i];
    for (cq_smf_event event; cq_smf_next(&track, &event);) {
      event.tick *= scale;
      cq_smf_put(writer, &event);
      const setting kind = setting_of(&event);
      if (kind != LAST_COUNT) {
        channel_state* state = &channels[event.status & 0x0FU];
        state->last[kind] = event.tick >= state->last[kind].tick ? event : state->last[kind];
        state->highest[kind] = CQ_MAX(state->highest[kind], event.data[event.size - 1]);
      }
    }
    cq_smf_end_track(writer, track.tick * scale);
  }
}

// A sequencer that gives each track an instrument needs the program again. A pedal left down
// would blur the new notes, a wheel left bent would detune them, and a fade would silence them.
static void prepare_channel(cq_messages* messages, const channel_state* state, int64_t tick)
{
  for (setting kind = 0; kind < LAST_COUNT; ++kind) {
    const cq_smf_event* event = &state->last[kind];
    if (!event->status) {
      continue;
    }
    const uint8_t value = event->data[event->size - 1];
    if (kind <= LAST_PROGRAM) {
      cq_messages_add(messages, tick, event->status, event->data[0], value);
    } else if (kind <= LAST_EXPRESSION && 2 * value <= state->highest[kind]) {
      const uint8_t usual = kind == LAST_VOLUME ? USUAL_VOLUME : USUAL_EXPRESSION;
      cq_messages_add(messages, tick, event->status, event->data[0],
                      state->highest[kind] ? state->highest[kind] : usual);
    } else if (kind == LAST_PEDAL && value) {
      cq_messages_add(messages, tick, event->status, SUSTAIN_PEDAL, 0);
    } else if (kind == LAST_BEND && (event->data[0] || value != BEND_CENTRE)) {
      cq_messages_add(messages, tick, event->status, 0, BEND_CENTRE);
    }
  }
}

// The part of the division that counts ticks.
static int resolution_of(const cq_smf* smf)
{
  return smf->ticks_per_second > 0 ? smf->division & 0xFF : smf->division;
}

static int choose_scale(const cq_midi_file* input, const cq_messages* messages)
{
  const int fine = input->smf.ticks_per_second > 0 ? FINE_FRAME_DIVISION : FINE_DIVISION;
  const int resolution = resolution_of(&input->smf);
  for (size_t i = 0; resolution < fine && i < messages->count; ++i) {
    const double tick = cq_midi_file_own_ticks(input, messages->items[i].tick);
    if (tick != floor(tick)) {
      return fine; // A whole multiple, so that the input's own times stay exact
    }
  }
  return 1;
}

const char* cq_write_extension(const char* path, const cq_midi_file* input,
                               const cq_continuation* continuation)
{
  const int scale = choose_scale(input, &continuation->messages);
  cq_smf_writer writer = {0};
  cq_smf_begin(&writer, (uint16_t)(input->smf.division + (scale - 1) * resolution_of(&input->smf)));
  channel_state channels[CQ_CHANNELS] = {0};
  copy_tracks(&writer, &input->smf, scale, channels);

  cq_messages messages = {.failed = continuation->messages.failed};
  const bool follows = continuation->start >= input->end;
  bool prepared[CQ_CHANNELS] = {0};
  for (size_t i = 0; i < continuation->messages.count; ++i) {
    const cq_message* message = &continuation->messages.items[i];
    const size_t channel = message->bytes[0] & 0x0FU;
    if (follows && !prepared[channel]) {
      prepared[channel] = true;
      prepare_channel(&messages, &channels[channel],
                      llround(scale * cq_midi_file_own_ticks(input, continuation->start)));
    }
    cq_messages_add(&messages, llround(scale * cq_midi_file_own_ticks(input, message->tick)),
                    message->bytes[0], message->bytes[1], message->bytes[2]);
  }
  cq_put_channel_tracks(&writer, &messages, "Consequent",
                        llround(scale * cq_midi_file_own_ticks(input, continuation->end)));
  free(messages.items);
  return cq_write_bytes(path, &writer.bytes);
}
