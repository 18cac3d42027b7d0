#include "midi/transcribe.h"

#include "midi/performance.h"

#include <stdlib.h>

typedef struct {
  const cq_midi_file* file;
  cq_action* actions;
  cq_setup_reader* setup;
} performance;

static cq_event event_at(const void* handle, size_t index)
{
  const performance* self = handle;
  const cq_midi_file* file = self->file;
  const cq_action* action = &self->actions[index];
  const uint8_t* bytes = action->bytes;
  const cq_moment now = {cq_midi_file_seconds(file, action->at), action->at};
  if (action->type == CQ_ACTION_TIMING) {
    const cq_midi_timing* timing = &file->timings[action->index];
    return (cq_event){now, CQ_EVENT_TRANSPORT,
                      .transport = {action->index ? CQ_TRANSPORT_UPDATE : CQ_TRANSPORT_LOCATE,
                                    timing->onset, timing->bar_line, (float)timing->tempo,
                                    timing->metre}};
  }
  if (action->type != CQ_ACTION_CONTROL) {
    return (cq_event){now, action->type == CQ_ACTION_KEY_DOWN ? CQ_EVENT_KEY_DOWN : CQ_EVENT_KEY_UP,
                      .key = {bytes[0] % CQ_CHANNELS, bytes[1], bytes[2]}};
  }
  if (cq_setup_read(self->setup, bytes[0], bytes + 1, 2)) {
    return (cq_event){now, CQ_EVENT_SETUP, .setup = cq_setup_declared(self->setup)};
  }
  // A control that means nothing to the engine only tells the time.
  cq_event event = {.at = now};
  const bool moves = cq_expression_read(bytes, CQ_CHANNEL_MESSAGE_SIZE, &event.expression);
  event.type = moves ? CQ_EVENT_EXPRESSION : CQ_EVENT_TIME;
  return event;
}

cq_played* cq_transcribe(const cq_midi_file* file)
{
  size_t count = 0;
  const performance whole = {file, cq_perform(file, &count), cq_setup_reader_new()};
  cq_played* played =
      whole.actions && whole.setup ? calloc(file->note_count + 1, sizeof(*played)) : NULL;
  if (played && cq_write_down(event_at, &whole, count, played) != CQ_OK) {
    free(played);
    played = NULL;
  }
  cq_setup_reader_free(whole.setup);
  free(whole.actions);
  return played;
}

cq_tap* cq_tap_file(const cq_midi_file* file, const float* tuned, size_t* count)
{
  size_t actions = 0;
  const performance whole = {file, cq_perform(file, &actions), cq_setup_reader_new()};
  *count = 0;
  cq_tap* taps =
      whole.actions && whole.setup ? cq_tap_beats(event_at, &whole, actions, tuned, count) : NULL;
  cq_setup_reader_free(whole.setup);
  free(whole.actions);
  return taps;
}

cq_status cq_analyze_file(const cq_midi_file* file, cq_heard* heard, cq_key* main_key)
{
  cq_played* played = cq_transcribe(file);
  const cq_status status =
      played ? cq_analyze(played, file->note_count, heard, main_key) : CQ_NO_MEMORY;
  free(played);
  return status;
}

cq_status cq_add_piece(cq_journal* style, const cq_midi_file* file)
{
  if (cq_journal_note_count(style) + file->note_count > CQ_MOST_JOURNAL_NOTES) {
    return CQ_FULL;
  }
  cq_played* played = cq_transcribe(file);
  cq_note* notes = played ? calloc(file->note_count, sizeof(*notes)) : NULL;
  for (size_t i = 0; notes && i < file->note_count; ++i) {
    notes[i] = played[i].note;
  }
  const cq_status status =
      notes ? cq_journal_add_take(style, notes, file->note_count, CQ_ORIGIN_PLAYED) : CQ_NO_MEMORY;
  free(notes);
  free(played);
  return status;
}
