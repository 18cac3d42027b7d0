#include "memory/expectation/viewpoints.h"

#include "consequent/base.h"

enum {
  DEGREES = CQ_KEYS + 1, // In major and minor, and one for drums
};

// Adds a view that links a parent's viewpoints with four more, each below 2^12.
static inline int add_view(cq_views* views, int parent, int a, int b, int c, int d)
{
  const int view = views->count++;
  const uint64_t values = (uint64_t)(a & 0xFFF) << 44U | (uint64_t)(b & 0xFFF) << 32U |
                          (uint64_t)(c & 0xFFF) << 20U | (uint64_t)(d & 0xFFF) << 8U |
                          (uint64_t)view;
  views->keys[view] =
      (uint32_t)cq_mix(parent == CQ_NO_PARENT ? 0 : views->keys[parent], values) | 1U;
  views->parents[view] = parent;
  return view;
}

// Leaves out the view just added, unless what it looks at is known.
static void only_if(cq_views* views, bool known)
{
  views->keys[views->count - 1] *= known;
}

// The scale degree of the last note.
static int degree(const cq_history* line, const cq_situation* place)
{
  const int key = place->tonality.key;
  if (line->drums) {
    return CQ_KEYS;
  }
  return (line->pitch[0] + 24 - key) % 12 + key / 12 * 12;
}

// Turns a set of pitch classes so that bit 0 is the anchor's.
static int from_anchor(const cq_history* line, unsigned classes)
{
  return (int)cq_classes_moved(classes, (unsigned)(12 - cq_history_anchor(line) % 12));
}

// Bars are told apart up to the sixteenth, and then by their place in a group of four.
static int bar_kind(int bar)
{
  return bar > 16 ? 17 + bar % 4 : bar;
}

void cq_viewpoints_link(const cq_history* line, const cq_situation* place, cq_views* views)
{
  const uint8_t* move = line->move;
  const int gap = cq_history_gap(line, place);
  const int accent = (int)cq_metre_accent(place->metre, place->in_bar);
  const int bar = (int)cq_history_bar(line, place);
  const int spot = cq_spot(place);
  const int metre = place->metre.count * 8 + place->metre.unit / 2;
  const int contour = (move[0] > CQ_REACH) - (move[0] < CQ_REACH);

  views->count = 0;

  // Intervals, in any key. The longest view recalls a tune that was heard before.
  const int any = add_view(views, CQ_NO_PARENT, line->drums, 0, 0, 0);
  const int interval = add_view(views, any, move[0], 0, 0, 0);
  const int figure = add_view(views, interval, move[1], move[2], 0, 0);
  add_view(views, figure, move[3], move[4], move[5], gap * CQ_GAPS + line->gap[0]);

  // The last one, two, three and five scale degrees.
  const int tonal = add_view(views, any, degree(line, place), 0, 0, 0);
  const int two = add_view(views, tonal, move[0], 0, 0, 0);
  const int three = add_view(views, two, move[1], 0, 0, 0);
  add_view(views, three, move[2], move[3], gap, 0);

  // Links with the metre, the scale in use, the form and the harmony.
  add_view(views, two, spot, metre, gap, 0);
  add_view(views, any, from_anchor(line, line->classes), contour, 0, 0);
  add_view(views, tonal, bar_kind(bar), accent, 0, 0);
  add_view(views, any, from_anchor(line, place->sounding), 0, 0, 0);
  only_if(views, place->sounding);
  const unsigned chord = cq_chord_told(place);
  add_view(views, any, from_anchor(line, chord), accent >= CQ_ACCENT_BEAT, contour, 0);
  only_if(views, chord);
}

// Which of a few common metres, by the division and the count of its beats.
static int metre_family(cq_metre metre)
{
  if (cq_metre_is_compound(metre)) {
    return 0;
  }
  return metre.count >= 2 && metre.count <= 4 ? metre.count - 1 : 4;
}

// Tells of a note's place in the bar, the phrase and the piece.
static void describe_place(const cq_history* line, const cq_situation* place, cq_evidence* evidence)
{
  const int32_t bar_length = cq_metre_bar(place->metre);
  const int bar = (int)(cq_history_bar(line, place) & 0xFFFFU);
  const int family = metre_family(place->metre);
  const int parts = family == 0 || family == 2 ? 6 : 8;
  const cq_ticks since_rest = CQ_MIN(place->onset - line->rested, 8 * (cq_ticks)bar_length);
  cq_evidence_clue(evidence, (int)cq_metre_accent(place->metre, place->in_bar), 6);
  cq_evidence_clue(evidence, family * 8 + place->in_bar * parts / bar_length, 40);
  cq_evidence_clue(evidence, bar_kind(bar), 21);
  cq_evidence_clue(evidence,
                   bar % 4 * 3 + 1 + (cq_spot(place) > line->first_spot) -
                       (cq_spot(place) < line->first_spot),
                   12);
  cq_evidence_clue(evidence, (int)(since_rest * 2 / bar_length), 10);
  cq_evidence_clue(evidence, line->since_rest, 14);
  cq_evidence_clue(evidence,
                   line->notes < 4 ? (int)line->notes : 2 + (int)cq_log2((float)line->notes), 10);
  cq_evidence_clue(evidence, degree(line, place), DEGREES);
  cq_evidence_clue(evidence, line->move[0], CQ_SYMBOLS);
  cq_evidence_clue(evidence, line->gap[0], CQ_GAPS);
}

static int step_from_last(const cq_history* line, int pitch)
{
  return cq_move_steps[cq_history_move(line, pitch)];
}

void cq_viewpoints_describe(const cq_history* line, const cq_situation* place,
                            cq_evidence* evidence)
{
  describe_place(line, place, evidence);
  const int last = cq_history_anchor(line);
  const int gap = cq_history_gap(line, place);
  cq_evidence_clue(evidence, gap, CQ_GAPS);
  cq_evidence_clue(
      evidence,
      2 * (1 + (gap > line->gap[0]) - (gap < line->gap[0])) + cq_history_rests(line, place), 6);
  cq_evidence_clue(evidence, cq_history_move(line, line->pitch[2]), CQ_SYMBOLS);
  cq_evidence_clue(evidence, cq_move_steps[line->move[1]], 20);
  cq_evidence_clue(evidence, cq_move_steps[line->move[2]], 20);
  cq_evidence_clue(evidence, line->highest - last, 16);
  cq_evidence_clue(evidence, last - line->lowest, 16);
  cq_evidence_clue(evidence, cq_history_move(line, line->first), CQ_SYMBOLS);
  cq_evidence_clue(evidence, step_from_last(line, line->on_downbeat), 20);
  cq_evidence_clue(evidence, step_from_last(line, line->on_beat), 20);
  cq_evidence_clue(evidence, step_from_last(line, line->before_rest), 20);
  cq_evidence_clue(evidence, line->rests, 8);
  cq_evidence_clue(evidence, (int)(place->tonality.sureness * 6), 6);
  // A note outside the last chord wants to resolve, and the first over a new one to belong to it.
  const bool told = cq_chord_told(place);
  const bool changed = place->chord.root != line->last.chord.root;
  const bool on_beat = cq_metre_accent(place->metre, place->in_bar) >= CQ_ACCENT_BEAT;
  const bool stray = !cq_has_class(cq_chord_told(&line->last), last);
  cq_evidence_clue(evidence, told ? 1 + changed + 2 * on_beat + 4 * stray : 0, 9);
  cq_evidence_clue(evidence, told ? 1 + cq_pitch_class(last - place->chord.root) : 0, 13);
  for (int n = 0; n < 12; n++) {
    const float heard = line->heard[(last + n) % 12];
    cq_evidence_amount(evidence, 1.5F * heard / (heard + .1F));
  }
}
