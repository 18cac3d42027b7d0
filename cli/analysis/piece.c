#include "analysis/piece.h"

#include "analysis/musedata.h"
#include "consequent/analysis.h"
#include "files/files.h"
#include "midi/transcribe.h"

#include <math.h>
#include <stdlib.h>

static bool make_room(cq_analysed_piece* piece, size_t count)
{
  piece->count = count;
  piece->notes = calloc(count + 1, sizeof *piece->notes);
  piece->heard = calloc(count + 1, sizeof *piece->heard);
  piece->times = calloc(count + 1, sizeof *piece->times);
  return piece->notes && piece->heard && piece->times;
}

static cq_status hear(const cq_midi_file* file, cq_analysed_piece* piece)
{
  if (!make_room(piece, file->note_count) || cq_analyze_file(file, piece->heard, NULL) != CQ_OK) {
    return CQ_NO_MEMORY;
  }
  for (uint32_t i = 0; i < piece->count; ++i) {
    const cq_midi_note* note = &file->notes[piece->heard[i].tag];
    const int64_t end = llround(cq_midi_file_own_ticks(file, note->onset + note->length));
    piece->times[i] = (cq_file_time){note->file_onset, end - note->file_onset};
    piece->heard[i].tag = i;
  }
  piece->score = cq_score_of_heard(piece->heard, piece->count, piece->notes);
  return CQ_OK;
}

static cq_status copy_musedata(const cq_musedata* data, cq_analysed_piece* piece)
{
  if (!make_room(piece, data->count)) {
    return CQ_NO_MEMORY;
  }
  for (size_t i = 0; i < data->count; ++i) {
    piece->notes[i] = data->notes[i].written;
  }
  piece->score = cq_score_of_written(piece->notes, data->count);
  for (uint32_t i = 0; i < data->count; ++i) {
    cq_written* note = &piece->notes[i];
    const cq_musedata_note* printed = &data->notes[note->tag];
    piece->heard[i] = (cq_heard){.note = {.onset = note->onset,
                                          .length = note->length,
                                          .in_bar = printed->in_bar,
                                          .metre = printed->metre,
                                          .pitch = note->pitch},
                                 .key = printed->key,
                                 .voice = note->voice,
                                 .under_chord = note->depth > 0};
    piece->times[i] = (cq_file_time){note->onset, note->length};
    note->tag = i;
  }
  return CQ_OK;
}

static const char* parse(const char* path, const cq_bytes* bytes, cq_analysed_piece* piece)
{
  cq_midi_file file;
  const char* cause = cq_midi_file_parse(bytes->data, bytes->size, &file);
  cq_status status = CQ_OK;
  if (!cause) {
    cq_midi_file_report_mends(&file, path);
    status = hear(&file, piece);
    cq_midi_file_free(&file);
  } else if (cq_is_musedata(bytes)) {
    cq_musedata data;
    cause = cq_musedata_parse(bytes, &data);
    status = cause ? CQ_OK : copy_musedata(&data, piece);
    free(data.notes);
  }
  return cause ? cause : cq_cause_of(status);
}

const char* cq_piece_read(const char* path, cq_analysed_piece* piece)
{
  *piece = (cq_analysed_piece){0};
  cq_bytes bytes = {0};
  const char* cause = cq_read_file(path, &bytes);
  for (size_t i = 0; i < bytes.size; ++i) {
    piece->hash = cq_mix(piece->hash, bytes.data[i]);
  }
  cause = cause ? cause : parse(path, &bytes, piece);
  free(bytes.data);
  return cause;
}

void cq_piece_free(cq_analysed_piece* piece)
{
  free(piece->times);
  free(piece->heard);
  free(piece->notes);
}
