#include "presets/preset.h"

#include "files/inputs.h"
#include "files/rdf.h"
#include "lv2/names.h"
#include "terminal/options.h"

#include <lv2/core/lv2.h>
#include <lv2/presets/presets.h>
#include <lv2/state/state.h>

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// This differs from the factory presets' prefix, or hosts would merge a user's hymns.lv2 with ours.
#define PRESET_PREFIX "urn:consequent:preset:user:"
#define MANIFEST "manifest.ttl"

const char* const cq_slot_keys[] = {
    [CQ_SLOT_MEMORY] = CQ_MEMORY_URI, [CQ_SLOT_OWN_STYLE] = CQ_OWN_STYLE_URI};
const char* const cq_slot_names[] = {
    [CQ_SLOT_MEMORY] = "memory", [CQ_SLOT_OWN_STYLE] = "style", [CQ_SLOT_COUNT] = NULL};

// What a bundle's manifest says.
typedef struct {
  cq_rdf graph;
  cq_file_name folder; // With no links in it
  const SordNode* preset;
  cq_file_name file; // The Turtle file that describes the preset
} manifest;

static bool is(const SordNode* node, const char* text)
{
  return !strcmp(cq_node_text(node), text);
}

// Empty unless the node is a file's URI.
static cq_file_name file_of(const SordNode* node)
{
  const bool is_file = !strncmp(cq_node_text(node), "file:", strlen("file:"));
  uint8_t* path = is_file ? serd_file_uri_parse(sord_node_get_string(node), NULL) : NULL;
  const cq_file_name name = cq_file_namef("%s", path ? (const char*)path : "");
  serd_free(path);
  return name;
}

// The caller closes the manifest's graph, even on failure.
static const char* read_manifest(const char* bundle, manifest* out)
{
  *out = (manifest){0};
  cq_rdf_open(&out->graph);
  if (!realpath(bundle, out->folder.text)) {
    return errno == ENOENT
               ? "no such folder; a preset is given by its path, such as ~/.lv2/Mine.lv2"
               : strerror(errno);
  }
  const cq_file_name path = cq_file_namef("%s/" MANIFEST, out->folder.text);
  const char* fault = access(path.text, F_OK) ? "not a preset bundle: a folder with a " MANIFEST
                                              : cq_rdf_read(&out->graph, path.text);
  if (fault) {
    return fault;
  }
  size_t resources = 0;
  SordIter* statement = sord_begin(out->graph.model);
  for (; !sord_iter_end(statement); sord_iter_next(statement)) {
    SordQuad quad;
    sord_iter_get(statement, quad);
    if (is(quad[SORD_PREDICATE], CQ_RDF_PREFIX "type")) {
      const bool is_preset = is(quad[SORD_OBJECT], LV2_PRESETS__Preset);
      resources += is_preset || is(quad[SORD_OBJECT], LV2_CORE__Plugin);
      if (is_preset &&
          is(cq_rdf_get(&out->graph, quad[SORD_SUBJECT], LV2_CORE__appliesTo), CQ_PLUGIN_URI)) {
        out->preset = sord_node_copy(quad[SORD_SUBJECT]);
      }
    }
  }
  sord_iter_free(statement);
  if (!out->preset) {
    return "the bundle holds no preset for Consequent";
  }
  if (resources > 1) {
    return "the bundle holds more than one preset or plugin";
  }
  out->file = file_of(cq_rdf_get(&out->graph, out->preset, CQ_RDFS_PREFIX "seeAlso"));
  return *out->file.text ? NULL : "the bundle's manifest names no file for its preset";
}

// Reading

static const char* read_state(cq_rdf* graph, const SordNode* subject, cq_preset* preset)
{
  const SordNode* state = cq_rdf_get(graph, subject, LV2_STATE__state);
  SordIter* ports = cq_rdf_search(graph, subject, LV2_CORE__port);
  const char* fault =
      state || !sord_iter_end(ports) ? NULL : "the preset is damaged: it holds nothing";
  for (; !sord_iter_end(ports); sord_iter_next(ports)) {
    const SordNode* port = sord_iter_get_node(ports, SORD_OBJECT);
    const char* text = cq_node_text(cq_rdf_get(graph, port, LV2_PRESETS__value));
    double value = 0;
    if (cq_parse_number(text, &value) && fabs(value) <= FLT_MAX) {
      cq_settings_put(&preset->settings, cq_node_text(cq_rdf_get(graph, port, LV2_CORE__symbol)),
                      (float)value);
    } else {
      fault = "the preset is damaged: a control has no usable value";
    }
  }
  sord_iter_free(ports);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const SordNode* chunk = cq_rdf_get(graph, state, cq_slot_keys[slot]);
    if (chunk) {
      preset->stored[slot].data = serd_base64_decode(
          sord_node_get_string(chunk), strlen(cq_node_text(chunk)), &preset->stored[slot].size);
    }
  }
  preset->network = file_of(cq_rdf_get(graph, state, CQ_NETWORK_URI));
  cq_protect_file(preset->network.text);
  return fault;
}

static const char* read_bundle(const char* bundle, cq_preset* preset)
{
  manifest found;
  const char* fault = read_manifest(bundle, &found);
  if (!fault) {
    cq_protect_bundle(found.folder.text);
    cq_protect_file(cq_file_namef("%s/" MANIFEST, bundle).text);
    cq_protect_file(found.file.text);
    fault = access(found.file.text, F_OK) ? "the bundle is damaged: its preset's file is missing"
                                          : cq_rdf_read(&found.graph, found.file.text);
  }
  fault = fault ? fault : read_state(&found.graph, found.preset, preset);
  cq_rdf_close(&found.graph);
  return fault;
}

const char* cq_preset_read(const char* bundle, cq_preset* preset)
{
  *preset = (cq_preset){0};
  const char* fault = bundle ? read_bundle(bundle, preset) : NULL;
  for (cq_slot slot = 0; !fault && slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* bytes = &preset->stored[slot];
    if (bytes->data) {
      fault = cq_cause_of(cq_journal_read(bytes->data, bytes->size, &preset->journals[slot]));
    } else {
      preset->journals[slot] = cq_journal_new();
      fault = preset->journals[slot] ? NULL : cq_status_text(CQ_NO_MEMORY);
    }
  }
  return fault;
}

void cq_preset_free(cq_preset* preset)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    free(preset->stored[slot].data);
    cq_journal_free(preset->journals[slot]);
  }
}

// Writing

// What is to be written.
typedef struct {
  const cq_preset* preset;
  bool drop_memory;
  cq_file_name label;
  const char* uri;
} contents;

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
static const SordNode* declare(cq_rdf* graph, const contents* wanted)
{
  const SordNode* preset = cq_rdf_uri(graph, wanted->uri);
  cq_rdf_add(graph, preset, CQ_RDF_PREFIX "type", cq_rdf_uri(graph, LV2_PRESETS__Preset));
  cq_rdf_add(graph, preset, LV2_CORE__appliesTo, cq_rdf_uri(graph, CQ_PLUGIN_URI));
  if (!cq_rdf_get(graph, preset, CQ_RDFS_PREFIX "label")) {
    cq_rdf_add(graph, preset, CQ_RDFS_PREFIX "label", cq_rdf_text(graph, wanted->label.text));
  }
  return preset;
}

static const SordNode* add_blank(cq_rdf* graph, const SordNode* subject, const char* predicate,
                                 const char* name)
{
  const SordNode* blank = sord_new_blank(graph->world, (const uint8_t*)name);
  cq_rdf_add(graph, subject, predicate, blank);
  return blank;
}

static void put_setting(cq_rdf* graph, const SordNode* preset, const char* symbol, float value)
{
  const SordNode* port = NULL;
  SordIter* ports = cq_rdf_search(graph, preset, LV2_CORE__port);
  for (; !sord_iter_end(ports); sord_iter_next(ports)) {
    const SordNode* next = sord_iter_get_node(ports, SORD_OBJECT);
    port = is(cq_rdf_get(graph, next, LV2_CORE__symbol), symbol) ? next : port;
  }
  sord_iter_free(ports);
  if (!port) {
    port = add_blank(graph, preset, LV2_CORE__port, cq_file_namef("port_%s", symbol).text);
    cq_rdf_add(graph, port, LV2_CORE__symbol, cq_rdf_text(graph, symbol));
  }
  SerdNode number = serd_node_new_decimal(value, 8);
  cq_rdf_set(graph, port, LV2_PRESETS__value,
             cq_rdf_typed(graph, (const char*)number.buf, CQ_XSD_PREFIX "decimal"));
  serd_node_free(&number);
}

static const char* put_state(cq_rdf* graph, const contents* wanted)
{
  const cq_preset* preset = wanted->preset;
  const SordNode* subject = declare(graph, wanted);
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    if (preset->settings.given[port]) {
      put_setting(graph, subject, cq_ports[port].symbol, preset->settings.values[port]);
    }
  }
  const SordNode* state = cq_rdf_get(graph, subject, LV2_STATE__state);
  state = state ? state : add_blank(graph, subject, LV2_STATE__state, "state");
  if (wanted->drop_memory) {
    cq_rdf_set(graph, state, CQ_MEMORY_URI, NULL);
  }
  if (*preset->network.text) {
    cq_rdf_set(graph, state, CQ_NETWORK_URI, cq_rdf_file(graph, preset->network.text));
  }
  cq_bytes style = {0};
  const cq_status status = cq_journal_write(preset->journals[CQ_SLOT_OWN_STYLE], &style);
  if (status == CQ_OK) {
    SerdNode chunk = serd_node_new_blob(style.data, style.size, false);
    cq_rdf_set(graph, state, CQ_OWN_STYLE_URI,
               cq_rdf_typed(graph, (const char*)chunk.buf, CQ_XSD_PREFIX "base64Binary"));
    serd_node_free(&chunk);
  }
  free(style.data);
  return cq_cause_of(status);
}

// Edits the file if there is one, so that all else that a host saved there stays.
static const char* write_state(const char* path, const contents* wanted)
{
  cq_rdf graph;
  cq_rdf_open(&graph);
  const char* fault = access(path, F_OK) ? NULL : cq_rdf_read(&graph, path);
  fault = fault ? fault : put_state(&graph, wanted);
  fault = fault ? fault : write_turtle(&graph, path);
  cq_rdf_close(&graph);
  return fault;
}

// Fills a new folder, and then renames it. That fails if the name holds anything already.
static const char* fill_and_rename(const char* draft, const char* path, const contents* wanted)
{
  const cq_file_name state = cq_file_namef("%s/state.ttl", draft);
  const cq_file_name listing = cq_file_namef("%s/" MANIFEST, draft);
  cq_rdf graph;
  cq_rdf_open(&graph);
  cq_rdf_add(&graph, declare(&graph, wanted), CQ_RDFS_PREFIX "seeAlso",
             cq_rdf_file(&graph, state.text));
  const char* fault = mkdir(draft, 0777) ? strerror(errno) : write_state(state.text, wanted);
  fault = fault ? fault : write_turtle(&graph, listing.text);
  cq_rdf_close(&graph);
  if (!fault && rename(draft, path)) {
    fault = errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR
                ? "it exists, and is not a bundle of one Consequent preset"
                : strerror(errno);
  }
  if (fault) {
    unlink(listing.text);
    unlink(state.text);
    rmdir(draft);
  }
  return fault;
}

static const char* create_bundle(const char* path, contents wanted)
{
  cq_list_text uri = {PRESET_PREFIX};
  for (const char* c = wanted.label.text; *c; ++c) {
    const bool plain = isalnum((unsigned char)*c) || strchr("-._", *c);
    cq_list_add(&uri, "", plain ? "%c" : "%%%02X", (unsigned char)*c);
  }
  wanted.uri = uri.text;
  const sigset_t signals = cq_hold_signals();
  cq_file_name hidden = cq_draft_name(path);
  const char* fault = mkdtemp(hidden.text) ? NULL : strerror(errno);
  if (!fault) {
    // A kill may leave the draft behind. Hosts list hidden bundles too, so it lies one folder
    // deeper.
    fault = fill_and_rename(cq_file_namef("%s/draft", hidden.text).text, path, &wanted);
    rmdir(hidden.text);
  }
  cq_release_signals(&signals);
  return fault;
}

// Whether the preset has a file of its own, right inside the bundle.
static bool is_replaceable(const manifest* bundle)
{
  const char* name = cq_base_name(bundle->file.text);
  return !strcmp(cq_file_namef("%s/%s", bundle->folder.text, name).text, bundle->file.text) &&
         strcmp(name, MANIFEST) != 0;
}

static const char* write_bundle(const char* path, contents wanted)
{
  manifest earlier;
  const char* fault = read_manifest(path, &earlier);
  if (!fault && is_replaceable(&earlier)) {
    // Only the preset's own file changes, so one rename replaces it whole, and hosts keep its URI.
    wanted.uri = cq_node_text(earlier.preset);
    fault = write_state(earlier.file.text, &wanted);
  } else if (!cq_is_out_of_memory(fault)) {
    fault = create_bundle(path, wanted);
  }
  cq_rdf_close(&earlier.graph);
  return fault;
}

const char* cq_preset_write(const char* bundle, const cq_preset* preset, bool drop_memory)
{
  int length = 0; // Without any slashes at the end
  for (int i = 0; bundle[i]; ++i) {
    if (iscntrl((unsigned char)bundle[i])) {
      return "hosts cannot open a path with a control character in it";
    }
    length = bundle[i] == '/' ? length : i + 1;
  }
  const cq_file_name path = cq_file_namef("%.*s", length, bundle);
  const char* name = cq_base_name(path.text);
  if (!*name || *name == '.') { // Such as ~/.lv2, which must not become a bundle
    return "give the bundle a name of its own, such as ~/.lv2/Mine.lv2";
  }
  contents wanted = {preset, drop_memory, cq_file_namef("%s", name), NULL};
  char* suffix = strrchr(wanted.label.text, '.');
  if (suffix && !strcmp(suffix, ".lv2")) {
    *suffix = '\0';
  }
  cq_file_name resolved;
  const char* fault =
      cq_resolve_path(path.text, &resolved) ? cq_check_output(resolved.text) : strerror(errno);
  fault = fault ? fault
                : cq_make_folder(cq_file_namef("%.*s.", (int)(name - path.text), path.text).text);
  return fault ? fault : write_bundle(resolved.text, wanted);
}
