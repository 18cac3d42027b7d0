#include "cli/transcribe.h"

#include "cli/performance.h"
#include "engine/transcription.h"

#include <stdlib.h>

static void act(cq_transcriber* transcriber, const cq_midi_file* file, const cq_action* action,
                cq_moment now)
{
  if (action->type == CQ_ACTION_TIMING) {
    const cq_midi_timing* timing = &file->timings[action->index];
    const cq_transport transport = {action->index ? CQ_TRANSPORT_UPDATE : CQ_TRANSPORT_LOCATE,
                                    timing->onset, timing->bar_line, (float)timing->tempo,
                                    timing->metre};
    cq_transcriber_set_clock(transcriber, now, &transport, false);
    return;
  }
  const cq_midi_note* note = &file->notes[action->index];
  if (action->type == CQ_ACTION_KEY_DOWN) {
    cq_transcriber_key_down(transcriber, now, note->channel, note->pitch, note->velocity,
                            action->index);
  } else {
    cq_transcriber_key_up(transcriber, now, note->channel, note->pitch);
  }
}

cq_played* cq_transcribe(const cq_midi_file* file)
{
  size_t action_count = 0;
  cq_action* actions = cq_perform(file, &action_count);
  cq_transcriber* transcriber = cq_transcriber_new();
  cq_played* played = actions && transcriber ? calloc(file->note_count + 1, sizeof(*played)) : NULL;
  size_t count = 0;
  cq_moment now = {0};
  for (size_t i = 0; played && i <= action_count; ++i) {
    if (i < action_count) {
      now = (cq_moment){cq_midi_file_seconds(file, actions[i].at), actions[i].at};
      act(transcriber, file, &actions[i], now);
    } else {
      cq_transcriber_flush(transcriber, now);
    }
    while (count < file->note_count && cq_transcriber_next(transcriber, &played[count])) {
      ++count;
    }
  }
  cq_transcriber_free(transcriber);
  free(actions);
  return played;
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
