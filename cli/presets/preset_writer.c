#include "consequent/base.h"
#include "files/files.h"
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

// A Turtle file about one preset.
typedef struct {
  cq_bytes text;
  SerdEnv* env;
  SerdWriter* writer;
  SerdNode preset;
} document;

static SerdNode node_of(SerdType type, const char* text)
{
  SerdNode node = serd_node_from_string(type, (const uint8_t*)text);
  node.flags = 0; // Quotes and line ends are then escaped, and not put in a long string
  return node;
}

static size_t append(const void* data, size_t size, void* text)
{
  cq_put(text, data, size);
  return size;
}

static void put_statement(document* turtle, SerdStatementFlags flags, SerdNode subject,
                          const char* predicate, SerdNode object, const char* datatype)
{
  const SerdNode verb = node_of(SERD_URI, predicate);
  const SerdNode type = node_of(SERD_URI, datatype);
  turtle->text.failed |=
      serd_writer_write_statement(turtle->writer, flags, NULL, &subject, &verb, &object,
                                  datatype ? &type : NULL, NULL) != SERD_SUCCESS;
}

static void begin_document(document* turtle, const char* uri, const char* label)
{
  static const char* const prefixes[][2] = {{"lv2", LV2_CORE_PREFIX},
                                            {"pset", LV2_PRESETS_PREFIX},
                                            {"rdfs", CQ_RDFS_PREFIX},
                                            {"state", LV2_STATE_PREFIX},
                                            {"xsd", CQ_XSD_PREFIX}};
  *turtle = (document){.env = serd_env_new(NULL), .preset = node_of(SERD_URI, uri)};
  turtle->writer = serd_writer_new(SERD_TURTLE, SERD_STYLE_ABBREVIATED | SERD_STYLE_CURIED,
                                   turtle->env, NULL, append, &turtle->text);
  for (size_t i = 0; i < CQ_COUNT(prefixes); ++i) {
    const SerdNode name = node_of(SERD_LITERAL, prefixes[i][0]);
    const SerdNode prefix = node_of(SERD_URI, prefixes[i][1]);
    serd_writer_set_prefix(turtle->writer, &name, &prefix);
  }
  const SerdNode preset = turtle->preset;
  put_statement(turtle, 0, preset, CQ_RDF_PREFIX "type", node_of(SERD_URI, LV2_PRESETS__Preset),
                NULL);
  put_statement(turtle, 0, preset, LV2_CORE__appliesTo, node_of(SERD_URI, CQ_PLUGIN_URI), NULL);
  put_statement(turtle, 0, preset, CQ_RDFS_PREFIX "label", node_of(SERD_LITERAL, label), NULL);
}

static const char* finish_document(document* turtle, const char* path)
{
  serd_writer_free(turtle->writer);
  serd_env_free(turtle->env);
  const char* fault = turtle->text.failed
                          ? cq_status_text(CQ_NO_MEMORY)
                          : cq_write_file(path, turtle->text.data, turtle->text.size);
  free(turtle->text.data);
  return fault;
}

static const char* write_manifest(const char* path, const char* uri, const char* label)
{
  document turtle;
  begin_document(&turtle, uri, label);
  put_statement(&turtle, 0, turtle.preset, CQ_RDFS_PREFIX "seeAlso", node_of(SERD_URI, PRESET_FILE),
                NULL);
  return finish_document(&turtle, path);
}

static const char* write_state(const char* path, const char* uri, const char* label,
                               const cq_preset* preset)
{
  document turtle;
  begin_document(&turtle, uri, label);
  for (size_t i = 0; i < preset->setting_count; ++i) {
    const cq_setting* setting = &preset->settings[i];
    const SerdNode port = node_of(SERD_BLANK, setting->symbol);
    SerdNode value = serd_node_new_decimal(setting->value, 8);
    put_statement(&turtle, SERD_ANON_O_BEGIN, turtle.preset, LV2_CORE__port, port, NULL);
    put_statement(&turtle, SERD_ANON_CONT, port, LV2_CORE__symbol,
                  node_of(SERD_LITERAL, setting->symbol), NULL);
    put_statement(&turtle, SERD_ANON_CONT, port, LV2_PRESETS__value, value,
                  CQ_XSD_PREFIX "decimal");
    serd_writer_end_anon(turtle.writer, &port);
    serd_node_free(&value);
  }
  const SerdNode state = node_of(SERD_BLANK, "state");
  put_statement(&turtle, SERD_ANON_O_BEGIN, turtle.preset, LV2_STATE__state, state, NULL);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_bytes* journal = &preset->journals[slot];
    if (journal->size) {
      SerdNode chunk = serd_node_new_blob(journal->data, journal->size, false);
      put_statement(&turtle, SERD_ANON_CONT, state, cq_slot_key(slot), chunk,
                    CQ_XSD_PREFIX "base64Binary");
      serd_node_free(&chunk);
    }
  }
  if (preset->network) {
    SerdNode file = serd_node_new_file_uri((const uint8_t*)preset->network, NULL, NULL, true);
    put_statement(&turtle, SERD_ANON_CONT, state, CQ_NETWORK_URI, file, NULL);
    serd_node_free(&file);
  }
  serd_writer_end_anon(turtle.writer, &state);
  return finish_document(&turtle, path);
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
static const char* fill_and_rename(const char* draft, const char* path, const char* label,
                                   const cq_preset* preset)
{
  char* uri = uri_of(label);
  char* state = cq_format("%s/" PRESET_FILE, draft);
  char* manifest = cq_format("%s/" CQ_MANIFEST, draft);
  const char* fault = cq_status_text(CQ_NO_MEMORY);
  if (uri && state && manifest) {
    fault = mkdir(draft, 0777) ? strerror(errno) : write_state(state, uri, label, preset);
    fault = fault ? fault : write_manifest(manifest, uri, label);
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
static const char* create_bundle(const char* path, const char* label, const cq_preset* preset)
{
  const sigset_t signals = cq_hold_signals();
  char* hidden = cq_draft_name(path);
  const char* fault = hidden && mkdtemp(hidden) ? NULL : strerror(errno);
  if (hidden && !fault) {
    char* draft = cq_format("%s/draft", hidden);
    fault = draft ? fill_and_rename(draft, path, label, preset) : strerror(errno);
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

static const char* write_bundle(const char* path, const char* label, const cq_preset* preset)
{
  // Only the preset's own file changes, so one rename replaces it whole, and hosts keep its URI.
  cq_preset_bundle earlier;
  const char* fault = cq_preset_bundle_open(path, &earlier);
  if (!fault && is_replaceable(&earlier)) {
    const char* uri = (const char*)sord_node_get_string(earlier.preset);
    fault = write_state(earlier.file, uri, label, preset);
  } else if (!cq_is_out_of_memory(fault)) {
    fault = create_bundle(path, label, preset);
  }
  cq_preset_bundle_close(&earlier);
  return fault;
}

const char* cq_preset_write(const char* bundle, const cq_preset* preset)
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
    fault = cq_make_folder(parent);
    fault = fault ? fault : write_bundle(path, label, preset);
  }
  free(parent);
  free(label);
  free(path);
  return fault;
}
