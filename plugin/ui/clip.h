// A phrase as a MIDI file, under a name that needs no typing.

#ifndef CQ_UI_CLIP_H
#define CQ_UI_CLIP_H

#include "consequent/view.h"
#include "ui/folders.h"
#include "ui/toolkit/text.h"

typedef struct {
  char path[PATH_MAX];
  cq_string name;
} cq_clip;

// Each takes a phrase with notes, and returns 0 or an errno. The file starts on a bar line.

// In a folder, which is made if need be, named by the date and time. It never replaces a file.
int cq_clip_save(cq_clip* clip, const char* folder, const cq_shown_phrase* phrase);

// Among the user's data, and in no cache, since some hosts only refer to what is dropped on them.
int cq_clip_save_for_drag(cq_clip* clip, const cq_shown_phrase* phrase);

#endif
