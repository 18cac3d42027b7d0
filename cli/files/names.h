// The paths of files, as plain values.

#ifndef CQ_FILES_NAMES_H
#define CQ_FILES_NAMES_H

#include <limits.h>
#include <stdbool.h>

// A path that is too long is cut off at a length that the system still refuses, so it cannot name
// another file.
typedef struct {
  char text[PATH_MAX + 1];
} cq_file_name;

__attribute__((format(printf, 1, 2))) cq_file_name cq_file_namef(const char* format, ...);

// What follows the last slash.
const char* cq_base_name(const char* path);

// Cuts the last step off a path that has a slash. The root becomes the empty string.
void cq_go_up(cq_file_name* path);

// Gives the absolute path, free of links and dots, that `path` would name once its missing folders
// were made. Returns false on failure.
bool cq_resolve_path(const char* path, cq_file_name* resolved);

// A template for mkstemp or mkdtemp, hidden beside `path`.
cq_file_name cq_draft_name(const char* path);

// The plugin's bundle, which lies in ../lib/lv2 from the running program. It ends in a slash.
cq_file_name cq_plugin_bundle(void);

#endif
