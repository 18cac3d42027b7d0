#include "analysis/grammar_turtle.h"

#include "files/rdf.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define GRAMMAR "urn:consequent:grammar#"

enum {
  NAME_SIZE = 96
};

typedef struct {
  cq_rdf* rdf;
  const cq_analysed_piece* piece;
  const cq_music_graph* grammar;
  char base[NAME_SIZE / 2]; // Of this piece's resources
} description;

// Numbers are padded, as resources are written in order of name.
static SordNode* resource(const description* about, const char* kind, uint32_t number)
{
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%s%s%05" PRIu32, about->base, kind, number);
  return cq_rdf_uri(about->rdf, name);
}

static SordNode* vertex_node(const description* about, uint32_t vertex)
{
  const cq_grammar_vertex own = cq_grammar_vertex_at(about->grammar, vertex);
  if (own.production) {
    return resource(about, "production", own.production);
  }
  return own.note ? resource(about, "note", own.note->tag + 1)
                  : resource(about, "rest", vertex + 1);
}

static SordNode* integer(const description* about, int64_t value)
{
  char digits[NAME_SIZE];
  snprintf(digits, sizeof digits, "%" PRId64, value);
  return cq_rdf_typed(about->rdf, digits, CQ_XSD_PREFIX "integer");
}

// When its first note is struck in the file, or INT64_MAX for a rest.
static int64_t file_onset(const description* about, uint32_t vertex)
{
  const cq_grammar_vertex own = cq_grammar_vertex_at(about->grammar, vertex);
  int64_t onset = own.note ? about->piece->times[own.note->tag].onset : INT64_MAX;
  for (size_t i = 0; i < own.member_count; ++i) {
    const int64_t member = file_onset(about, own.members[i]);
    onset = CQ_MIN(onset, member);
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
  cq_rdf_add(about->rdf, node, GRAMMAR "pitch", integer(about, note->pitch));
  cq_rdf_add(about->rdf, node, GRAMMAR "name", cq_rdf_text(about->rdf, name));
  cq_rdf_add(about->rdf, node, GRAMMAR "length",
             integer(about, about->piece->times[note->tag].length));
  cq_rdf_add(about->rdf, node, GRAMMAR "voice", integer(about, note->voice + 1));
}

static void describe_member(const description* about, const SordNode* parent, int64_t parent_onset,
                            uint32_t vertex)
{
  const cq_grammar_vertex own = cq_grammar_vertex_at(about->grammar, vertex);
  const int64_t onset = file_onset(about, vertex);
  SordNode* node = vertex_node(about, vertex);
  const char* type = own.note         ? GRAMMAR "Note"
                     : own.production ? GRAMMAR "Production"
                                      : GRAMMAR "Rest";
  cq_rdf_add(about->rdf, node, CQ_RDF_PREFIX "type", cq_rdf_uri(about->rdf, type));
  if (own.note || own.production) {
    cq_rdf_add(about->rdf, node, GRAMMAR "offset", integer(about, onset - parent_onset));
  }
  if (own.note) {
    describe_note(about, node, own.note);
  } else if (own.production) {
    SordNode* nonterminal = resource(about, "motif", own.nonterminal);
    cq_rdf_add(about->rdf, nonterminal, CQ_RDF_PREFIX "type",
               cq_rdf_uri(about->rdf, GRAMMAR "NonTerminal"));
    cq_rdf_add(about->rdf, node, GRAMMAR "nonTerminal", nonterminal);
    cq_rdf_add(about->rdf, node, GRAMMAR "measure", cq_rdf_text(about->rdf, own.measure));
    for (size_t i = 0; i < own.context_count; ++i) {
      cq_rdf_add(about->rdf, node, GRAMMAR "context", vertex_node(about, own.context[i]));
    }
    for (size_t i = 0; i < own.member_count; ++i) {
      describe_member(about, node, onset, own.members[i]);
    }
  }
  cq_rdf_add(about->rdf, parent, GRAMMAR "member", node);
}

const char* cq_grammar_turtle_write(const char* path, const char* title,
                                    const cq_analysed_piece* piece, const cq_music_graph* grammar)
{
  cq_rdf rdf;
  cq_rdf_open(&rdf);
  description about = {&rdf, piece, grammar, ""};
  snprintf(about.base, sizeof about.base, "urn:consequent:piece:%016" PRIx64 "#", piece->hash);
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%sgrammar", about.base);
  SordNode* start = cq_rdf_uri(&rdf, name);
  cq_rdf_add(&rdf, start, CQ_RDF_PREFIX "type", cq_rdf_uri(&rdf, GRAMMAR "Grammar"));
  cq_rdf_add(&rdf, start, CQ_RDFS_PREFIX "label", cq_rdf_text(&rdf, title));
  for (uint32_t vertex = 0; vertex < cq_vertex_count(grammar); ++vertex) {
    if (cq_grammar_vertex_at(grammar, vertex).outermost) {
      describe_member(&about, start, 0, vertex);
    }
  }
  const char* const prefixes[][2] = {{"cq", GRAMMAR}, {"", about.base}, {"rdfs", CQ_RDFS_PREFIX}};
  const char* cause = cq_rdf_write(&rdf, path, prefixes, CQ_COUNT(prefixes));
  cq_rdf_close(&rdf);
  return cause;
}
