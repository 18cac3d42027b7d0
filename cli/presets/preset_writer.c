#include "consequent/base.h"
#include "files/files.h"
#include "files/inputs.h"
#include "lv2/names.h"
#include "presets/preset.h"
#include "presets/preset_bundle.h"

#include <lv2/core/lv2.h>
#include <lv2/presets/presets.h>
#include <lv2/state/state.h>

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Apart from the factory presets, or hosts would merge a user's hymns.lv2 with ours.
#define PRESET_PREFIX "urn:consequent:preset:user:"
#define PRESET_FILE "state.ttl"
#define BUNDLE_SUFFIX ".lv2"

static const char* write_turtle(const cq_rdf* graph, const char* path)
{
  static const char* const prefixes[][2] = {{"lv2", LV2_CORE_PREFIX},
                                            {"pset", LV2_PRESETS_PREFIX},
                                            {"rdfs", CQ_RDFS_PREFIX},
                                            {"state", LV2_STATE_PREFIX},
                                            {"xsd", CQ_XSD_PREFIX}};
  return cq_rdf_write(graph, path, prefixes, CQ_COUNT(prefixes));
}

// A preset that has a label keeps it.
static const SordNode* declare(cq_rdf* graph, const char* uri, const char* label)
{
  const SordNode* preset = cq_rdf_uri(graph, uri);
  cq_rdf_add(graph, preset, CQ_RDF_PREFIX "type", cq_rdf_uri(graph, LV2_PRESETS__Preset));
  cq_rdf_add(graph, preset, LV2_CORE__appliesTo, cq_rdf_uri(graph, CQ_PLUGIN_URI));
  if (!cq_rdf_get(graph, preset, CQ_RDFS_PREFIX "label")) {
    cq_rdf_add(graph, preset, CQ_RDFS_PREFIX "label", cq_rdf_text(graph, label));
  }
  return preset;
}

static const char* write_manifest(const char* path, const char* state_path, const char* uri,
                                  const char* label)
{
  cq_rdf graph;
  cq_rdf_open(&graph);
  cq_rdf_add(&graph, declare(&graph, uri, label), CQ_RDFS_PREFIX "seeAlso",
             cq_rdf_file(&graph, state_path));
  const char* fault = write_turtle(&graph, path);
  cq_rdf_close(&graph);
  return fault;
}

static const SordNode* add_blank(cq_rdf* graph, const SordNode* subject, const char* predicate,
                                 const char* name)
{
  const SordNode* blank = sord_new_blank(graph->world, (const uint8_t*)name);
  cq_rdf_add(graph, subject, predicate, blank);
  return blank;
}

static void put_setting(cq_rdf* graph, const SordNode* preset, const cq_setting* setting)
{
  const SordNode* port = NULL;
  SordIter* ports = cq_rdf_search(graph, preset, LV2_CORE__port);
  for (; !sord_iter_end(ports); sord_iter_next(ports)) {
    const SordNode* next = sord_iter_get_node(ports, SORD_OBJECT);
    const char* symbol = cq_node_text(cq_rdf_get(graph, next, LV2_CORE__symbol));
    port = strcmp(symbol, setting->symbol) ? port : next;
  }
  sord_iter_free(ports);
  if (!port) {
    char name[2 * CQ_SYMBOL_SIZE];
    snprintf(name, sizeof(name), "port_%s", setting->symbol);
    port = add_blank(graph, preset, LV2_CORE__port, name);
    cq_rdf_add(graph, port, LV2_CORE__symbol, cq_rdf_text(graph, setting->symbol));
  }
  SerdNode value = serd_node_new_decimal(setting->value, 8);
  cq_rdf_set(graph, port, LV2_PRESETS__value,
             cq_rdf_typed(graph, (const char*)value.buf, CQ_XSD_PREFIX "decimal"));
  serd_node_free(&value);
}

// What is to be written.
typedef struct {
  const char* label;
  const cq_preset* preset;
  bool drop_memory;
} contents;

static void put_state(cq_rdf* graph, const SordNode* subject, const contents* wanted)
{
  const cq_preset* preset = wanted->preset;
  for (size_t i = 0; i < preset->setting_count; ++i) {
    put_setting(graph, subject, &preset->settings[i]);
  }
  const SordNode* state = cq_rdf_get(graph, subject, LV2_STATE__state);
  state = state ? state : add_blank(graph, subject, LV2_STATE__state, "state");
  if (wanted->drop_memory) {
    cq_rdf_set(graph, state, cq_slot_key(CQ_SLOT_MEMORY), NULL);
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* journal = &preset->journals[slot];
    if (journal->size) {
      SerdNode chunk = serd_node_new_blob(journal->data, journal->size, false);
      cq_rdf_set(graph, state, cq_slot_key(slot),
                 cq_rdf_typed(graph, (const char*)chunk.buf, CQ_XSD_PREFIX "base64Binary"));
      serd_node_free(&chunk);
    }
  }
  if (preset->network) {
    cq_rdf_set(graph, state, CQ_NETWORK_URI, cq_rdf_file(graph, preset->network));
  }
}

// Edits the file if there is one, so that all else that a host saved there stays, known to us or
// not.
static const char* write_state(const char* path, const char* uri, const contents* wanted)
{
  cq_rdf graph;
  cq_rdf_open(&graph);
  const char* fault = access(path, F_OK) ? NULL : cq_rdf_read(&graph, path);
  if (!fault) {
    put_state(&graph, declare(&graph, uri, wanted->label), wanted);
    fault = write_turtle(&graph, path);
  }
  cq_rdf_close(&graph);
  return fault;
}

// The caller frees it. May be NULL.
static char* uri_of(const char* label)
{
  cq_bytes uri = {0};
  cq_put(&uri, PRESET_PREFIX, strlen(PRESET_PREFIX));
  for (const char* c = label; *c; ++c) {
    const bool plain = (*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z') ||
                       (*c >= '0' && *c <= '9') || strchr("-._", *c);
    char escape[4];
    snprintf(escape, sizeof(escape), "%%%02X", (unsigned char)*c);
    cq_put(&uri, plain ? c : escape, plain ? 1 : 3);
  }
  cq_put(&uri, "", 1);
  if (uri.failed) {
    free(uri.data);
    return NULL;
  }
  return (char*)uri.data;
}

// Fills a new folder, and then renames it. That fails if the name holds anything already.
static const char* fill_and_rename(const char* draft, const char* path, const contents* wanted)
{
  char* uri = uri_of(wanted->label);
  char* state = cq_format("%s/" PRESET_FILE, draft);
  char* manifest = cq_format("%s/" CQ_MANIFEST, draft);
  const char* fault = cq_status_text(CQ_NO_MEMORY);
  if (uri && state && manifest) {
    fault = mkdir(draft, 0777) ? strerror(errno) : write_state(state, uri, wanted);
    fault = fault ? fault : write_manifest(manifest, state, uri, wanted->label);
    if (!fault && rename(draft, path)) {
      fault = errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR
                  ? "it exists, and is not a bundle of one Consequent preset"
                  : strerror(errno);
    }
    if (fault) {
      unlink(manifest);
      unlink(state);
      rmdir(draft);
    }
  }
  free(manifest);
  free(state);
  free(uri);
  return fault;
}

// Hosts list hidden bundles too, so the draft lies one folder deeper, where a kill may leave it.
static const char* create_bundle(const char* path, const contents* wanted)
{
  const sigset_t signals = cq_hold_signals();
  char* hidden = cq_draft_name(path);
  const char* fault = hidden && mkdtemp(hidden) ? NULL : strerror(errno);
  if (hidden && !fault) {
    char* draft = cq_format("%s/draft", hidden);
    fault = draft ? fill_and_rename(draft, path, wanted) : strerror(errno);
    free(draft);
    rmdir(hidden);
  }
  free(hidden);
  cq_release_signals(&signals);
  return fault;
}

// Whether the preset has a file of its own, right inside the bundle.
static bool is_replaceable(const cq_preset_bundle* bundle)
{
  const char* name = cq_base_name(bundle->file);
  const size_t length = strlen(bundle->folder);
  return name == bundle->file + length + 1 && !strncmp(bundle->file, bundle->folder, length) &&
         strcmp(name, CQ_MANIFEST) != 0;
}

static const char* write_bundle(const char* path, const contents* wanted)
{
  // Only the preset's own file changes, so one rename replaces it whole, and hosts keep its URI.
  cq_preset_bundle earlier;
  const char* fault = cq_preset_bundle_open(path, &earlier);
  if (!fault && is_replaceable(&earlier)) {
    const char* uri = cq_node_text(earlier.preset);
    fault = write_state(earlier.file, uri, wanted);
  } else if (!cq_is_out_of_memory(fault)) {
    fault = create_bundle(path, wanted);
  }
  cq_preset_bundle_close(&earlier);
  return fault;
}

const char* cq_preset_write(const char* bundle, const cq_preset* preset, bool drop_memory)
{
  for (const char* c = bundle; *c; ++c) {
    if (iscntrl((unsigned char)*c)) {
      return "hosts cannot open a path with a control character in it";
    }
  }
  size_t length = strlen(bundle);
  while (length > 1 && bundle[length - 1] == '/') {
    --length;
  }
  char* path = strndup(bundle, length);
  char* label = path ? strdup(cq_base_name(path)) : NULL;
  char* parent = label ? cq_format("%.*s.", (int)(length - strlen(label)), path) : NULL;
  const char* fault = cq_status_text(CQ_NO_MEMORY);
  if (parent && (!*label || *label == '.')) { // Such as ~/.lv2, which must not become a bundle
    fault = "give the bundle a name of its own, such as ~/.lv2/Mine.lv2";
  } else if (parent) {
    char* suffix = strrchr(label, '.');
    if (suffix && !strcmp(suffix, BUNDLE_SUFFIX)) {
      *suffix = '\0';
    }
    char* resolved = cq_resolve_path(path);
    fault = resolved ? cq_check_output(resolved) : strerror(errno);
    fault = fault ? fault : cq_make_folder(parent);
    fault = fault ? fault : write_bundle(resolved, &(contents){label, preset, drop_memory});
    free(resolved);
  }
  free(parent);
  free(label);
  free(path);
  return fault;
}
