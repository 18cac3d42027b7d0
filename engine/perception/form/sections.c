#include "perception/form/sections.h"

#include "consequent/base.h"

static const float fitted_weights[CQ_SECTION_CUES] = {
#include "perception/form/section_weights.generated.inc"
};

// Where the piece goes round a known form, sections keep to its parts: each time round a blues, and
// each letter of an AABA. Returns their length, or 0.
static int part_of(cq_cycle cycle)
{
  return cycle.kind == CQ_CYCLE_BLUES  ? cycle.bars
         : cycle.kind == CQ_CYCLE_AABA ? cycle.bars / 4
                                       : 0;
}

// How like one section is to an earlier one, moved up by `shift`, from their starts.
static float section_likeness(const cq_outline* outline, cq_section later, cq_section earlier,
                              int shift)
{
  const int bars = CQ_MIN(later.bars, earlier.bars);
  // One chorus of a blues is a return of another, whatever chords are put in.
  if (bars == CQ_BLUES_BARS && cq_outline_has_blues(outline, later.start) &&
      cq_outline_has_blues(outline, earlier.start)) {
    return (float)(cq_pitch_class(outline->bars[later.start].roots[0] -
                                  outline->bars[earlier.start].roots[0]) == shift);
  }
  float sum = 0.0F;
  float total = 0.0F;
  for (int i = 0; i < bars; ++i) {
    const cq_bar_outline* bar = &outline->bars[later.start + i];
    const cq_bar_outline* other = &outline->bars[earlier.start + i];
    // A section may return with another ending, and a player may rest in it.
    const float weight = bar->silent != other->silent ? 0.1F : i < bars - bars / 4 ? 1.0F : 0.5F;
    sum += weight * cq_chords_likeness(bar, other, shift);
    total += weight;
  }
  return sum / total;
}

// A return starts and ends where the section did before. This scores each length from a bar by how
// well it takes up a section of the best division up to there.
static void score_returns(const cq_outline* outline, const int* starts, int start,
                          float scores[CQ_LONGEST_SECTION + 1])
{
  static const float by_chance = 0.5F;
  static const float for_each_bar = 0.8F;
  static const float same_start = 0.8F; // With another length
  for (int end = start; end > outline->origin; end = starts[end]) {
    const cq_section earlier = {.start = starts[end], .bars = end - starts[end]};
    const cq_section later = {.start = start, .bars = CQ_MIN(earlier.bars, outline->count - start)};
    const float excess = section_likeness(outline, later, earlier, 0) - by_chance;
    for (int bars = 1; excess > 0 && bars <= CQ_LONGEST_SECTION; ++bars) {
      const float score = for_each_bar * excess * (float)CQ_MIN(bars, later.bars);
      scores[bars] = CQ_MAX(scores[bars], bars == later.bars ? score : same_start * score);
    }
  }
}

// Writes, for each bar line, where the last section starts in the best division up to there.
static void divide(const cq_outline* outline, int starts[CQ_CHART_BARS + 1])
{
  static const float keeps_to_form = 10.0F;
  const cq_cycle cycle = cq_outline_cycle(outline);
  const int part = part_of(cycle);
  cq_section_evidence evidence;
  cq_section_evidence_gather(&evidence, outline);
  float best[CQ_CHART_BARS + 1];
  for (int end = 0; end <= outline->count; ++end) {
    best[end] = end > outline->origin ? -INFINITY : 0.0F;
  }
  for (int start = outline->origin; start < outline->count; ++start) {
    float returns[CQ_LONGEST_SECTION + 1] = {0};
    score_returns(outline, starts, start, returns);
    for (int end = start + 1; end <= CQ_MIN(start + CQ_LONGEST_SECTION, outline->count); ++end) {
      float cues[CQ_SECTION_CUES];
      cq_section_cues(&evidence, outline, start, end - start, cues);
      float score = best[start] + returns[end - start] + cq_section_score(fitted_weights, cues);
      if (part && (start - cycle.start) % part == 0 &&
          end == CQ_MIN(start + part, outline->count) &&
          (start >= cycle.start || cycle.kind == CQ_CYCLE_BLUES)) {
        score += keeps_to_form;
      }
      if (score > best[end]) {
        best[end] = score;
        starts[end] = start;
      }
    }
  }
}

// Names the earliest of the sections that the last one is a return of.
static void find_return(const cq_outline* outline, cq_section* sections, int last)
{
  // Short progressions are often alike in some other key, so a transposed return must be closer.
  static const float least_likeness = 0.62F;
  static const float cost_of_shift = 0.2F;
  cq_section* section = &sections[last];
  section->first = section->start;
  float most = least_likeness;
  for (const cq_section* earlier = sections; earlier < section; ++earlier) {
    const int shifts = CQ_MIN(section->bars, earlier->bars) >= 4 ? 12 : 1;
    for (int shift = 0; shift < shifts; ++shift) {
      const float likeness =
          section_likeness(outline, *section, *earlier, shift) - (shift ? cost_of_shift : 0.0F);
      if (likeness > most) {
        most = likeness;
        section->first = earlier->first;
        section->shift = cq_nearest_shift(cq_pitch_class(earlier->shift + shift));
      }
    }
  }
}

int cq_form_sections(const cq_chart* chart, int32_t end, bool with_returns,
                     cq_section sections[CQ_CHART_BARS])
{
  cq_outline outline;
  cq_outline_make(&outline, chart, end);
  outline.origin = outline.count > outline.origin ? outline.origin : 0;
  int starts[CQ_CHART_BARS + 1] = {0};
  divide(&outline, starts);
  int count = 0;
  for (int bar = outline.count; bar > outline.origin; bar = starts[bar]) {
    ++count;
  }
  for (int bar = outline.count, i = count; i-- > 0; bar = starts[bar]) {
    sections[i] = (cq_section){.start = starts[bar], .bars = bar - starts[bar]};
  }
  for (int i = 0; with_returns && i < count; ++i) {
    find_return(&outline, sections, i);
  }
  // A pickup belongs to the first section.
  for (int i = 0; i < count; ++i) {
    sections[i].bars += i == 0 ? outline.origin : 0;
    sections[i].start += outline.first - (i == 0 ? outline.origin : 0);
    sections[i].first += outline.first - (sections[i].first == outline.origin ? outline.origin : 0);
  }
  return count;
}
