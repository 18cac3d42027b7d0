#include "presets/preset_bundle.h"

#include "consequent/base.h"
#include "files/files.h"
#include "lv2/names.h"

#include <lv2/core/lv2.h>
#include <lv2/presets/presets.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static SerdStatus note_damage(void* handle, const SerdError* error)
{
  (void)error;
  ((cq_preset_bundle*)handle)->damaged = true;
  return SERD_SUCCESS;
}

static const char* load_turtle(cq_preset_bundle* bundle, const char* path, const SerdNode* base)
{
  cq_bytes text = {0};
  const char* fault = cq_read_file(path, &text);
  cq_put(&text, "", 1);
  if (!fault && !text.failed) {
    SerdEnv* env = serd_env_new(base);
    SerdReader* reader = sord_new_reader(bundle->model, env, SERD_TURTLE, NULL);
    serd_reader_set_error_sink(reader, note_damage, bundle);
    if (serd_reader_read_string(reader, text.data) > SERD_FAILURE || bundle->damaged) {
      fault = "the bundle is damaged: its Turtle cannot be read";
    }
    serd_reader_free(reader);
    serd_env_free(env);
  }
  free(text.data);
  return text.failed ? cq_status_text(CQ_NO_MEMORY) : fault;
}

SordIter* cq_preset_bundle_search(const cq_preset_bundle* bundle, const SordNode* subject,
                                  const char* predicate)
{
  SordNode* node = sord_new_uri(bundle->world, (const uint8_t*)predicate);
  SordIter* found = subject ? sord_search(bundle->model, subject, node, NULL, NULL) : NULL;
  sord_node_free(bundle->world, node);
  return found;
}

const SordNode* cq_preset_bundle_get(const cq_preset_bundle* bundle, const SordNode* subject,
                                     const char* predicate)
{
  SordIter* found = cq_preset_bundle_search(bundle, subject, predicate);
  const SordNode* object = sord_iter_get_node(found, SORD_OBJECT);
  sord_iter_free(found);
  return object;
}

static bool is(const SordNode* node, const char* uri)
{
  return node && !strcmp((const char*)sord_node_get_string(node), uri);
}

static const char* find_preset(cq_preset_bundle* bundle)
{
  size_t resources = 0;
  SordIter* statement = sord_begin(bundle->model);
  for (; !sord_iter_end(statement); sord_iter_next(statement)) {
    SordQuad quad;
    sord_iter_get(statement, quad);
    if (is(quad[SORD_PREDICATE], CQ_RDF_PREFIX "type")) {
      const bool is_preset = is(quad[SORD_OBJECT], LV2_PRESETS__Preset);
      resources += is_preset || is(quad[SORD_OBJECT], LV2_CORE__Plugin);
      if (is_preset && is(cq_preset_bundle_get(bundle, quad[SORD_SUBJECT], LV2_CORE__appliesTo),
                          CQ_PLUGIN_URI)) {
        bundle->preset = quad[SORD_SUBJECT];
      }
    }
  }
  sord_iter_free(statement);
  if (!bundle->preset) {
    return "the bundle holds no preset for Consequent";
  }
  if (resources > 1) {
    return "the bundle holds more than one preset or plugin";
  }
  bundle->file_uri = cq_preset_bundle_get(bundle, bundle->preset, CQ_RDFS_PREFIX "seeAlso");
  const char* uri = bundle->file_uri ? (const char*)sord_node_get_string(bundle->file_uri) : "";
  if (!strncmp(uri, "file:", strlen("file:"))) {
    bundle->file = (char*)serd_file_uri_parse((const uint8_t*)uri, NULL);
  }
  return bundle->file ? NULL : "the bundle's manifest names no file for its preset";
}

const char* cq_preset_bundle_open(const char* path, cq_preset_bundle* bundle)
{
  *bundle = (cq_preset_bundle){.folder = realpath(path, NULL)};
  char* manifest = bundle->folder ? cq_format("%s/" CQ_MANIFEST, bundle->folder) : NULL;
  if (!manifest) {
    return errno == ENOENT
               ? "no such folder; a preset is given by its path, such as ~/.lv2/Mine.lv2"
               : strerror(errno);
  }
  bundle->world = sord_world_new();
  bundle->model = sord_new(bundle->world, SORD_SPO, false);
  sord_world_set_error_sink(bundle->world, note_damage, bundle);
  SerdNode base = serd_node_new_file_uri((const uint8_t*)manifest, NULL, NULL, true);
  const char* fault = access(manifest, F_OK) ? "not a preset bundle: a folder with a " CQ_MANIFEST
                                             : load_turtle(bundle, manifest, &base);
  serd_node_free(&base);
  free(manifest);
  return fault ? fault : find_preset(bundle);
}

const char* cq_preset_bundle_load(cq_preset_bundle* bundle)
{
  return access(bundle->file, F_OK)
             ? "the bundle is damaged: its preset's file is missing"
             : load_turtle(bundle, bundle->file, sord_node_to_serd_node(bundle->file_uri));
}

void cq_preset_bundle_close(cq_preset_bundle* bundle)
{
  if (bundle->world) {
    sord_free(bundle->model);
    sord_world_free(bundle->world);
  }
  serd_free(bundle->file);
  free(bundle->folder);
}
