// Finds the one preset in a bundle, for reading it and for replacing it.

#ifndef CQ_PRESETS_PRESET_BUNDLE_H
#define CQ_PRESETS_PRESET_BUNDLE_H

#include <sord/sord.h>

#define CQ_RDF_PREFIX "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define CQ_RDFS_PREFIX "http://www.w3.org/2000/01/rdf-schema#"
#define CQ_XSD_PREFIX "http://www.w3.org/2001/XMLSchema#"

#define CQ_MANIFEST "manifest.ttl"

typedef struct {
  SordWorld* world;
  SordModel* model;
  const SordNode* preset;
  const SordNode* file_uri; // Of the Turtle file that describes the preset
  char* file;               // Its path
  char* folder;             // The bundle's, with no links in it
  bool damaged;
} cq_preset_bundle;

// Reads the manifest. Returns NULL, or the cause of failure. Either way the caller closes it.
const char* cq_preset_bundle_open(const char* path, cq_preset_bundle* bundle);
void cq_preset_bundle_close(cq_preset_bundle* bundle);

// Adds the preset's own file to the model. Returns NULL, or the cause of failure.
const char* cq_preset_bundle_load(cq_preset_bundle* bundle);

// The statements about `subject` with that predicate. The caller frees the iterator.
SordIter* cq_preset_bundle_search(const cq_preset_bundle* bundle, const SordNode* subject,
                                  const char* predicate);

// The object of the first of them, or NULL. The model owns it.
const SordNode* cq_preset_bundle_get(const cq_preset_bundle* bundle, const SordNode* subject,
                                     const char* predicate);

#endif
