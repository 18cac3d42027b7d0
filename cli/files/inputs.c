#include "files/inputs.h"

#include "consequent/base.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// What a file or folder is known by, whichever link or path leads to it.
typedef struct {
  dev_t device;
  ino_t inode;
} identity;

static cq_bytes inputs; // An array of identities. A process runs one command

static void protect(const char* path, mode_t type)
{
  struct stat about;
  if (!stat(path, &about) && (about.st_mode & S_IFMT) == type) {
    cq_put(&inputs, &(identity){about.st_dev, about.st_ino}, sizeof(identity));
  }
}

void cq_protect_file(const char* path)
{
  protect(path, S_IFREG);
}

void cq_protect_bundle(const char* path)
{
  protect(path, S_IFDIR);
}

void cq_forget_inputs(void)
{
  free(inputs.data);
  inputs = (cq_bytes){0};
}

static bool is_input(const char* path)
{
  struct stat about;
  const size_t size = stat(path, &about) ? 0 : inputs.size;
  for (size_t offset = 0; offset < size; offset += sizeof(identity)) {
    identity input;
    memcpy(&input, inputs.data + offset, sizeof(input));
    if (input.device == about.st_dev && input.inode == about.st_ino) {
      return true;
    }
  }
  return false;
}

// Shortens an absolute path to that of its folder. The root becomes the empty string.
static void go_up(char* path)
{
  *(*path ? strrchr(path, '/') : path) = '\0';
}

// Takes one step of a path from `folder`, which it frees.
static char* follow(char* folder, const char* name, int length)
{
  if (length <= 2 && !strncmp(name, "..", (size_t)length)) {
    if (length == 2) {
      go_up(folder);
    }
    return folder;
  }
  char* joined = NULL;
  const int size = asprintf(&joined, "%s/%.*s", strcmp(folder, "/") ? folder : "", length, name);
  free(folder);
  char* existing = size < 0 ? NULL : realpath(joined, NULL);
  if (size >= 0 && !existing && errno != ENOMEM) {
    return joined;
  }
  free(size < 0 ? NULL : joined);
  return existing;
}

char* cq_resolve_path(const char* path)
{
  char* resolved = realpath(*path == '/' ? "/" : ".", NULL);
  while (resolved && *path) {
    const size_t length = strcspn(path, "/");
    resolved = follow(resolved, path, (int)length);
    path += length + (path[length] == '/');
  }
  return resolved;
}

const char* cq_check_output(const char* path)
{
  if (inputs.failed) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  char* resolved = cq_resolve_path(path);
  if (!resolved) {
    return strerror(errno);
  }
  const char* fault =
      is_input(resolved) ? "it is an input, and the output would overwrite it" : NULL;
  while (!fault && *resolved) {
    go_up(resolved);
    fault = is_input(resolved) ? "it lies inside a bundle that this command reads" : NULL;
  }
  free(resolved);
  return fault;
}
