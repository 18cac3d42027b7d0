// Saves a phrase as a MIDI file, in the user's folders and under a name that needs no typing.

#ifndef CQ_UI_SAVING_H
#define CQ_UI_SAVING_H

#include "consequent/view.h"
#include "ui/roll/text.h"

#include <limits.h>

// An absolute path, or else empty: it would be too long, or the user has no home.
typedef struct {
  char text[PATH_MAX];
} cq_file_path;

cq_file_path cq_path_in(const char* folder, const char* name);
cq_file_path cq_home_folder(void);

// A path for people: from ~ if it is in the home folder, and only its end if it is long.
cq_string cq_path_string(const char* path);

// Where dragged files go. That is among the user's data and not in a cache, since some hosts refer
// to the file and do not copy it.
cq_file_path cq_drag_folder(void);

// Where Save MIDI writes: the folder last chosen in any window, or ~/Music/Consequent.
cq_file_path cq_save_folder(void);

// Each of these two returns 0 or an errno, and makes any folders that are missing.
int cq_choose_save_folder(const char* folder);

// The phrase has notes. Its file starts on a bar line, is named by the date and time, and never
// replaces another. `path` is left empty on failure.
int cq_save_phrase(const cq_shown_phrase* phrase, cq_file_path folder, cq_file_path* path);

#endif
