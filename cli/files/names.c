#include "files/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cq_file_name cq_file_namef(const char* format, ...)
{
  cq_file_name name;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(name.text, sizeof(name.text), format, arguments);
  va_end(arguments);
  return name;
}

const char* cq_base_name(const char* path)
{
  const char* slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void cq_go_up(cq_file_name* path)
{
  *(*path->text ? strrchr(path->text, '/') : path->text) = '\0';
}

bool cq_resolve_path(const char* path, cq_file_name* resolved)
{
  const bool found = realpath(*path == '/' ? "/" : ".", resolved->text);
  for (int length = 0; found && *path; path += length + (path[length] == '/')) {
    length = (int)strcspn(path, "/");
    const cq_file_name joined = cq_file_namef("%s/%.*s", resolved->text, length, path);
    cq_file_name existing;
    if (length > 2 || strncmp(path, "..", (size_t)length) != 0) {
      *resolved = realpath(joined.text, existing.text) ? existing : joined;
    } else if (length == 2) {
      cq_go_up(resolved);
    }
  }
  return found;
}

cq_file_name cq_draft_name(const char* path)
{
  return cq_file_namef("%.*s.consequent-XXXXXX", (int)(cq_base_name(path) - path), path);
}

cq_file_name cq_plugin_bundle(void)
{
  cq_file_name prefix = {""};
  cq_resolve_path("/proc/self/exe/../..", &prefix);
  return cq_file_namef("%s/lib/lv2/consequent.lv2/", prefix.text);
}
