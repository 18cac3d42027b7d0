#include "motifs/catalogue.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_STARTS = 128, // Bounds the search to this many passes over the notes
};

static const float STALE_MOVE = 0.3F;  // The worth of a move that repeats one of the last two
static const float NAMING_COST = 1.5F; // Taken off the worth of each occurrence's moves
static const float AFTER_SILENCE = 1.3F;
static const float HEARD_ONCE = 0.5F;

typedef struct {
  int32_t gap;    // To the next tone of the stretch; 0 at its end
  int8_t move;    // In semitones, likewise
  bool opens;     // A stretch between silences
  bool claimed;   // By a theme
  uint32_t sieve; // A hash of the first moves, so that most places need no closer look
  const cq_heard* heard;
} tone;

// The voices' stretches, one after another.
typedef struct {
  int count;
  tone tones[CQ_MOST_MINED_NOTES];
} melody;

typedef struct {
  int start;
  int count;
  int heard;
  float salience;
} span;

bool cq_intervals_agree(int semitones, int other)
{
  // Bit n: n semitones and n + 1 can span the same steps, as both seconds do, or a tritone and
  // either of its neighbours.
  static const unsigned pairs = 0x56AU;
  const unsigned narrower = (unsigned)CQ_MIN(abs(semitones), abs(other));
  const unsigned apart = (unsigned)abs(semitones - other);
  return apart <= (pairs >> (narrower % 12) & 1U);
}

static bool is_melodic(const cq_heard* heard)
{
  return !heard->own && !heard->under_chord && !cq_note_is_drum(&heard->note);
}

static void gather(melody* line, const cq_heard* notes, size_t count)
{
  uint32_t voices = 0; // A bit for each that has notes
  for (size_t i = 0; i < count; ++i) {
    voices |= 1U << notes[i].voice;
  }
  line->count = 0;
  for (unsigned voice = 0; voice < CQ_MOST_VOICES; ++voice) {
    tone* last = NULL;
    for (const cq_heard* heard = notes; voices >> voice & 1U && heard < notes + count; ++heard) {
      if (heard->voice != voice || !is_melodic(heard)) {
        continue;
      }
      const cq_note* before = last ? &last->heard->note : NULL;
      const bool joined = before && !heard->voice_start && heard->note.onset > before->onset &&
                          heard->note.onset - cq_note_end(before) < CQ_THEME_BREAK;
      if (joined) {
        last->gap = (int32_t)(heard->note.onset - before->onset);
        last->move = (int8_t)(heard->note.pitch - before->pitch);
      }
      last = &line->tones[line->count++];
      *last = (tone){.opens = !joined, .heard = heard};
    }
  }
}

static void set_sieves(melody* line)
{
  static const uint32_t widths[] = {0, 1, 1, 2, 2, 3, 3, 3, 4}; // Alike for intervals that agree
  for (tone* first = line->tones; first < line->tones + line->count; ++first) {
    for (int i = 0; i + 1 < CQ_SHORTEST_THEME && (!i || first[i - 1].gap); ++i) {
      const size_t width = (size_t)abs(first[i].move);
      first->sieve = first->sieve * 1021 + (uint32_t)first[i].gap * 5 +
                     widths[CQ_MIN(width, CQ_COUNT(widths) - 1)];
    }
  }
}

// How many tones agree from two places on, without overlapping. `sign` is -1 for an inversion.
static int agreeing(const melody* line, int one, int other, int sign)
{
  const int most = CQ_MIN(abs(one - other), CQ_LONGEST_THEME);
  const tone* a = &line->tones[one];
  const tone* b = &line->tones[other];
  int count = 1;
  for (; count < most && a->gap && a->gap == b->gap && cq_intervals_agree(a->move, sign * b->move);
       ++a, ++b) {
    ++count;
  }
  return count;
}

static float move_worth(const tone* first, int move)
{
  for (int i = CQ_MAX(move - 2, 0); i < move; ++i) {
    if (first[i].gap == first[move].gap && first[i].move == first[move].move) {
      return STALE_MOVE;
    }
  }
  return 1;
}

// The length at which the tones from `start` explain the most.
static span best_span(const melody* line, int start)
{
  int others[CQ_LONGEST_THEME + 1] = {0};
  int free_from[CQ_LONGEST_THEME + 1] = {0};
  const tone* first = &line->tones[start];
  int longest = 0;
  for (int other = 0; other < line->count; ++other) {
    if (line->tones[other].sieve != first->sieve || other < free_from[CQ_SHORTEST_THEME]) {
      continue;
    }
    const int upright = agreeing(line, start, other, 1);
    const int inverted = agreeing(line, start, other, -1);
    const int agreed = CQ_MAX(upright, inverted);
    longest = CQ_MAX(longest, agreed);
    for (int count = CQ_SHORTEST_THEME; count <= agreed; ++count) {
      if (other >= free_from[count]) {
        ++others[count];
        free_from[count] = other + count;
      }
    }
  }
  span best = {.start = start};
  float worth = -NAMING_COST;
  for (int count = 2; count <= longest; ++count) {
    worth += move_worth(first, count - 2);
    const float salience = worth * (float)others[count] * (first->opens ? AFTER_SILENCE : 1);
    if (salience > best.salience) {
      best = (span){start, count, others[count] + 1, salience};
    }
  }
  return best;
}

static int compare_spans(const void* one, const void* other)
{
  const span* a = one;
  const span* b = other;
  return CQ_ORDER(CQ_SIGN(b->salience, a->salience), a->start - b->start);
}

static cq_theme theme_of(const melody* line, span found)
{
  const tone* first = &line->tones[found.start];
  cq_theme theme = {.count = found.count,
                    .heard = found.heard,
                    .salience = found.salience,
                    .in_bar = first->heard->note.in_bar,
                    .key = first[found.count - 1].heard->key};
  for (int i = 0; i < found.count; ++i) {
    const cq_note* note = &first[i].heard->note;
    theme.tones[i] = (cq_theme_tone){first[i].gap ? first[i].gap : note->length, note->pitch};
  }
  return theme;
}

static bool is_free(const melody* line, int start, int count)
{
  int claimed = 0;
  for (int i = start; i < start + count; ++i) {
    claimed += line->tones[i].claimed;
  }
  return claimed <= 1 && !line->tones[start + 1].claimed;
}

// Marks the theme's occurrences that are still free.
static void claim(melody* line, span found, uint8_t motif, const cq_heard* notes,
                  cq_motif_mark* marks)
{
  for (int at = 0; at < line->count; ++at) {
    if (line->tones[at].sieve != line->tones[found.start].sieve) {
      continue;
    }
    const bool upright = at == found.start || agreeing(line, found.start, at, 1) >= found.count;
    if ((upright || agreeing(line, found.start, at, -1) >= found.count) &&
        is_free(line, at, found.count)) {
      for (int i = 0; i < found.count; ++i) {
        line->tones[at + i].claimed = true;
        if (marks) {
          marks[line->tones[at + i].heard - notes] = (cq_motif_mark){motif, i == 0, !upright};
        }
      }
      at += found.count - 1;
    }
  }
}

static bool is_same_theme(const cq_theme* a, const cq_theme* b, int sign)
{
  bool same = a->count == b->count;
  for (int i = 0; same && i + 1 < a->count; ++i) {
    same = a->tones[i].gap == b->tones[i].gap &&
           cq_intervals_agree(a->tones[i + 1].pitch - a->tones[i].pitch,
                              sign * (b->tones[i + 1].pitch - b->tones[i].pitch));
  }
  return same;
}

// Puts a theme in its place by salience, unless all that the catalogue has room for are better.
static void file_theme(cq_catalogue* catalogue, const cq_theme* theme)
{
  cq_theme* themes = catalogue->themes;
  cq_theme filed = *theme;
  int place = 0;
  while (place < catalogue->count && !is_same_theme(&themes[place], theme, 1) &&
         !is_same_theme(&themes[place], theme, -1)) {
    ++place;
  }
  if (place < catalogue->count) {
    filed = themes[place];
    filed.salience = CQ_MAX(filed.salience, theme->salience);
    filed.heard = CQ_MAX(filed.heard, theme->heard);
  } else if (catalogue->count < CQ_MOST_THEMES) {
    ++catalogue->count;
  } else if (themes[--place].salience >= theme->salience) {
    return;
  }
  for (; place && themes[place - 1].salience < filed.salience; --place) {
    themes[place] = themes[place - 1];
  }
  themes[place] = filed;
}

void cq_catalogue_merge(cq_catalogue* catalogue, const cq_catalogue* other, float weight)
{
  for (int i = 0; i < other->count; ++i) {
    cq_theme theme = other->themes[i];
    theme.salience *= weight;
    file_theme(catalogue, &theme);
  }
}

// Files each stretch between silences as a theme heard once. The later it is, the more it counts.
static void add_stretches(cq_catalogue* catalogue, const melody* line, const cq_heard* notes,
                          size_t count)
{
  for (int start = 0; start < line->count; ++start) {
    const tone* first = &line->tones[start];
    span once = {start, 1, 1, HEARD_ONCE * (float)(first->heard - notes + 1) / (float)count};
    while (first->opens && once.count < CQ_LONGEST_THEME && first[once.count - 1].gap) {
      ++once.count;
    }
    if (once.count >= CQ_SHORTEST_THEME) {
      const cq_theme theme = theme_of(line, once);
      file_theme(catalogue, &theme);
    }
  }
}

void cq_catalogue_mine(cq_catalogue* catalogue, const cq_heard* notes, size_t count,
                       cq_motif_mark* marks)
{
  const size_t skipped = count - CQ_MIN(count, CQ_MOST_MINED_NOTES);
  catalogue->count = 0;
  if (!count) {
    return;
  }
  if (marks) {
    memset(marks, 0, count * sizeof *marks);
  }
  melody line;
  gather(&line, notes + skipped, count - skipped);
  set_sieves(&line);
  span spans[MOST_STARTS];
  size_t tried = 0;
  size_t recurring = 0;
  for (int start = 0; start < line.count && tried < MOST_STARTS; ++start) {
    const tone* first = &line.tones[start];
    if (first->gap && (first->opens || first->heard->segment_start)) {
      spans[recurring] = best_span(&line, start);
      recurring += spans[recurring].salience > HEARD_ONCE;
      ++tried;
    }
  }
  qsort(spans, recurring, sizeof *spans, compare_spans);
  for (const span* found = spans; found < spans + recurring; ++found) {
    const int known = catalogue->count;
    if (is_free(&line, found->start, found->count)) {
      const cq_theme theme = theme_of(&line, *found);
      file_theme(catalogue, &theme);
    }
    if (catalogue->count > known) {
      claim(&line, *found, (uint8_t)catalogue->count, notes, marks);
    }
  }
  add_stretches(catalogue, &line, notes, count);
}

void cq_mark_motifs(const cq_heard* notes, size_t count, cq_motif_mark* marks)
{
  cq_catalogue catalogue;
  cq_catalogue_mine(&catalogue, notes, count, marks);
}
