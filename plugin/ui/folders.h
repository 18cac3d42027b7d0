// The user's folders that the window writes to. A path is absolute, or else there is no such
// folder.

#ifndef CQ_UI_FOLDERS_H
#define CQ_UI_FOLDERS_H

#include <limits.h>
#include <stdbool.h>

typedef struct {
  char text[PATH_MAX];
} cq_file_path;

cq_file_path cq_home_folder(void);

// Ours, among the user's data.
cq_file_path cq_data_folder(void);

// Where Save MIDI writes: the folder last chosen in any window, or ~/Music/Consequent.
cq_file_path cq_save_folder(void);

// Returns 0 or an errno.
int cq_choose_save_folder(const char* folder);

// Empty if it would be too long.
cq_file_path cq_path_in(const char* folder, const char* name);

// A folder that cannot be made shows when the file is opened.
void cq_make_folders_above(char* path);

#endif
