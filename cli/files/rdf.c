#include "files/rdf.h"

#include "consequent/base.h"
#include "files/files.h"
#include "terminal/text.h"

#include <stdlib.h>

static SerdStatus note_damage(void* graph, const SerdError* error)
{
  (void)error;
  ((cq_rdf*)graph)->damaged = true;
  return SERD_SUCCESS;
}

void cq_rdf_open(cq_rdf* graph)
{
  *graph = (cq_rdf){.world = sord_world_new()};
  graph->model = sord_new(graph->world, SORD_SPO, false);
  sord_world_set_error_sink(graph->world, note_damage, graph);
}

void cq_rdf_close(cq_rdf* graph)
{
  sord_free(graph->model);
  sord_world_free(graph->world);
}

// Clears a literal's flags, so that serd escapes its quotes and line ends. Otherwise serd would
// write it as a long string, which certain runs of quotes break.
static SerdNode escaped(SerdNode node)
{
  node.flags = 0;
  return node;
}

static SerdStatus take_base(void* inserter, const SerdNode* uri)
{
  return sord_inserter_set_base_uri(inserter, uri);
}

static SerdStatus take_prefix(void* inserter, const SerdNode* name, const SerdNode* uri)
{
  return sord_inserter_set_prefix(inserter, name, uri);
}

static SerdStatus take_statement(void* inserter, SerdStatementFlags flags, const SerdNode* context,
                                 const SerdNode* subject, const SerdNode* predicate,
                                 const SerdNode* object, const SerdNode* datatype,
                                 const SerdNode* language)
{
  const SerdNode value = escaped(*object);
  return sord_inserter_write_statement(inserter, flags, context, subject, predicate, &value,
                                       datatype, language);
}

const char* cq_rdf_read(cq_rdf* graph, const char* path)
{
  cq_bytes text = {0};
  const char* fault = cq_read_file(path, &text);
  cq_put(&text, "", 1);
  if (!fault && !text.failed) {
    SerdEnv* env = serd_env_new(sord_node_to_serd_node(cq_rdf_file(graph, path)));
    SordInserter* inserter = sord_inserter_new(graph->model, env);
    SerdReader* reader =
        serd_reader_new(SERD_TURTLE, inserter, NULL, take_base, take_prefix, take_statement, NULL);
    serd_reader_set_error_sink(reader, note_damage, graph);
    if (serd_reader_read_string(reader, text.data) > SERD_FAILURE || graph->damaged) {
      fault = "the bundle is damaged: its Turtle cannot be read";
    }
    serd_reader_free(reader);
    sord_inserter_free(inserter);
    serd_env_free(env);
  }
  free(text.data);
  return text.failed ? cq_status_text(CQ_NO_MEMORY) : fault;
}

static size_t append(const void* data, size_t size, void* text)
{
  cq_put(text, data, size);
  return size;
}

const char* cq_rdf_write(const cq_rdf* graph, const char* path, const char* const prefixes[][2],
                         size_t prefix_count)
{
  SerdNode base = serd_node_new_file_uri((const uint8_t*)path, NULL, NULL, true);
  SerdURI base_uri;
  serd_uri_parse(base.buf, &base_uri);
  SerdEnv* env = serd_env_new(&base);
  cq_bytes text = {0};
  const SerdStyle style = SERD_STYLE_ABBREVIATED | SERD_STYLE_CURIED | SERD_STYLE_RESOLVED;
  SerdWriter* writer = serd_writer_new(SERD_TURTLE, style, env, &base_uri, append, &text);
  for (size_t i = 0; i < prefix_count; ++i) {
    const SerdNode name = serd_node_from_string(SERD_LITERAL, (const uint8_t*)prefixes[i][0]);
    const SerdNode uri = serd_node_from_string(SERD_URI, (const uint8_t*)prefixes[i][1]);
    serd_writer_set_prefix(writer, &name, &uri);
  }
  const bool whole = sord_write(graph->model, writer, NULL);
  serd_writer_free(writer);
  serd_env_free(env);
  serd_node_free(&base);
  text.failed |= graph->out_of_memory;
  if (!whole) {
    free(text.data);
    return "it could not be put in Turtle";
  }
  return cq_write_bytes(path, &text);
}

SordNode* cq_rdf_uri(cq_rdf* graph, const char* uri)
{
  return sord_new_uri(graph->world, (const uint8_t*)uri);
}

SordNode* cq_rdf_file(cq_rdf* graph, const char* path)
{
  SerdNode uri = serd_node_new_file_uri((const uint8_t*)path, NULL, NULL, true);
  SordNode* node = sord_new_uri(graph->world, uri.buf);
  serd_node_free(&uri);
  return node;
}

SordNode* cq_rdf_text(cq_rdf* graph, const char* text)
{
  char* valid = cq_valid_text(text);
  graph->out_of_memory |= !valid;
  const SerdNode literal =
      escaped(serd_node_from_string(SERD_LITERAL, (const uint8_t*)(valid ? valid : "")));
  SordNode* node = sord_node_from_serd_node(graph->world, NULL, &literal, NULL, NULL);
  free(valid);
  return node;
}

SordNode* cq_rdf_typed(cq_rdf* graph, const char* text, const char* datatype)
{
  return sord_new_literal(graph->world, cq_rdf_uri(graph, datatype), (const uint8_t*)text, NULL);
}

const char* cq_node_text(const SordNode* node)
{
  return node ? (const char*)sord_node_get_string(node) : "";
}

void cq_rdf_add(cq_rdf* graph, const SordNode* subject, const char* predicate,
                const SordNode* object)
{
  sord_add(graph->model, (SordQuad){subject, cq_rdf_uri(graph, predicate), object, NULL});
}

void cq_rdf_set(cq_rdf* graph, const SordNode* subject, const char* predicate,
                const SordNode* object)
{
  for (const SordNode* old; (old = cq_rdf_get(graph, subject, predicate));) {
    sord_remove(graph->model, (SordQuad){subject, cq_rdf_uri(graph, predicate), old, NULL});
  }
  if (object) {
    cq_rdf_add(graph, subject, predicate, object);
  }
}

SordIter* cq_rdf_search(cq_rdf* graph, const SordNode* subject, const char* predicate)
{
  return subject ? sord_search(graph->model, subject, cq_rdf_uri(graph, predicate), NULL, NULL)
                 : NULL;
}

const SordNode* cq_rdf_get(cq_rdf* graph, const SordNode* subject, const char* predicate)
{
  SordIter* found = cq_rdf_search(graph, subject, predicate);
  const SordNode* object = sord_iter_get_node(found, SORD_OBJECT);
  sord_iter_free(found);
  return object;
}
