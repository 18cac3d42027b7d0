// Finds the one preset in a bundle, for reading it and for replacing it.

#ifndef CQ_PRESETS_PRESET_BUNDLE_H
#define CQ_PRESETS_PRESET_BUNDLE_H

#include "files/rdf.h"

#define CQ_MANIFEST "manifest.ttl"

typedef struct {
  cq_rdf graph;
  const SordNode* preset;
  char* file; // The path of the Turtle file that describes the preset
  char* manifest;
  char* folder; // The bundle's, with no links in it
} cq_preset_bundle;

// Reads the manifest. Returns NULL, or the cause of failure. Either way the caller closes it.
const char* cq_preset_bundle_open(const char* path, cq_preset_bundle* bundle);
void cq_preset_bundle_close(cq_preset_bundle* bundle);

#endif
