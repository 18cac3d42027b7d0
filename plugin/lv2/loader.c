// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _POSIX_C_SOURCE 200809L

#include "lv2/loader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void cq_loader_init(cq_loader* loader, cq_partner* partner, const char* bundle,
                    LV2_Log_Logger logger)
{
  loader->partner = partner;
  loader->logger = logger;
  snprintf(loader->bundle.text, sizeof(cq_long_text), "%s", bundle);
}

void cq_loader_free(cq_loader* loader)
{
  cq_style_reader_free(loader->style_reader);
  if (loader->network_reader.left) {
    close(loader->network_file);
    cq_net_free(loader->network_reader.net);
  }
}

void cq_loader_choose_style(cq_loader* loader, int style)
{
  if (style != loader->style) {
    loader->style = style;
    loader->loads_style = style >= CQ_STYLE_FIRST_FACTORY;
    cq_partner_adopt_style(loader->partner, NULL);
  }
}

static const char* cause_of(cq_status status)
{
  return status == CQ_OK ? NULL : cq_status_text(status);
}

// Returns NULL, or the cause of failure.
static const char* open_style(const char* path, cq_style_reader** reader)
{
  FILE* file = fopen(path, "rbe");
  if (!file) {
    return strerror(errno);
  }
  void* data = malloc(CQ_LARGEST_STYLE);
  const cq_status status =
      data ? cq_style_reader_open(data, fread(data, 1, CQ_LARGEST_STYLE, file), reader)
           : CQ_NO_MEMORY;
  free(data);
  fclose(file);
  return cause_of(status);
}

static void read_style(cq_loader* loader)
{
  char path[2 * sizeof(cq_long_text)];
  snprintf(path, sizeof(path), "%s/%s" CQ_STYLE_SUFFIX, loader->bundle.text,
           cq_style_names[loader->style - CQ_STYLE_FIRST_FACTORY]);
  cq_model* model = NULL;
  const char* fault = loader->style_reader
                          ? cause_of(cq_style_reader_step(loader->style_reader, &model))
                          : open_style(path, &loader->style_reader);
  if (fault) {
    lv2_log_error(&loader->logger, "Consequent: playing without the style %s: %s\n", path, fault);
  }
  if (fault || model) {
    cq_partner_adopt_style(loader->partner, model);
    cq_style_reader_free(loader->style_reader);
    loader->style_reader = NULL;
    loader->loads_style = false;
  }
}

static void end_network(cq_loader* loader, const char* fault)
{
  if (fault) {
    lv2_log_error(&loader->logger,
                  "Consequent: cannot use the network %s: %s. The shipped one plays\n",
                  loader->network.text, fault);
    cq_net_free(loader->network_reader.net);
  }
  if (loader->network_file >= 0) {
    close(loader->network_file);
  }
  loader->network_status = fault ? CQ_NO_NETWORK : CQ_OK;
  cq_partner_adopt_network(loader->partner, fault ? NULL : loader->network_reader.net);
  loader->network_reader = (cq_net_reader){0};
}

static const char* open_network(cq_loader* loader)
{
  // Without O_NONBLOCK, opening a pipe would keep the worker waiting.
  loader->network_file = open(loader->network.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  struct stat about;
  if (loader->network_file < 0 || fstat(loader->network_file, &about)) {
    return strerror(errno);
  }
  if (!S_ISREG(about.st_mode)) {
    return "it is not a file";
  }
  if (about.st_size > CQ_LARGEST_NETWORK_FILE) {
    return "it is larger than the 16 MB that the plugin can play";
  }
  loader->network_reader.left = (size_t)about.st_size;
  return about.st_size ? NULL : "it is empty";
}

void cq_loader_choose_network(cq_loader* loader, const cq_long_text* path)
{
  loader->network = *path;
  loader->network_file = -1;
  const char* fault = *path->text ? open_network(loader) : NULL;
  if (!loader->network_reader.left) {
    end_network(loader, fault);
  }
}

static void read_network(cq_loader* loader)
{
  const size_t size = cq_net_piece_size(&loader->network_reader);
  uint8_t* piece = malloc(size);
  const ssize_t got = piece ? read(loader->network_file, piece, size) : -1;
  if (got != (ssize_t)size) {
    end_network(loader, got < 0 ? strerror(errno) : cq_net_file_fault(CQ_DAMAGED));
  } else if (!cq_net_read_piece(&loader->network_reader, piece)) {
    const char* fault = cq_net_file_fault(loader->network_reader.status);
    end_network(loader, fault ? fault : cq_net_playing_fault(loader->network_reader.net));
  }
  free(piece);
}

bool cq_loader_is_busy(const cq_loader* loader)
{
  return loader->loads_style || loader->network_reader.left;
}

void cq_loader_step(cq_loader* loader)
{
  if (loader->loads_style) {
    read_style(loader);
  } else {
    read_network(loader);
  }
}
