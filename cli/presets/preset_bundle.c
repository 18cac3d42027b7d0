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

static bool is(const SordNode* node, const char* uri)
{
  return !strcmp(cq_node_text(node), uri);
}

static const char* find_preset(cq_preset_bundle* bundle)
{
  size_t resources = 0;
  SordIter* statement = sord_begin(bundle->graph.model);
  for (; !sord_iter_end(statement); sord_iter_next(statement)) {
    SordQuad quad;
    sord_iter_get(statement, quad);
    if (is(quad[SORD_PREDICATE], CQ_RDF_PREFIX "type")) {
      const bool is_preset = is(quad[SORD_OBJECT], LV2_PRESETS__Preset);
      resources += is_preset || is(quad[SORD_OBJECT], LV2_CORE__Plugin);
      if (is_preset &&
          is(cq_rdf_get(&bundle->graph, quad[SORD_SUBJECT], LV2_CORE__appliesTo), CQ_PLUGIN_URI)) {
        bundle->preset = sord_node_copy(quad[SORD_SUBJECT]);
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
  const char* uri =
      cq_node_text(cq_rdf_get(&bundle->graph, bundle->preset, CQ_RDFS_PREFIX "seeAlso"));
  if (!strncmp(uri, "file:", strlen("file:"))) {
    bundle->file = (char*)serd_file_uri_parse((const uint8_t*)uri, NULL);
  }
  return bundle->file ? NULL : "the bundle's manifest names no file for its preset";
}

const char* cq_preset_bundle_open(const char* path, cq_preset_bundle* bundle)
{
  *bundle = (cq_preset_bundle){.folder = realpath(path, NULL)};
  bundle->manifest = bundle->folder ? cq_format("%s/" CQ_MANIFEST, bundle->folder) : NULL;
  if (!bundle->manifest) {
    return errno == ENOENT
               ? "no such folder; a preset is given by its path, such as ~/.lv2/Mine.lv2"
               : strerror(errno);
  }
  cq_rdf_open(&bundle->graph);
  const char* fault = access(bundle->manifest, F_OK)
                          ? "not a preset bundle: a folder with a " CQ_MANIFEST
                          : cq_rdf_read(&bundle->graph, bundle->manifest);
  return fault ? fault : find_preset(bundle);
}

void cq_preset_bundle_close(cq_preset_bundle* bundle)
{
  cq_rdf_close(&bundle->graph);
  serd_free(bundle->file);
  free(bundle->manifest);
  free(bundle->folder);
}
