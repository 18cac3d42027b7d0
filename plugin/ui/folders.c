#include "ui/folders.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

// As the XDG Base Directory Specification has it.
static cq_file_path own_folder(const char* variable, const char* in_home)
{
  const char* base = getenv(variable);
  return cq_path_in(base && *base == '/' ? base : cq_path_in(cq_home_folder().text, in_home).text,
                    "consequent");
}

cq_file_path cq_data_folder(void)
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

int cq_choose_save_folder(const char* folder)
{
  cq_file_path file = choice_file();
  cq_make_folders_above(file.text);
  FILE* stream = fopen(file.text, "wbe");
  if (!stream) {
    return errno;
  }
  const bool written = fputs(folder, stream) >= 0;
  return fclose(stream) || !written ? errno : 0;
}

void cq_make_folders_above(char* path)
{
  for (char* slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0777);
    *slash = '/';
  }
}
