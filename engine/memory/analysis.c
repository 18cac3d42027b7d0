#include "consequent/analysis.h"

#include "memory/feedback.h"
#include "perception/key/main_key.h"

// A key that is no music has its place in the list, and the key and chord of the note before it.
static void add_silent_keys(const cq_played* notes, size_t count, cq_heard* heard)
{
  cq_heard around = {.key = cq_key_of_mode(0, CQ_IONIAN)};
  for (size_t i = 0; i < count; ++i) {
    if (cq_note_is_music(&notes[i].note)) {
      around = heard[i];
    } else {
      const bool is_switch = notes[i].note.kind == CQ_NOTE_SWITCH;
      heard[i] = (cq_heard){.note = notes[i].note,
                            .key = around.key,
                            .chord = around.chord,
                            .in_chord = around.in_chord +
                                        (int32_t)(notes[i].note.onset - around.note.onset),
                            .tag = notes[i].tag,
                            .role = is_switch ? CQ_ROLE_SWITCH : CQ_ROLE_ACCOMPANIMENT,
                            .voice = around.voice,
                            .under_chord = true};
    }
  }
}

cq_status cq_analyze(const cq_played* notes, size_t count, cq_heard* heard, cq_key* main_key)
{
  cq_listener* listener = cq_listener_new();
  cq_cueing* cueing = cq_cueing_new();
  const cq_predictability feedback = cq_feedback(cueing);
  cq_status status = listener && cueing ? CQ_OK : CQ_NO_MEMORY;
  for (size_t i = 0, next = 0; i <= count && status == CQ_OK; ++i) {
    if (i == count) {
      cq_listener_flush(listener, &feedback);
    } else if (cq_note_is_music(&notes[i].note)) {
      cq_listener_hear(listener, &notes[i].note, notes[i].tag, &feedback);
    }
    for (cq_heard settled; status == CQ_OK && cq_listener_next(listener, &settled);) {
      while (!cq_note_is_music(&notes[next].note)) {
        ++next;
      }
      heard[next++] = settled;
      status = cq_cueing_learn(cueing, &settled);
    }
  }
  if (status == CQ_OK) {
    add_silent_keys(notes, count, heard);
  }
  if (status == CQ_OK && main_key) {
    *main_key = cq_main_key(heard, count);
  }
  cq_cueing_free(cueing);
  cq_listener_free(listener);
  return status;
}
