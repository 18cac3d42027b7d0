#include "counterpoint/fux.h"

// If no line keeps all the strict rules, those of this weight are the last to be broken.
#define GRAVE (3 * CQ_FUX_STRICT)

#define RULE(id, ...) [CQ_FUX_##id] = {__VA_ARGS__}

const cq_fux_rule_info cq_fux_rules[CQ_FUX_RULES] = {
    RULE(MELODIC_INTERVAL, "melodic-interval", CQ_FUX_STRICT,
         "move by a second, third, perfect fourth or fifth, minor sixth or octave"),
    RULE(RESTRUCK_NOTE, "restruck-note", CQ_FUX_STRICT,
         "strike no note twice running, but in the first and fifth species"),
    RULE(EIGHTHS_BY_STEP, "eighths-by-step", CQ_FUX_STRICT, "reach and leave an eighth by step"),
    RULE(FINAL_BY_STEP, "final-by-step", CQ_FUX_STRICT, "reach the last note by step"),
    RULE(REPEATED_NOTE, "repeated-note", 2, "repeat a note seldom"),
    RULE(ACCIDENTAL, "accidental", 1.5F, "keep to the mode before the cadence"),
    RULE(LEADING_NOTE, "leading-note", 2, "let a raised note rise by step"),
    RULE(CONJUNCT_MOTION, "conjunct-motion", 0.4F, "move mostly by step"),
    RULE(LARGE_LEAP, "large-leap", 0.5F, "leap a fifth or more seldom"),
    RULE(LEAP_RECOVERY, "leap-recovery", 1.5F,
         "turn back after a leap of a fourth or more, and by step after a sixth or octave"),
    RULE(LEAP_APPROACH, "leap-approach", 1, "leap a fourth or more against the motion before it"),
    RULE(COMPOUND_LEAP, "compound-leap", 3, "let two leaps one way outline a triad or an octave"),
    RULE(CHAIN_OF_LEAPS, "chain-of-leaps", 1, "leap no more than twice running"),
    RULE(OUTLINED_DISSONANCE, "outlined-dissonance", 1,
         "outline no tritone or seventh between two turns"),
    RULE(LONG_RUN, "long-run", 1, "turn after five whole notes, or nine shorter ones"),
    RULE(REPEATED_FIGURE, "repeated-figure", 2, "repeat no figure of two to four notes at once"),
    RULE(OVERUSED_PITCH, "overused-pitch", 1,
         "give no pitch more than a quarter of whole notes, or a sixth of shorter ones"),
    RULE(RANGE, "range", 2, "stay within a tenth, or a twelfth in shorter notes"),
    RULE(SINGLE_CLIMAX, "single-climax", 1, "reach the highest note once"),
    RULE(ACCENTED_DISSONANCE, "accented-dissonance", GRAVE,
         "strike only consonances on the downbeat"),
    RULE(PASSING_DISSONANCE, "passing-dissonance", CQ_FUX_STRICT,
         "let a weak dissonance pass by step, or be a short neighbour or a cambiata"),
    RULE(CAMBIATA, "cambiata", CQ_FUX_STRICT, "step up after the cambiata's falling third"),
    RULE(SUSPENSION, "suspension", CQ_FUX_STRICT,
         "resolve a tied dissonance down by step, by the middle of the bar"),
    RULE(PARALLEL_FIFTHS, "parallel-fifths", GRAVE, "never move from a fifth to a fifth"),
    RULE(PARALLEL_OCTAVES, "parallel-octaves", GRAVE,
         "never move from an octave or unison to another"),
    RULE(DIRECT_PERFECT, "direct-perfect", CQ_FUX_STRICT,
         "reach a perfect consonance by contrary or oblique motion"),
    RULE(OPENING, "opening", CQ_FUX_STRICT, "open on a unison or octave, or on a fifth above"),
    RULE(CLOSING, "closing", GRAVE, "close on a unison or octave"),
    RULE(CADENCE, "cadence", CQ_FUX_STRICT, "close by contrary steps, one of them a semitone"),
    RULE(HARSH_SUSPENSION, "harsh-suspension", 4,
         "resolve no suspension into a unison, nor from below into an octave"),
    RULE(BROKEN_SYNCOPATION, "broken-syncopation", 4,
         "tie over the bar line where the species does"),
    RULE(CONSONANT_TIE, "consonant-tie", 0.5F, "prefer ties that make suspensions"),
    RULE(CADENTIAL_SUSPENSION, "cadential-suspension", 5,
         "lead into the cadence with a suspension, where the species ties"),
    RULE(FALSE_CONSONANCE, "false-consonance", 4,
         "sound no augmented or diminished interval as a consonance"),
    RULE(CROSSING, "crossing", 2, "keep to one side of the cantus"),
    RULE(SPACING, "spacing", 1, "keep within a tenth of the cantus"),
    RULE(UNISON, "unison", 3, "keep unisons on the downbeat for the first and last bars"),
    RULE(EMPTY_DOWNBEAT, "empty-downbeat", 0.6F, "prefer thirds and sixths on the downbeat"),
    RULE(SIMILAR_MOTION, "similar-motion", 0.3F, "prefer contrary and oblique motion"),
    RULE(LEAPING_TOGETHER, "leaping-together", 1,
         "leap no fourth or more the way that the cantus leaps"),
    RULE(HIDDEN_PARALLELS, "hidden-parallels", 2,
         "put no fifths or octaves on two downbeats running, nor on two tied upbeats"),
    RULE(CHAIN_OF_IMPERFECTS, "chain-of-imperfects", 1.5F,
         "put thirds, or sixths, on no more than three downbeats running"),
};

// A section is cut off only if at least half of another would be left after it.
enum {
  SECTION_BARS = 16
};

cq_exercise cq_fux_section(const cq_exercise* exercise, size_t first)
{
  cq_exercise section = *exercise;
  section.notes += first;
  section.count -= first;
  const size_t end = section.notes[0].bar + SECTION_BARS;
  if (end + SECTION_BARS / 2 <= exercise->bars) {
    section.count = 0;
    while (section.notes[section.count].bar < end) {
      ++section.count;
    }
  }
  return section;
}

float cq_fux_judge(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults)
{
  for (size_t first = 0; first < exercise->count;) {
    const cq_exercise section = cq_fux_section(exercise, first);
    cq_fux_wide_faults(&section, pitches + first, faults + first);
    first += section.count;
  }
  double sum = 0;
  for (size_t note = 0; note < exercise->count; ++note) {
    faults[note] |= cq_fux_near_faults(exercise, pitches, note);
    for (cq_faults left = faults[note]; left; left &= left - 1) {
      sum += cq_fux_rules[__builtin_ctzll(left)].weight;
    }
  }
  return (float)(sum / (double)exercise->count);
}
