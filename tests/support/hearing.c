#include "tests/support/hearing.h"

#include "consequent/analysis.h"
#include "midi/transcribe.h"

#include "memory/cueing/cueing.h"
#include "tests/support/require.h"

#include <stdlib.h>

static void hear(cq_played* played, size_t count, cq_heard* heard)
{
  cq_key key;
  require_memory(played && heard && cq_analyze(played, count, heard, &key) == CQ_OK);
  free(played);
}

void hear_notes(const cq_note* notes, size_t count, cq_heard* heard)
{
  cq_played* played = calloc(count + 1, sizeof(cq_played));
  for (size_t i = 0; played && i < count; ++i) {
    played[i].note = notes[i];
  }
  hear(played, count, heard);
}

cq_heard* hear_midi(const cq_midi_file* file)
{
  cq_heard* heard = calloc(file->note_count + 1, sizeof(cq_heard));
  hear(cq_transcribe(file), file->note_count, heard);
  return heard;
}

cq_heard* hear_file(const char* path, size_t* count, cq_ticks* end)
{
  cq_midi_file file;
  const char* cause = cq_midi_file_read(path, &file);
  require(!cause, path, cause);
  cq_heard* heard = hear_midi(&file);
  *count = file.note_count;
  if (end) {
    *end = file.end;
  }
  cq_midi_file_free(&file);
  return heard;
}

void learn_piece(cq_model* model, const cq_heard* notes, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    require_memory(cq_cueing_learn(model->cueing, &notes[i]) == CQ_OK);
  }
  require_memory(cq_model_learn(model, notes, count) == CQ_OK);
  require_memory(cq_model_end_piece(model) == CQ_OK);
}
