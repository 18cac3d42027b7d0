// The dialog in which the folder for Save MIDI is chosen. LV2 lets a host choose only the plugin's
// own files.

#ifndef CQ_UI_PAGES_FOLDER_CHOOSER_H
#define CQ_UI_PAGES_FOLDER_CHOOSER_H

#include "ui/saving.h"
#include "ui/toolkit/layout.h"

#include <dirent.h>

// Starts zeroed.
typedef struct {
  cq_file_path folder;
  struct dirent** entries; // The folders in it
  int count;
  int first_row;
} cq_folder_chooser;

void cq_folder_chooser_open(cq_folder_chooser* self, cq_gui* gui);
void cq_folder_chooser_clear(cq_folder_chooser* self);

#endif
