#include "files/grammar_turtle.h"

#include "consequent/base.h"
#include "files/files.h"
#include "presets/preset_bundle.h"

#include <sord/sord.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define GRAMMAR "urn:consequent:grammar#"

enum {
  NAME_SIZE = 96
};

typedef struct {
  SordWorld* world;
  SordModel* model;
  const cq_piece* piece;
  const cq_grammar* grammar;
  char base[NAME_SIZE / 2]; // Of this piece's resources
} description;

static SordNode* uri(const description* about, const char* text)
{
  return sord_new_uri(about->world, (const uint8_t*)text);
}

// Numbers are padded, as resources are written in order of name.
static SordNode* resource(const description* about, const char* kind, uint32_t number)
{
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%s%s%05" PRIu32, about->base, kind, number);
  return uri(about, name);
}

static SordNode* vertex_node(const description* about, uint32_t vertex)
{
  const cq_music_graph* graph = &about->grammar->graph;
  const cq_written* note = graph->vertices[vertex].note;
  if (vertex >= graph->simple_count) {
    return resource(about, "production", vertex - graph->simple_count + 1);
  }
  return note ? resource(about, "note", note->tag + 1) : resource(about, "rest", vertex + 1);
}

static SordNode* integer(const description* about, int64_t value)
{
  char digits[NAME_SIZE];
  snprintf(digits, sizeof digits, "%" PRId64, value);
  SordNode* type = uri(about, CQ_XSD_PREFIX "integer");
  SordNode* node = sord_new_literal(about->world, type, (const uint8_t*)digits, NULL);
  sord_node_free(about->world, type);
  return node;
}

static SordNode* text(const description* about, const char* words)
{
  return sord_new_literal(about->world, NULL, (const uint8_t*)words, NULL);
}

// Frees the object.
static void state(const description* about, const SordNode* subject, const char* predicate,
                  SordNode* object)
{
  SordNode* verb = uri(about, predicate);
  sord_add(about->model, (SordQuad){subject, verb, object, NULL});
  sord_node_free(about->world, verb);
  sord_node_free(about->world, object);
}

// When its first note is struck in the file, or INT64_MAX for a rest.
static int64_t file_onset(const description* about, uint32_t vertex)
{
  const cq_music_graph* graph = &about->grammar->graph;
  const cq_range leaves = graph->vertices[vertex].leaves;
  int64_t onset = INT64_MAX;
  for (uint32_t i = leaves.begin; i < leaves.end; ++i) {
    const cq_written* note = graph->vertices[graph->lists[i]].note;
    onset = note ? CQ_MIN(onset, about->piece->times[note->tag].onset) : onset;
  }
  return onset;
}

static void describe_note(const description* about, const SordNode* node, const cq_written* note)
{
  static const int naturals[] = {0, 2, 4, 5, 7, 9, 11};
  const int octave = (int)(cq_floor_to(note->step, 7) / 7);
  const int letter = note->step - 7 * octave;
  const int sharps = note->pitch - 12 * octave - naturals[letter];
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%c%.*s%d", "CDEFGAB"[letter], abs(sharps),
           sharps > 0 ? "####" : "bbbb", octave - 1);
  state(about, node, GRAMMAR "pitch", integer(about, note->pitch));
  state(about, node, GRAMMAR "name", text(about, name));
  state(about, node, GRAMMAR "length", integer(about, about->piece->times[note->tag].length));
  state(about, node, GRAMMAR "voice", integer(about, note->voice + 1));
}

static void describe_member(const description* about, const SordNode* parent, int64_t parent_onset,
                            uint32_t vertex, const cq_segmentation* settings)
{
  const cq_music_graph* graph = &about->grammar->graph;
  const cq_vertex* own = &graph->vertices[vertex];
  const int64_t onset = file_onset(about, vertex);
  SordNode* node = vertex_node(about, vertex);
  const char* type = own->note         ? GRAMMAR "Note"
                     : cq_is_rest(own) ? GRAMMAR "Rest"
                                       : GRAMMAR "Production";
  state(about, node, CQ_RDF_PREFIX "type", uri(about, type));
  if (!cq_is_rest(own)) {
    state(about, node, GRAMMAR "offset", integer(about, onset - parent_onset));
  }
  if (own->note) {
    describe_note(about, node, own->note);
  } else if (cq_is_compound(own)) {
    char name[CQ_MEASURE_NAME_SIZE];
    SordNode* nonterminal = resource(about, "motif", own->nonterminal + 1);
    state(about, nonterminal, CQ_RDF_PREFIX "type", uri(about, GRAMMAR "NonTerminal"));
    state(about, node, GRAMMAR "nonTerminal", nonterminal);
    state(about, node, GRAMMAR "measure",
          text(about, cq_measure_name(&settings->measures[own->measure], name)));
    const cq_range context = about->grammar->contexts[vertex - graph->simple_count];
    for (uint32_t i = context.begin; i < context.end; ++i) {
      state(about, node, GRAMMAR "context", vertex_node(about, about->grammar->neighbours[i]));
    }
    for (uint32_t i = own->members.begin; i < own->members.end; ++i) {
      describe_member(about, node, onset, graph->lists[i], settings);
    }
  }
  state(about, parent, GRAMMAR "member", node);
}

// Quotes and line ends are escaped, and not put in a long string.
static SordNode* label(const description* about, const char* title)
{
  SerdNode node = serd_node_from_string(SERD_LITERAL, (const uint8_t*)title);
  node.flags = 0;
  return sord_node_from_serd_node(about->world, NULL, &node, NULL, NULL);
}

// A file's name need not be UTF-8. Serd then writes a replacement character, which is all we want.
static SerdStatus pass_over(void* handle, const SerdError* error)
{
  (void)handle;
  (void)error;
  return SERD_SUCCESS;
}

static const char* write_model(const description* about, const char* path)
{
  const char* const prefixes[][2] = {{"cq", GRAMMAR}, {"", about->base}, {"rdfs", CQ_RDFS_PREFIX}};
  SerdChunk chunk = {0};
  SerdEnv* env = serd_env_new(NULL);
  SerdWriter* writer = serd_writer_new(SERD_TURTLE, SERD_STYLE_ABBREVIATED | SERD_STYLE_CURIED, env,
                                       NULL, serd_chunk_sink, &chunk);
  serd_writer_set_error_sink(writer, pass_over, NULL);
  for (size_t i = 0; i < CQ_COUNT(prefixes); ++i) {
    const SerdNode name = serd_node_from_string(SERD_LITERAL, (const uint8_t*)prefixes[i][0]);
    const SerdNode prefix = serd_node_from_string(SERD_URI, (const uint8_t*)prefixes[i][1]);
    serd_writer_set_prefix(writer, &name, &prefix);
  }
  const bool written = sord_write(about->model, writer, NULL);
  serd_writer_free(writer);
  serd_env_free(env);
  const size_t size = chunk.len;
  uint8_t* turtle = serd_chunk_sink_finish(&chunk);
  const char* cause =
      written ? cq_write_file(path, turtle, size) : "the grammar could not be put in Turtle";
  serd_free(turtle);
  return cause;
}

const char* cq_grammar_turtle_write(const char* path, const char* title, const cq_piece* piece,
                                    const cq_segmentation* settings, const cq_grammar* grammar)
{
  description about = {.world = sord_world_new(), .piece = piece, .grammar = grammar};
  about.model = sord_new(about.world, SORD_SPO, false);
  snprintf(about.base, sizeof about.base, "urn:consequent:piece:%016" PRIx64 "#", piece->hash);
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%sgrammar", about.base);
  SordNode* start = uri(&about, name);
  state(&about, start, CQ_RDF_PREFIX "type", uri(&about, GRAMMAR "Grammar"));
  state(&about, start, CQ_RDFS_PREFIX "label", label(&about, title));
  for (uint32_t vertex = 0; vertex < grammar->graph.count; ++vertex) {
    if (cq_is_present(&grammar->graph, vertex)) {
      describe_member(&about, start, 0, vertex, settings);
    }
  }
  const char* cause = write_model(&about, path);
  sord_node_free(about.world, start);
  sord_free(about.model);
  sord_world_free(about.world);
  return cause;
}
