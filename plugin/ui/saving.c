#include "ui/saving.h"

#include "consequent/midi.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum {
  LONGEST_SHOWN_PATH = 72 // In bytes
};

cq_file_path cq_path_in(const char* folder, const char* name)
{
  cq_file_path path;
  const bool fits =
      snprintf(path.text, sizeof(path.text), "%s%s%s", folder,
               *name && strcmp(folder, "/") != 0 ? "/" : "", name) < (int)sizeof(path.text);
  return fits && *folder == '/' ? path : (cq_file_path){""};
}

cq_file_path cq_home_folder(void)
{
  const char* home = getenv("HOME");
  return cq_path_in(home ? home : "", "");
}

cq_string cq_path_string(const char* path)
{
  const cq_file_path home = cq_home_folder();
  const size_t length = strlen(home.text);
  const bool at_home =
      length > 1 && !strncmp(path, home.text, length) && (!path[length] || path[length] == '/');
  const char* start = at_home ? "~" : "";
  path += at_home ? length : 0;
  while (strlen(path) > LONGEST_SHOWN_PATH && strchr(path + 1, '/')) {
    path = strchr(path + 1, '/');
    start = "…";
  }
  return cq_drawable_string(cq_stringf("%s%s", start, path).text);
}

// As the XDG Base Directory Specification has it.
static cq_file_path own_folder(const char* variable, const char* in_home)
{
  const char* base = getenv(variable);
  return cq_path_in(base && *base == '/' ? base : cq_path_in(cq_home_folder().text, in_home).text,
                    "consequent");
}

cq_file_path cq_drag_folder(void)
{
  return own_folder("XDG_DATA_HOME", ".local/share");
}

// It holds the folder's path, and nothing else.
static cq_file_path choice_file(void)
{
  return cq_path_in(own_folder("XDG_CONFIG_HOME", ".config").text, "save-folder");
}

cq_file_path cq_save_folder(void)
{
  cq_file_path chosen = {""};
  FILE* stream = fopen(choice_file().text, "rbe");
  if (stream) {
    chosen.text[fread(chosen.text, 1, sizeof(chosen.text) - 1, stream)] = '\0';
    fclose(stream);
  }
  return *chosen.text == '/' ? chosen : cq_path_in(cq_home_folder().text, "Music/Consequent");
}

static int write_file(cq_file_path path, const char* mode, const void* data, size_t size)
{
  // A folder that cannot be made shows when the file is opened.
  for (char* slash = path.text; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path.text, 0777);
    *slash = '/';
  }
  FILE* stream = fopen(path.text, mode);
  if (!stream) {
    return errno;
  }
  const bool written = fwrite(data, 1, size, stream) == size;
  if (fclose(stream) || !written) {
    const int fault = errno;
    remove(path.text);
    return fault;
  }
  return 0;
}

int cq_choose_save_folder(const char* folder)
{
  return write_file(choice_file(), "wbe", folder, strlen(folder));
}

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
  cq_passages* file = cq_passages_new();
  cq_passages_add(file, notes, phrase->count, NULL);
  free(notes);
  return cq_passages_finish(file, "Consequent");
}

int cq_save_phrase(const cq_shown_phrase* phrase, cq_file_path folder, cq_file_path* path)
{
  const time_t now = time(NULL);
  char date[32];
  strftime(date, sizeof(date), "%Y-%m-%d %H.%M.%S", localtime_r(&now, &(struct tm){0}));
  const cq_bytes bytes = midi_of(phrase);
  int fault = bytes.failed ? ENOMEM : EEXIST;
  for (int copy = 1; fault == EEXIST; ++copy) {
    const cq_string name =
        copy > 1 ? cq_stringf("Phrase %s (%d).mid", date, copy) : cq_stringf("Phrase %s.mid", date);
    *path = cq_path_in(folder.text, name.text);
    fault = write_file(*path, "wbxe", bytes.data, bytes.size);
  }
  free(bytes.data);
  *path = fault ? (cq_file_path){""} : *path;
  return fault;
}
