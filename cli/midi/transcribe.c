#include "midi/transcribe.h"

#include "consequent/analysis.h"
#include "midi/performance.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const cq_midi_file* file;
  cq_action* actions;
  cq_setup_reader* setup;
} performance;

// A control that means nothing to the engine only tells the time.
static cq_event control_event(cq_setup_reader* reader, const cq_midi_control* control,
                              cq_moment now)
{
  if (cq_setup_read(reader, control->status, control->data, control->size)) {
    return (cq_event){now, CQ_EVENT_SETUP, .setup = reader->setup};
  }
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE] = {control->status};
  const size_t size = CQ_MIN(control->size, sizeof(bytes) - 1);
  memcpy(bytes + 1, control->data, size);
  cq_event event = {.at = now};
  event.type =
      cq_expression_read(bytes, size + 1, &event.expression) ? CQ_EVENT_EXPRESSION : CQ_EVENT_TIME;
  return event;
}

static cq_event event_at(const void* handle, size_t index)
{
  const cq_midi_file* file = ((const performance*)handle)->file;
  const cq_action* action = &((const performance*)handle)->actions[index];
  const cq_moment now = {cq_midi_file_seconds(file, action->at), action->at};
  if (action->type == CQ_ACTION_TIMING) {
    const cq_midi_timing* timing = &file->timings[action->index];
    return (cq_event){now, CQ_EVENT_TRANSPORT,
                      .transport = {action->index ? CQ_TRANSPORT_UPDATE : CQ_TRANSPORT_LOCATE,
                                    timing->onset, timing->bar_line, (float)timing->tempo,
                                    timing->metre}};
  }
  if (action->type == CQ_ACTION_CONTROL) {
    return control_event(((const performance*)handle)->setup, &file->controls[action->index], now);
  }
  const cq_midi_note* note = &file->notes[action->index];
  return (cq_event){now, action->type == CQ_ACTION_KEY_DOWN ? CQ_EVENT_KEY_DOWN : CQ_EVENT_KEY_UP,
                    .key = {note->channel, note->pitch, note->velocity}};
}

cq_played* cq_transcribe(const cq_midi_file* file)
{
  size_t count = 0;
  cq_setup_reader setup = {0};
  const performance whole = {file, cq_perform(file, &count), &setup};
  cq_played* played = whole.actions ? calloc(file->note_count + 1, sizeof(*played)) : NULL;
  if (played && cq_write_down(event_at, &whole, count, played) != CQ_OK) {
    free(played);
    played = NULL;
  }
  free(whole.actions);
  return played;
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
