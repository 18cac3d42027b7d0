// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _POSIX_C_SOURCE 200809L

#include "plugin/network.h"

#include "engine/ensemble.h"
#include "plugin/names.h"

#include <lv2/atom/atom.h>
#include <lv2/core/lv2_util.h>

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void cq_network_init(cq_network_choice* choice, LV2_URID_Map* map, LV2_Log_Log* log)
{
  lv2_log_logger_init(&choice->logger, map, log);
  choice->key = map->map(map->handle, CQ_NETWORK_URI);
  choice->atom_path = map->map(map->handle, LV2_ATOM__Path);
}

static const char* read_open(int file, cq_net** net)
{
  struct stat about;
  if (fstat(file, &about) || !S_ISREG(about.st_mode)) {
    return "it is not a file";
  }
  if (about.st_size > CQ_LARGEST_NETWORK_FILE) {
    return "it is larger than the 16 MB that the plugin can play";
  }
  uint8_t* data = malloc((size_t)about.st_size + 1);
  const ssize_t size = data ? read(file, data, (size_t)about.st_size) : -1;
  const char* fault = size < 0 ? strerror(errno) : cq_ensemble_read(data, (size_t)size, net);
  free(data);
  return fault;
}

static void load(cq_network_choice* choice, cq_partner* partner)
{
  const char* path = choice->path.text;
  cq_net* net = NULL;
  const char* fault = NULL;
  if (*path) {
    // A pipe would keep the worker waiting.
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    fault = file < 0 ? strerror(errno) : read_open(file, &net);
    if (file >= 0) {
      close(file);
    }
  }
  if (fault) {
    lv2_log_error(&choice->logger,
                  "Consequent: cannot use the network %s: %s. The shipped one plays\n", path,
                  fault);
  }
  choice->status = fault ? CQ_NO_NETWORK : CQ_OK;
  cq_partner_adopt_network(partner, net);
}

void cq_network_follow(cq_network_choice* choice, cq_partner* partner, cq_link* link)
{
  cq_path path;
  if (cq_path_box_take(&link->chosen_network, &path)) {
    choice->changes += strcmp(path.text, choice->path.text) != 0;
    choice->path = path;
    load(choice, partner);
  }
}

static void free_path(const LV2_Feature* const* features, char* path)
{
  const LV2_State_Free_Path* freeing = lv2_features_data(features, LV2_STATE__freePath);
  if (freeing && path) {
    freeing->free_path(freeing->handle, path);
  } else {
    free(path);
  }
}

bool cq_network_save(const cq_network_choice* choice, LV2_State_Store_Function store,
                     LV2_State_Handle handle, const LV2_Feature* const* features)
{
  if (!*choice->path.text) {
    return true;
  }
  const LV2_State_Map_Path* map = lv2_features_data(features, LV2_STATE__mapPath);
  char* abstract = map ? map->abstract_path(map->handle, choice->path.text) : NULL;
  const char* path = abstract ? abstract : choice->path.text;
  const bool stored = !store(handle, choice->key, path, strlen(path) + 1, choice->atom_path,
                             LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE);
  free_path(features, abstract);
  return stored;
}

void cq_network_restore(cq_network_choice* choice, cq_partner* partner, cq_link* link, bool whole,
                        LV2_State_Retrieve_Function retrieve, LV2_State_Handle handle,
                        const LV2_Feature* const* features)
{
  size_t size = 0;
  uint32_t type = 0;
  uint32_t flags = 0;
  const char* saved = retrieve(handle, choice->key, &size, &type, &flags);
  if (!saved && !(whole && *choice->path.text)) {
    return;
  }
  cq_path* path = &choice->path;
  *path = (cq_path){{0}};
  if (saved) {
    memcpy(path->text, saved, size < sizeof(path->text) ? size : sizeof(path->text) - 1);
  }
  const LV2_State_Map_Path* map = lv2_features_data(features, LV2_STATE__mapPath);
  char* absolute = map && *path->text ? map->absolute_path(map->handle, path->text) : NULL;
  if (absolute) {
    snprintf(path->text, sizeof(path->text), "%s", absolute);
  }
  free_path(features, absolute);
  load(choice, partner);
  while (!cq_path_box_put(&link->restored_network, path)) {
    sched_yield();
  }
}
