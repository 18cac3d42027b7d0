// A dialog in which a folder is chosen with the mouse. LV2 lets a host choose only the plugin's own
// files.

#ifndef CQ_UI_PAGES_FOLDER_CHOOSER_H
#define CQ_UI_PAGES_FOLDER_CHOOSER_H

#include "ui/folders.h"
#include "ui/toolkit/popups.h"

typedef struct cq_folder_chooser cq_folder_chooser;

// `chosen` is called, for `owner`, with the folder that is confirmed. NULL if memory runs out.
cq_folder_chooser* cq_folder_chooser_new(cq_popups* popups,
                                         void (*chosen)(void* owner, const char* folder),
                                         void* owner);
void cq_folder_chooser_free(cq_folder_chooser* self);

// It starts in a folder, or in the nearest above it that exists.
void cq_folder_chooser_open(cq_folder_chooser* self, cq_file_path folder);

// A path for people: from ~ if it is in the home folder, and only its end if it is long.
cq_string cq_path_string(const char* path);

#endif
