#include "ui/clip.h"

#include "consequent/midi.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <time.h>
#include <unistd.h>

static cq_bytes midi_of(const cq_shown_phrase* phrase)
{
  cq_note* notes = calloc(phrase->count, sizeof(cq_note));
  if (!notes) {
    return (cq_bytes){.failed = true};
  }
  const cq_note* first = &phrase->notes[0].note;
  for (size_t i = 0; i < phrase->count; ++i) {
    notes[i] = phrase->notes[i].note;
    notes[i].onset -= first->onset - first->in_bar;
  }
  cq_passages file;
  cq_passages_begin(&file);
  cq_passages_add(&file, notes, phrase->count, NULL);
  cq_passages_end(&file, "Consequent");
  free(notes);
  return file.writer.bytes;
}

static int write_new(cq_clip* clip, const char* folder, const cq_bytes* bytes)
{
  if (snprintf(clip->path, sizeof(clip->path), "%s/%s", folder, clip->name.text) >=
      (int)sizeof(clip->path)) {
    return ENAMETOOLONG;
  }
  cq_make_folders_above(clip->path);
  FILE* stream = fopen(clip->path, "wbxe");
  if (!stream) {
    return errno;
  }
  const bool written = fwrite(bytes->data, 1, bytes->size, stream) == bytes->size;
  if (fclose(stream) || !written) {
    const int fault = errno;
    unlink(clip->path);
    return fault;
  }
  return 0;
}

int cq_clip_save(cq_clip* clip, const char* folder, const cq_shown_phrase* phrase)
{
  if (*folder != '/') {
    return ENOENT;
  }
  const time_t now = time(NULL);
  char date[32];
  strftime(date, sizeof(date), "%Y-%m-%d %H.%M.%S", localtime_r(&now, &(struct tm){0}));
  const cq_bytes bytes = midi_of(phrase);
  int fault = bytes.failed ? ENOMEM : EEXIST;
  for (int copy = 1; fault == EEXIST; ++copy) {
    clip->name =
        copy > 1 ? cq_stringf("Phrase %s (%d).mid", date, copy) : cq_stringf("Phrase %s.mid", date);
    fault = write_new(clip, folder, &bytes);
  }
  free(bytes.data);
  return fault;
}

int cq_clip_save_for_drag(cq_clip* clip, const cq_shown_phrase* phrase)
{
  return cq_clip_save(clip, cq_data_folder().text, phrase);
}
