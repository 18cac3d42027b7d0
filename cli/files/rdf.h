// A graph of RDF statements, read from and written to Turtle files. Predicates are given as URIs.
// A `const char*` result is NULL, or the cause of failure.

#ifndef CQ_FILES_RDF_H
#define CQ_FILES_RDF_H

#include <sord/sord.h>

#define CQ_RDF_PREFIX "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define CQ_RDFS_PREFIX "http://www.w3.org/2000/01/rdf-schema#"
#define CQ_XSD_PREFIX "http://www.w3.org/2001/XMLSchema#"

typedef struct {
  SordWorld* world;
  SordModel* model;
  bool damaged;       // Some Turtle could not be read
  bool out_of_memory; // A statement is missing, so the graph cannot be written
} cq_rdf;

// The graph must not move until it is closed. Closing frees every node that it has made.
void cq_rdf_open(cq_rdf* graph);
void cq_rdf_close(cq_rdf* graph);

// Adds the statements of a file, whose path is absolute.
const char* cq_rdf_read(cq_rdf* graph, const char* path);

// Writes the file whole or not at all. `prefixes` are pairs of a name and a URI. Files in the same
// folder are named relative to it, so that the folder can be moved.
const char* cq_rdf_write(const cq_rdf* graph, const char* path, const char* const prefixes[][2],
                         size_t prefix_count);

// Nodes. A file's path is absolute, and text may hold any bytes.
SordNode* cq_rdf_uri(cq_rdf* graph, const char* uri);
SordNode* cq_rdf_file(cq_rdf* graph, const char* path);
SordNode* cq_rdf_text(cq_rdf* graph, const char* text);
SordNode* cq_rdf_typed(cq_rdf* graph, const char* text, const char* datatype);

// A node's text, or "" for NULL.
const char* cq_node_text(const SordNode* node);

void cq_rdf_add(cq_rdf* graph, const SordNode* subject, const char* predicate,
                const SordNode* object);

// Replaces the objects that a subject has for a predicate. NULL only removes them.
void cq_rdf_set(cq_rdf* graph, const SordNode* subject, const char* predicate,
                const SordNode* object);

// The statements with that subject, which may be NULL, and predicate. The caller frees the
// iterator.
SordIter* cq_rdf_search(cq_rdf* graph, const SordNode* subject, const char* predicate);

// The object of the first of them, or NULL.
const SordNode* cq_rdf_get(cq_rdf* graph, const SordNode* subject, const char* predicate);

#endif
