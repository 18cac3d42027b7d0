#include "counterpoint/hymns.h"

#include "consequent/base.h"

#include <string.h>

// Pairs: a place in cq_voicing_counts, and its count.
static const uint16_t hymns[] = {
#include "counterpoint/hymns.generated.inc"
};

// A learnt chord outweighs a hymn's, so that a minute of playing shows. The hymns still
// count, since keyboard chords tell little about voice leading.
static const float learnt_weight = 60;
static const float most_times_hymns = 4;

static float total_of(const cq_voicing_counts* counts)
{
  float total = 0;
  for (size_t i = 0; i < CQ_VOICING_COUNTS; ++i) {
    total += counts->all[i];
  }
  return total;
}

static void add(cq_voicing_counts* counts, const cq_voicing_counts* learnt, float share, float most)
{
  if (learnt) {
    const float total = total_of(learnt);
    const float weight = share * (learnt_weight * total > most ? most / total : learnt_weight);
    for (size_t i = 0; i < CQ_VOICING_COUNTS; ++i) {
      counts->all[i] += weight * learnt->all[i];
    }
  }
}

void cq_blend_voicings(cq_layers layers, cq_voicing_counts* counts)
{
  memset(counts, 0, sizeof(*counts));
  float most = 0;
  for (size_t i = 0; i < CQ_COUNT(hymns); i += 2) {
    counts->all[hymns[i]] = hymns[i + 1];
    most += most_times_hymns * (float)hymns[i + 1];
  }
  if (layers.style) {
    add(counts, cq_voicings_counts(layers.style->voicings), layers.memory ? layers.blend : 1, most);
  }
  if (layers.memory) {
    add(counts, cq_voicings_counts(layers.memory->voicings), layers.style ? 1 - layers.blend : 1,
        most);
  }
}
