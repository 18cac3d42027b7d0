#include "files/inputs.h"

#include "consequent/base.h"
#include "files/names.h"

#include <errno.h>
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

const char* cq_check_output(const char* path)
{
  if (inputs.failed) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  cq_file_name resolved;
  if (!cq_resolve_path(path, &resolved)) {
    return strerror(errno);
  }
  const char* fault =
      is_input(resolved.text) ? "it is an input, and the output would overwrite it" : NULL;
  while (!fault && *resolved.text) {
    cq_go_up(&resolved);
    fault = is_input(resolved.text) ? "it lies inside a bundle that this command reads" : NULL;
  }
  return fault;
}
