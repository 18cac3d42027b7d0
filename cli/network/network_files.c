#include "network/network_files.h"

#include "files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef const char* bytes_reader(void* handle, const uint8_t* data, size_t size);

// Maps the file, so that only what is looked at is read. A pipe cannot be mapped, and is read
// whole.
static const char* read_with(bytes_reader* reader, void* handle, const char* path)
{
  struct stat about;
  if (stat(path, &about) || !S_ISREG(about.st_mode) || !about.st_size) {
    cq_bytes bytes = {0};
    const char* fault = cq_read_file(path, &bytes);
    fault = fault ? fault : reader(handle, bytes.data, bytes.size);
    free(bytes.data);
    return fault;
  }
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return strerror(errno);
  }
  const size_t size = (size_t)about.st_size;
  void* data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const char* fault = data == MAP_FAILED ? strerror(errno) : reader(handle, data, size);
  if (data != MAP_FAILED) {
    munmap(data, size);
  }
  close(descriptor);
  return fault;
}

static const char* read_network(void* net, const uint8_t* data, size_t size)
{
  return cq_net_file_fault(cq_net_read(data, size, (cq_net**)net));
}

const char* cq_read_network(const char* path, cq_net** net)
{
  return path ? read_with(read_network, (void*)net, path)
              : cq_net_file_fault(cq_net_read_shipped(net));
}

static const char* resume(void* trainer, const uint8_t* data, size_t size)
{
  return cq_trainer_resume(trainer, data, size);
}

const char* cq_resume_checkpoint(const char* path, cq_trainer* trainer)
{
  return access(path, F_OK) && errno == ENOENT ? NULL : read_with(resume, trainer, path);
}
