// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _POSIX_C_SOURCE 200809L

#include "lv2/network.h"

#include "lv2/names.h"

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
  choice->atom_string = map->map(map->handle, LV2_ATOM__String);
}

void cq_network_destroy(cq_network_choice* choice)
{
  if (choice->reader.left) {
    close(choice->file);
    cq_net_free(choice->reader.net);
  }
}

static void end_loading(cq_network_choice* choice, cq_partner* partner, const char* fault)
{
  if (fault) {
    lv2_log_error(&choice->logger,
                  "Consequent: cannot use the network %s: %s. The shipped one plays\n",
                  choice->path.text, fault);
    cq_net_free(choice->reader.net);
  }
  if (choice->file >= 0) {
    close(choice->file);
  }
  choice->status = fault ? CQ_NO_NETWORK : CQ_OK;
  cq_partner_adopt_network(partner, fault ? NULL : choice->reader.net);
  choice->reader = (cq_net_reader){0};
}

static const char* open_file(cq_network_choice* choice)
{
  // A pipe would keep the worker waiting.
  choice->file = open(choice->path.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  struct stat about;
  if (choice->file < 0 || fstat(choice->file, &about)) {
    return strerror(errno);
  }
  if (!S_ISREG(about.st_mode)) {
    return "it is not a file";
  }
  if (about.st_size > CQ_LARGEST_NETWORK_FILE) {
    return "it is larger than the 16 MB that the plugin can play";
  }
  choice->reader.left = (size_t)about.st_size;
  return about.st_size ? NULL : "it is empty";
}

static void begin_loading(cq_network_choice* choice, cq_partner* partner)
{
  choice->file = -1;
  const char* fault = *choice->path.text ? open_file(choice) : NULL;
  if (!choice->reader.left) {
    end_loading(choice, partner, fault);
  }
}

static void go_on_loading(cq_network_choice* choice, cq_partner* partner)
{
  const size_t size = cq_net_piece_size(&choice->reader);
  uint8_t* piece = malloc(size);
  const ssize_t got = piece ? read(choice->file, piece, size) : -1;
  if (got != (ssize_t)size) {
    end_loading(choice, partner, got < 0 ? strerror(errno) : cq_net_file_fault(CQ_DAMAGED));
  } else if (!cq_net_read_piece(&choice->reader, piece)) {
    const char* fault = cq_net_file_fault(choice->reader.status);
    end_loading(choice, partner, fault ? fault : cq_net_playing_fault(choice->reader.net));
  }
  free(piece);
}

bool cq_network_follow(cq_network_choice* choice, cq_partner* partner, cq_link* link)
{
  if (choice->reader.left) {
    go_on_loading(choice, partner);
    return true;
  }
  cq_boxed_path path;
  if (!cq_path_box_take(&link->chosen_network, &path)) {
    return false;
  }
  choice->changes += strcmp(path.text, choice->path.text) != 0;
  choice->path = path;
  begin_loading(choice, partner);
  return true;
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
  const uint32_t flags = LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE;
  // Carla would keep an earlier path if the key were left out, and lilv would take an empty path
  // for the session's folder.
  if (!*choice->path.text) {
    return !store(handle, choice->key, "", 1, choice->atom_string, flags);
  }
  const LV2_State_Map_Path* map = lv2_features_data(features, LV2_STATE__mapPath);
  char* abstract = map ? map->abstract_path(map->handle, choice->path.text) : NULL;
  const char* path = abstract ? abstract : choice->path.text;
  const bool stored = !store(handle, choice->key, path, strlen(path) + 1, choice->atom_path, flags);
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
  const bool chosen = saved && size && *saved;
  if (!chosen && !((saved || whole) && *choice->path.text)) {
    return;
  }
  cq_boxed_path* path = &choice->path;
  *path = (cq_boxed_path){{0}};
  if (chosen) {
    memcpy(path->text, saved, size < sizeof(path->text) ? size : sizeof(path->text) - 1);
  }
  const LV2_State_Map_Path* map = lv2_features_data(features, LV2_STATE__mapPath);
  char* absolute = map && *path->text ? map->absolute_path(map->handle, path->text) : NULL;
  if (absolute) {
    snprintf(path->text, sizeof(path->text), "%s", absolute);
  }
  free_path(features, absolute);
  for (begin_loading(choice, partner); choice->reader.left;) {
    go_on_loading(choice, partner);
  }
  while (!cq_path_box_put(&link->restored_network, path)) {
    sched_yield();
  }
}
