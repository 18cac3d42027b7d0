#include "files/files.h"

#include "consequent/base.h"
#include "files/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LARGEST_FILE = 32 << 20
};

bool cq_is_out_of_memory(const char* cause)
{
  return cause &&
         (!strcmp(cause, cq_status_text(CQ_NO_MEMORY)) || !strcmp(cause, strerror(ENOMEM)));
}

const char* cq_read_file(const char* path, cq_bytes* bytes)
{
  FILE* stream = fopen(path, "rb");
  if (!stream) {
    return strerror(errno);
  }
  const char* fault = NULL;
  while (!fault && !feof(stream)) {
    uint8_t block[BUFSIZ];
    cq_put(bytes, block, fread(block, 1, sizeof(block), stream));
    if (ferror(stream) || bytes->failed) {
      fault = strerror(errno);
    } else if (bytes->size > LARGEST_FILE) {
      fault = "larger than 32 MB";
    }
  }
  fclose(stream);
  return fault;
}

// Writes to a descriptor, which may have failed to open, and closes it.
static const char* write_all(int descriptor, const uint8_t* data, size_t size, bool sync)
{
  if (descriptor < 0) {
    return strerror(errno);
  }
  size_t done = 0;
  for (ssize_t step = 0; done < size && (step = write(descriptor, data + done, size - done)) > 0;) {
    done += (size_t)step;
  }
  const char* fault = done < size || (sync && fsync(descriptor)) ? strerror(errno) : NULL;
  return close(descriptor) && !fault ? strerror(errno) : fault;
}

static mode_t default_mode(void)
{
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

// Writes a draft beside the path, and renames it. `earlier` describes the file that is replaced, or
// is NULL.
static const char* write_and_rename(const char* path, const struct stat* earlier, const void* data,
                                    size_t size)
{
  const sigset_t signals = cq_hold_signals();
  cq_file_name draft = cq_draft_name(path);
  const int descriptor = mkstemp(draft.text);
  const char* fault = descriptor < 0 ? strerror(errno) : NULL;
  if (descriptor >= 0) {
    fchmod(descriptor, earlier ? earlier->st_mode & 0777U : default_mode());
    // Waiting for the disk is slow, and only worth it when there is a file to lose.
    fault = write_all(descriptor, data, size, earlier != NULL);
    if (!fault && rename(draft.text, path)) {
      fault = strerror(errno);
    }
    if (fault) {
      unlink(draft.text);
    }
  }
  cq_release_signals(&signals);
  return fault;
}

static bool holds_midi(const char* path)
{
  uint8_t start[CQ_SMF_SIGNATURE_SIZE];
  const int descriptor = open(path, O_RDONLY);
  if (descriptor < 0) {
    return false;
  }
  const ssize_t size = read(descriptor, start, sizeof start);
  close(descriptor);
  return size > 0 && cq_smf_is_signature(start, (size_t)size);
}

const char* cq_write_file(const char* path, const void* data, size_t size)
{
  const char* refusal = cq_check_output(path);
  if (refusal) {
    return refusal;
  }
  struct stat earlier;
  if (stat(path, &earlier)) {
    return write_and_rename(path, NULL, data, size);
  }
  if (!S_ISREG(earlier.st_mode)) {
    return write_all(open(path, O_WRONLY), data, size, false);
  }
  if (!cq_smf_is_signature(data, size) && holds_midi(path)) { // A slip such as `--svg *.mid`
    return "it is a MIDI file, and only a MIDI file may replace it";
  }
  cq_file_name target;
  return access(path, W_OK) || !realpath(path, target.text)
             ? strerror(errno)
             : write_and_rename(target.text, &earlier, data, size);
}

const char* cq_write_bytes(const char* path, cq_bytes* bytes)
{
  const char* fault =
      bytes->failed ? cq_status_text(CQ_NO_MEMORY) : cq_write_file(path, bytes->data, bytes->size);
  free(bytes->data);
  *bytes = (cq_bytes){0};
  return fault;
}

const char* cq_make_folder(const char* path)
{
  const char* fault = cq_check_output(path);
  for (const char* end = path; !fault && *end;) {
    end = strchrnul(end + 1, '/');
    // The slash at the end makes access() fail for a plain file.
    const cq_file_name part = cq_file_namef("%.*s/", (int)(end - path), path);
    if ((mkdir(part.text, 0777) && errno != EEXIST) || access(part.text, F_OK)) {
      fault = strerror(errno);
    }
  }
  return fault;
}

sigset_t cq_hold_signals(void)
{
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  return before;
}

void cq_release_signals(const sigset_t* before)
{
  sigprocmask(SIG_SETMASK, before, NULL);
}

char* cq_format(const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  char* text = NULL;
  const int size = vasprintf(&text, format, arguments);
  va_end(arguments);
  return size < 0 ? NULL : text;
}
