// Bars of chord symbols, as people type them.

#include "consequent/base.h"
#include "consequent/tonality.h"

#include <string.h>

enum {
  MOST_WORDS = 16 // In one bar
};

typedef struct {
  const char* text;
  size_t length;
} word;

// The length of the space or other sign that only parts two words here, or 0.
static size_t gap_at(const char* text)
{
  static const char* const gaps[] = {" ", "\t", "\r", ",", ";", ":", "\u00A0", "\u202F", "\uFEFF"};
  for (size_t i = 0; i < CQ_COUNT(gaps); ++i) {
    if (strncmp(text, gaps[i], strlen(gaps[i])) == 0) {
      return strlen(gaps[i]);
    }
  }
  return 0;
}

// It is empty at a bar line, a line's end or the text's.
static word next_word(const char* text)
{
  while (gap_at(text)) {
    text += gap_at(text);
  }
  size_t length = 0;
  while (!strchr("|\n", text[length]) && !gap_at(text + length)) {
    ++length;
  }
  return (word){text, length};
}

static word word_after(word last)
{
  return next_word(last.text + last.length);
}

static bool is_one_of(word typed, const char* signs)
{
  return typed.length == 1 && strchr(signs, *typed.text);
}

static bool is_symbol(word typed)
{
  cq_chord chord;
  return cq_chord_parse(typed.text, typed.length, &chord);
}

// Takes in the words that carry a symbol on, as in "G7 (b9)", "A m7" or "Bb / D".
static word whole_symbol(word first, bool slashes_are_beats)
{
  word whole = first;
  word last = first;
  for (int i = 0; i < MOST_WORDS && word_after(last).length > 0; ++i) {
    const word next = word_after(last);
    // After "G7", "b9" is a ninth, but after "g7" it is a chord.
    const bool same_case = *next.text != '(' && (*next.text >= 'a') == (*first.text >= 'a');
    const bool is_bass = last.text[last.length - 1] == '/';
    if (is_one_of(next, slashes_are_beats ? "-./" : "-.") ||
        (is_symbol(next) && same_case && !is_bass)) {
      break;
    }
    last = next;
    const word longer = {first.text, (size_t)(next.text - first.text) + next.length};
    whole = is_symbol(longer) ? longer : whole;
  }
  return whole;
}

// A slash that stands alone is a beat if the bar has a word for each beat.
static bool counts_beats(const char* bar, cq_metre metre)
{
  int words = 0;
  for (word each = next_word(bar); each.length > 0 && words <= MOST_WORDS;
       each = word_after(each)) {
    ++words;
  }
  return words == cq_metre_bar(metre) / cq_metre_chord_step(metre);
}

static bool fail(cq_progression* read, word at, const char* cause)
{
  read->fault = at.text;
  read->fault_length = at.length;
  read->cause = cause;
  return false;
}

static bool add_chord(cq_progression* read, word typed, cq_chord chord, int32_t in_bar)
{
  if (read->count == CQ_MOST_TYPED_CHORDS) {
    return fail(read, typed, "is one chord too many");
  }
  read->chords[read->count++] = (cq_typed_chord){chord, read->bars, in_bar};
  return true;
}

static bool repeat_bar(cq_progression* read, word sign)
{
  bool fits = true;
  for (size_t i = 0, count = read->count; fits && i < count; ++i) {
    const cq_typed_chord each = read->chords[i];
    fits = each.bar + 1 < read->bars || add_chord(read, sign, each.chord, each.in_bar);
  }
  return fits;
}

// The words share the bar by whole beats if they can, and the earlier ones get any that are over.
static bool add_bar(cq_progression* read, const word* words, int count, cq_metre metre)
{
  const int32_t step = cq_metre_chord_step(metre);
  const int32_t steps = cq_metre_bar(metre) / step;
  for (int i = 0; i < count; ++i) {
    const int32_t in_bar =
        count <= steps ? (i * steps + count - 1) / count * step : i * cq_metre_bar(metre) / count;
    cq_chord chord;
    bool added = true;
    if (cq_chord_parse(words[i].text, words[i].length, &chord)) {
      added = add_chord(read, words[i], chord, in_bar);
    } else if (!is_one_of(words[i], "%./")) {
      return fail(read, words[i], "is no chord symbol");
    } else if (read->count == 0) {
      return fail(read, words[i], "has no chord before it to repeat");
    } else if (count == 1 && *words[i].text == '%') {
      added = repeat_bar(read, words[i]);
    } else if (i == 0) {
      added = add_chord(read, words[i], read->chords[read->count - 1].chord, 0);
    }
    if (!added) {
      return false;
    }
  }
  read->bars += count > 0;
  return true;
}

bool cq_progression_read(const char* text, cq_metre metre, cq_progression* read)
{
  *read = (cq_progression){0};
  const bool barred = strchr(text, '|') != NULL;
  while (*text) {
    const bool slashes_are_beats = barred && counts_beats(text, metre);
    word words[MOST_WORDS];
    int count = 0;
    word next = next_word(text);
    for (; next.length > 0 && (barred || count == 0); next = word_after(next)) {
      if (count == MOST_WORDS) {
        return fail(read, next, "is one chord too many for its bar");
      }
      // Dashes only part the chords, as in "C - G - Am".
      if (!is_one_of(next, "-")) {
        words[count++] = next = whole_symbol(next, slashes_are_beats);
      }
    }
    if (!add_bar(read, words, count, metre)) {
      return false;
    }
    text = next.text + (next.length == 0 && *next.text);
  }
  return read->count > 0 || fail(read, (word){text, 0}, "holds no chord");
}
