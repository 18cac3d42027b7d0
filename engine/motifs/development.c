#include "motifs/quotation.h"

#include "motifs/grammar.h"

static const double SHORTEST_SECONDS = 0.085; // Between the notes of a diminution

enum {
  MAIN_MOTIFS = 3,
  MOST_STATEMENTS = 3, // In a sequence: a fourth would grow tiresome
  MOST_SEGMENTED = 128,
  LEAST_CHANGES = 2, // In a variation
  DERIVATIONS = 4,   // That are tried for one
};

static const cq_note* last_note(const cq_quoting* quoting)
{
  return &quoting->line[quoting->count - 1].note;
}

static cq_theme last_phrase(const cq_quoting* quoting)
{
  const cq_heard* first = &quoting->line[quoting->turn];
  cq_theme theme = {.count = (int)CQ_MIN(quoting->count - quoting->turn, CQ_LONGEST_THEME),
                    .in_bar = first->note.in_bar,
                    .key = quoting->line[quoting->count - 1].key};
  for (int i = 0; i < theme.count; ++i) {
    const cq_note* note = &first[i].note;
    const cq_ticks gap =
        note == last_note(quoting) ? note->length : first[i + 1].note.onset - note->onset;
    theme.tones[i] = (cq_theme_tone){(int32_t)gap, note->pitch};
  }
  return theme;
}

static cq_theme choose_motif(const cq_quoting* quoting, cq_random* random)
{
  const cq_catalogue* catalogue = quoting->catalogue;
  float weights[MAIN_MOTIFS] = {0};
  for (int i = 0; i < CQ_MIN(catalogue->count, MAIN_MOTIFS); ++i) {
    const cq_theme* theme = &catalogue->themes[i];
    weights[i] = theme->heard > 1 ? theme->salience * theme->salience : 0;
  }
  const size_t chosen = cq_random_choose(random, weights, MAIN_MOTIFS);
  return chosen < MAIN_MOTIFS ? catalogue->themes[chosen] : last_phrase(quoting);
}

// Keeps the tones that begin within `room`, or the first few, and makes the last one so long that
// they span whole beats. Returns that span.
static cq_ticks cut_to(cq_theme* motif, cq_ticks room, cq_ticks beat)
{
  cq_ticks onset = 0;
  int last = 0;
  while (last + 1 < motif->count &&
         (onset + motif->tones[last].gap < room || last + 1 < CQ_SHORTEST_THEME)) {
    onset += motif->tones[last++].gap;
  }
  // A key that comes up a little after the beat does not add another.
  const cq_ticks held = onset + motif->tones[last].gap - beat / 4;
  const cq_ticks span = cq_ceil_to(CQ_MAX(CQ_MIN(held, room), onset + 1), beat);
  motif->count = last + 1;
  motif->tones[last].gap = (int32_t)(span - onset);
  return span;
}

static int mean_step(const cq_quoting* quoting)
{
  int sum = 0;
  for (size_t i = quoting->turn; i < quoting->count; ++i) {
    sum += quoting->line[i].note.pitch;
  }
  return cq_key_step(quoting->key, sum / (int)(quoting->count - quoting->turn));
}

// The step to begin on: the motif's own degree, or a third or a fifth from it, whichever puts the
// tones nearest to where the player was.
static int first_step(const cq_quoting* quoting, const int* steps, int count, int degree)
{
  int sum = 0;
  for (int i = 0; i < count; ++i) {
    sum += steps[i];
  }
  const int wanted = mean_step(quoting) - sum / count;
  static const int nearest[7] = {0, -1, 0, -1, 0, -1, 1}; // By the steps above the degree
  return wanted + nearest[cq_floor_mod(wanted - degree, 7)];
}

static bool can_diminish(const cq_theme* motif, const cq_note* like)
{
  bool playable = true;
  for (int i = 0; i < motif->count; ++i) {
    const int32_t half = motif->tones[i].gap / 2;
    playable = playable && half * cq_seconds_per_tick(like->tempo) >= SHORTEST_SECONDS;
  }
  return playable && !cq_metre_is_compound(like->metre); // There it would cross every beat
}

static void transform(const cq_quoting* quoting, cq_device device, cq_random* random,
                      cq_quotation* quotation)
{
  const cq_note* like = last_note(quoting);
  const cq_ticks beat = cq_metre_beat(like->metre);
  const int halves = device == CQ_AUGMENTATION ? 4 : device == CQ_DIMINUTION ? 1 : 2;
  const bool halved = device == CQ_AUGMENTATION || device == CQ_SEQUENCE;
  cq_theme motif = choose_motif(quoting, random);
  const cq_ticks room = cq_floor_to(quoting->room / (halved ? 2 : 1), beat);
  const cq_ticks span =
      cut_to(&motif, room, device == CQ_DIMINUTION ? 2 * beat : beat) * halves / 2;
  if (motif.count < CQ_SHORTEST_THEME - 1 ||
      (device == CQ_DIMINUTION && !can_diminish(&motif, like))) {
    return;
  }
  const bool repeats = device == CQ_SEQUENCE || device == CQ_DIMINUTION;
  const int statements =
      repeats ? (int)CQ_CLAMP(quoting->room / span, 1 + halved, MOST_STATEMENTS) : 1;
  const int rise = cq_random_below(random, 3) ? -1 : 1; // Most sequences fall
  int steps[CQ_LONGEST_QUOTATION];
  int32_t gaps[CQ_LONGEST_QUOTATION];
  const int count = statements * motif.count;
  for (int i = 0; i < count; ++i) {
    const int tone = device == CQ_RETROGRADE ? motif.count - 1 - i : i % motif.count;
    steps[i] = (device == CQ_INVERSION ? -1 : 1) * cq_theme_steps(&motif, 0, tone) +
               rise * (i / motif.count);
    gaps[i] = CQ_MAX(motif.tones[tone].gap * halves / 2, 1);
  }
  const int first = first_step(quoting, steps, count, cq_key_step(motif.key, motif.tones->pitch));
  for (int i = 0; i < count; ++i) {
    cq_quotation_add(quotation, cq_pitch_in_key(quotation->key, first + steps[i]), gaps[i]);
  }
  // An upbeat stays one: its distance from the next bar line is what the device changes.
  const int32_t bar = cq_metre_bar(like->metre);
  const int32_t place = motif.in_bar % bar;
  const int32_t from_line = device == CQ_RETROGRADE
                                ? -place - (int32_t)span
                                : (2 * place >= bar ? place - bar : place) * halves / 2;
  quotation->in_bar = (int32_t)cq_floor_mod(from_line, bar);
}

// Quotes the derived notes of the last phrase. Returns how many differ from the player's.
static int quote_derived(const cq_quoting* quoting, const cq_score* derived,
                         cq_quotation* quotation)
{
  const cq_heard* own = &quoting->line[quoting->turn];
  const cq_heard* end = quoting->line + quoting->count;
  const cq_ticks start = own->note.onset;
  const int32_t bar = cq_metre_bar(own->note.metre);
  int changes = 0;
  quotation->count = 0;
  for (const cq_written* note = derived->notes; note < derived->notes + derived->count; ++note) {
    if (note->onset < start || note->onset >= start + quoting->room) {
      continue;
    }
    while (own + 1 < end && own[1].note.onset <= note->onset) {
      ++own;
    }
    // A production from another register is brought to this one
    const int octaves = (own->note.pitch - note->pitch) / 12;
    const int pitch = cq_key_fit(quotation->key, note->pitch + 12 * octaves, 1);
    const bool last = note + 1 == derived->notes + derived->count;
    changes += own->note.onset != note->onset || (own->note.pitch - note->pitch) % 12;
    quotation->in_bar = quotation->count
                            ? quotation->in_bar
                            : (own->note.in_bar + (int32_t)(note->onset - own->note.onset)) % bar;
    cq_quotation_add(quotation, pitch,
                     last ? note->length : (int32_t)(note[1].onset - note->onset));
  }
  return changes;
}

static cq_status exchange(const cq_quoting* quoting, cq_random* random, cq_quotation* quotation)
{
  const size_t count = CQ_MIN(quoting->count, MOST_SEGMENTED);
  cq_heard line[MOST_SEGMENTED];
  cq_written played[MOST_SEGMENTED];
  cq_written notes[2 * MOST_SEGMENTED];
  const cq_heard* heard = quoting->line + quoting->count - count;
  for (size_t i = 0; i < count; ++i) {
    // The line is made legato, so that touch makes no rests and only the end of a phrase does.
    const cq_note* note = &heard[i].note;
    const cq_ticks gap = i + 1 < count ? heard[i + 1].note.onset - note->onset : INT64_MAX;
    const cq_ticks written = cq_ceil_to(note->length * 7 / 8 + 1, CQ_QUARTER / 2);
    line[i] = heard[i];
    line[i].voice = 0;
    line[i].note.length = (int32_t)(gap - note->length < CQ_THEME_BREAK ? gap : written);
  }
  const cq_score score = cq_score_of_heard(line, count, played);
  const cq_motif_search search = {.measures = {"seqDC_DIALGrp", "seqDC_DIIALGrp"}};
  cq_music_graph* grammar = cq_music_graph_new(&score, true, CQ_USUAL_GAMMA);
  const cq_status status = grammar ? cq_segment(grammar, &search) : CQ_NO_MEMORY;
  int changes = 0;
  for (int i = 0; i < DERIVATIONS && status == CQ_OK && changes < LEAST_CHANGES; ++i) {
    const cq_score derived =
        cq_score_of_written(notes, cq_grammar_expand(grammar, random, notes, CQ_COUNT(notes)));
    changes = quote_derived(quoting, &derived, quotation);
  }
  quotation->count = changes < LEAST_CHANGES ? 0 : quotation->count;
  cq_music_graph_free(grammar);
  return status;
}

cq_status cq_develop(const cq_quoting* quoting, cq_device device, cq_random* random,
                     cq_quotation* quotation)
{
  quotation->count = 0;
  quotation->key = cq_key_to_quote_in(quoting, quoting->key);
  if (device == CQ_EXCHANGE) {
    return exchange(quoting, random, quotation);
  }
  transform(quoting, device, random, quotation);
  return CQ_OK;
}
