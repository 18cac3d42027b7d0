#include "motifs/quotation.h"

// How many notes make an opening known. Each doubt about it asks for one more.
enum {
  SURE_OPENING = 3
};

typedef struct {
  const cq_theme* theme;
  const cq_heard* first; // Of the opening, in the line
  int count;
  int sign;   // -1 for an inversion
  int halves; // Its pace: 2 is the theme's own
} opening;

static int move_after(const cq_heard* heard)
{
  return heard[1].note.pitch - heard->note.pitch;
}

static int theme_move(const cq_theme* theme, int tone)
{
  return theme->tones[tone + 1].pitch - theme->tones[tone].pitch;
}

static bool matches(const opening* begun)
{
  bool same = true;
  for (int i = 0; same && i + 1 < begun->count; ++i) {
    const cq_heard* heard = &begun->first[i];
    same = 2 * (heard[1].note.onset - heard->note.onset) ==
               begun->halves * begun->theme->tones[i].gap &&
           cq_intervals_agree(move_after(heard), begun->sign * theme_move(begun->theme, i));
  }
  return same;
}

// Whether the opening is a scale or one repeated note, which too many things begin with.
static bool is_plain(const opening* begun)
{
  bool plain = true;
  for (int i = 1; plain && i + 1 < begun->count; ++i) {
    plain = begun->theme->tones[i].gap == begun->theme->tones->gap &&
            cq_intervals_agree(theme_move(begun->theme, i), theme_move(begun->theme, 0));
  }
  return plain;
}

// Each of these is a doubt: the theme was heard only once, the opening follows other playing
// without a rest, its pace is changed, and it is plain. In the middle of a phrase plainness counts
// twice.
static bool is_sure(const cq_quoting* quoting, const opening* begun)
{
  const cq_heard* first = begun->first;
  const bool after_rest = first == quoting->line || first[-1].note.onset + CQ_QUARTER <=
                                                        first->note.onset - first[-1].note.length;
  const bool mid_phrase = !after_rest && !first->phrase_start;
  const bool recurs = begun->theme->heard > 1;
  const int doubts =
      !recurs + !after_rest + (begun->halves != 2) + (is_plain(begun) ? 1 + mid_phrase : 0);
  return begun->count >= SURE_OPENING + doubts && (recurs || !mid_phrase);
}

// The longest opening; of those the plainest transformation, and then the most salient theme.
static opening find_opening(const cq_quoting* quoting)
{
  static const int variants[][2] = {{1, 2}, {-1, 2}, {1, 4}, {1, 1}, {-1, 4}, {-1, 1}};
  const cq_catalogue* catalogue = quoting->catalogue;
  const int most = (int)CQ_MIN(quoting->count - quoting->turn, CQ_LONGEST_THEME);
  for (int count = most; count >= SURE_OPENING; --count) {
    bool whole = false;
    for (size_t variant = 0; variant < CQ_COUNT(variants); ++variant) {
      for (const cq_theme* theme = catalogue->themes; theme < catalogue->themes + catalogue->count;
           ++theme) {
        const opening begun = {theme, quoting->line + quoting->count - count, count,
                               variants[variant][0], variants[variant][1]};
        if (theme->count > count && matches(&begun) && is_sure(quoting, &begun)) {
          return begun;
        }
        whole = whole || (theme->count == count && theme->heard > 1 && matches(&begun));
      }
    }
    if (whole) { // The player has finished a motif, whatever its last notes might begin
      break;
    }
  }
  return (opening){0};
}

static bool holds_opening(cq_key key, const opening* begun)
{
  bool held = true;
  for (int i = 0; i < begun->count; ++i) {
    held = held && cq_key_holds(key, begun->first[i].note.pitch);
  }
  return held;
}

static bool is_exact(const opening* begun)
{
  bool exact = begun->sign > 0;
  for (int i = 0; i + 1 < begun->count; ++i) {
    exact = exact && move_after(&begun->first[i]) == theme_move(begun->theme, i);
  }
  return exact;
}

// The key with the gaps of its scale filled, unless the player has kept to them and the opening
// does.
static cq_key widened(const cq_quoting* quoting, cq_key key, const opening* begun)
{
  return holds_opening(key, begun) ? cq_key_to_quote_in(quoting, key) : cq_key_without_gaps(key);
}

void cq_complete(const cq_quoting* quoting, cq_quotation* quotation)
{
  const opening begun = find_opening(quoting);
  const cq_theme* theme = begun.theme;
  quotation->count = 0;
  if (!theme) {
    return;
  }
  const int last = begun.count - 1;
  const cq_note* stop = &begun.first[last].note;
  const int shift = stop->pitch - theme->tones[last].pitch;
  // A few transposed notes can sway the key that is heard, so the key before them comes first.
  const cq_key before =
      widened(quoting, begun.first > quoting->line ? begun.first[-1].key : theme->key, &begun);
  const bool stays = holds_opening(before, &begun);
  const bool literal =
      is_exact(&begun) && (quoting->key_is_fixed ? !(shift % 12) : !stays || !(shift % 12));
  quotation->key = quoting->key_is_fixed ? quoting->key
                   : stays               ? before
                   : literal             ? cq_key_moved(theme->key, shift)
                                         : widened(quoting, quoting->key, &begun);
  quotation->in_bar = stop->in_bar + theme->tones[last].gap * begun.halves / 2;
  const int from = cq_key_step(quotation->key, stop->pitch);
  for (int i = begun.count; i < theme->count; ++i) {
    const int pitch = literal ? theme->tones[i].pitch + shift
                              : cq_pitch_in_key(quotation->key,
                                                from + begun.sign * cq_theme_steps(theme, last, i));
    cq_quotation_add(quotation, pitch, CQ_MAX(theme->tones[i].gap * begun.halves / 2, 1));
  }
}
