// Chord symbols as lead sheets have them, written and read.

#include "consequent/base.h"
#include "consequent/tonality.h"

#include <stdio.h>
#include <string.h>

// Notes above the root, as bits.
enum {
  FLAT_NINTH = 1U << 1U,
  NINTH = 1U << 2U,
  SHARP_NINTH = 1U << 3U,
  ELEVENTH = 1U << 5U,
  SHARP_ELEVENTH = 1U << 6U,
  FLAT_THIRTEENTH = 1U << 8U,
  THIRTEENTH = 1U << 9U,
  MAJOR_SEVENTH = 1U << 11U,
  SEVENTH = 1U << 10U,
};

typedef struct {
  const char* text;
  cq_quality quality;
  unsigned colours;
} suffix;

// What may follow the root. Of two that mean the same, the first is the one written.
static const suffix suffixes[] = {
    {"", CQ_CHORD_MAJ, 0},
    {"maj", CQ_CHORD_MAJ, 0},
    {"add9", CQ_CHORD_MAJ, NINTH},
    {"m", CQ_CHORD_MIN, 0},
    {"madd9", CQ_CHORD_MIN, NINTH},
    {"dim", CQ_CHORD_DIM, 0},
    {"mb5", CQ_CHORD_DIM, 0},
    {"aug", CQ_CHORD_AUG, 0},
    {"#5", CQ_CHORD_AUG, 0},
    {"sus2", CQ_CHORD_SUS2, 0},
    {"2", CQ_CHORD_SUS2, 0},
    {"sus4", CQ_CHORD_SUS4, 0},
    {"4", CQ_CHORD_SUS4, 0},
    {"7sus4", CQ_CHORD_SUS4, SEVENTH},
    {"9sus4", CQ_CHORD_SUS4, SEVENTH | NINTH},
    {"11", CQ_CHORD_SUS4, SEVENTH | NINTH},
    {"13sus4", CQ_CHORD_SUS4, SEVENTH | NINTH | THIRTEENTH},
    {"7sus2", CQ_CHORD_SUS2, SEVENTH},
    {"5", CQ_CHORD_5, 0},
    {"6", CQ_CHORD_6, 0},
    {"maj6", CQ_CHORD_6, 0},
    {"6/9", CQ_CHORD_6, NINTH},
    {"m6", CQ_CHORD_MIN6, 0},
    {"m6/9", CQ_CHORD_MIN6, NINTH},
    {"7", CQ_CHORD_7, 0},
    {"9", CQ_CHORD_7, NINTH},
    {"13", CQ_CHORD_7, THIRTEENTH},
    {"maj7", CQ_CHORD_MAJ7, 0},
    {"maj9", CQ_CHORD_MAJ7, NINTH},
    {"maj13", CQ_CHORD_MAJ7, NINTH | THIRTEENTH},
    {"m7", CQ_CHORD_MIN7, 0},
    {"m9", CQ_CHORD_MIN7, NINTH},
    {"m11", CQ_CHORD_MIN7, ELEVENTH},
    {"m13", CQ_CHORD_MIN7, NINTH | THIRTEENTH},
    {"m7b5", CQ_CHORD_HDIM7, 0},
    {"m9b5", CQ_CHORD_HDIM7, NINTH},
    {"dim7", CQ_CHORD_DIM7, 0},
    {"m(maj7)", CQ_CHORD_MINMAJ7, 0},
    {"mmaj7", CQ_CHORD_MINMAJ7, 0},
    {"mmaj9", CQ_CHORD_MINMAJ7, NINTH},
    {"7#5", CQ_CHORD_AUG7, 0},
    {"aug7", CQ_CHORD_AUG7, 0},
    {"7aug", CQ_CHORD_AUG7, 0},
    {"9#5", CQ_CHORD_AUG7, NINTH},
    {"7alt", CQ_CHORD_AUG7, SHARP_NINTH},
    // A triad may have been heard with its seventh as a colour.
    {"maj7", CQ_CHORD_MAJ, MAJOR_SEVENTH},
    {"maj9", CQ_CHORD_MAJ, MAJOR_SEVENTH | NINTH},
    {"m7", CQ_CHORD_MIN, SEVENTH},
    {"m9", CQ_CHORD_MIN, SEVENTH | NINTH},
};

typedef struct {
  const char* typed;
  const char* plain;
} respelling;

// Signs that only part the pieces of a symbol, and the typographer's forms of others.
static const respelling signs[] = {
    {" ", ""},  {"\t", ""}, {"\u00A0", ""}, {"\u202F", ""}, {"(", ""},  {")", ""},  {",", ""},
    {"♭", "b"}, {"♯", "#"}, {"Δ", "^"},     {"∆", "^"},     {"△", "^"}, {"°", "o"}, {"º", "o"},
    {"Ø", "ø"}, {"–", "-"}, {"−", "-"},     {"⁶", "6"},     {"⁷", "7"}, {"⁹", "9"}};

// The other ways to write what follows the root. The first that fits is taken.
static const respelling synonyms[] = {
    {"madd", "madd"}, {"major", "maj"}, {"maj", "maj"},    {"Maj", "maj"},   {"MAJ", "maj"},
    {"ma", "maj"},    {"Ma", "maj"},    {"MA", "maj"},     {"minor", "m"},   {"min", "m"},
    {"Min", "m"},     {"MIN", "m"},     {"mi", "m"},       {"Mi", "m"},      {"MI", "m"},
    {"M", "maj"},     {"^7", "maj7"},   {"^9", "maj9"},    {"^13", "maj13"}, {"^", "maj7"},
    {"7-5", "7b5"},   {"7-9", "7b9"},   {"7+5", "7#5"},    {"7+9", "7#9"},   {"+11", "#11"},
    {"-", "m"},       {"+", "aug"},     {"hdim7", "m7b5"}, {"ø7", "m7b5"},   {"ø", "m7b5"},
    {"dom", ""},      {"o", "dim"},     {"sus2", "sus2"},  {"sus4", "sus4"}, {"sus", "sus4"},
    {"69", "6/9"},    {"add2", "add9"}, {"add4", "add11"}};

// What may follow a suffix.
static const struct {
  const char* text;
  unsigned colour;
} alterations[] = {{"b9", FLAT_NINTH},       {"#9", SHARP_NINTH},    {"#11", SHARP_ELEVENTH},
                   {"b13", FLAT_THIRTEENTH}, {"b5", SHARP_ELEVENTH}, {"add9", NINTH},
                   {"add11", ELEVENTH},      {"add13", THIRTEENTH},  {"9", NINTH},
                   {"11", ELEVENTH},         {"13", THIRTEENTH}};

enum {
  WRITTEN_ALTERATIONS = 4 // The first so many
};

// The letters in order of fifths, and the place of C among them.
static const char letters[] = "FCGDAEB";
enum {
  PLACE_OF_C = 1
};

// The place of a pitch class on the line of fifths, counted from C, from `flattest` on.
static int fifths_from(int flattest, int class)
{
  return flattest + cq_pitch_class(7 * class - flattest);
}

// Lead sheets avoid Fb, Cb, E#, B# and double accidentals.
static void spell(int fifths, char name[3])
{
  const int plain = fifths < -6 ? fifths + 12 : fifths > 10 ? fifths - 12 : fifths;
  const int place = plain + PLACE_OF_C + 7;
  name[0] = letters[place % 7];
  name[1] = "b\0#"[place / 7];
  name[2] = '\0';
}

const char* cq_chord_symbol(cq_chord chord, cq_key key, char symbol[CQ_CHORD_SYMBOL_SIZE])
{
  if (chord.quality == CQ_NO_CHORD) {
    snprintf(symbol, CQ_CHORD_SYMBOL_SIZE, "N.C.");
    return symbol;
  }
  unsigned colours =
      cq_classes_above(chord.tones & ~cq_chord_classes(chord) & ~(1U << chord.bass), chord.root);
  // No symbol has a ninth or a thirteenth both plain and altered.
  if (chord.quality == CQ_CHORD_7) {
    colours &= ~(colours & (FLAT_NINTH | SHARP_NINTH) ? (unsigned)NINTH : 0U);
    colours &= ~(colours & THIRTEENTH ? (unsigned)FLAT_THIRTEENTH : 0U);
  }
  const suffix* best = NULL;
  for (const suffix* each = suffixes; each < suffixes + CQ_COUNT(suffixes); ++each) {
    if (each->quality == chord.quality && !(each->colours & ~colours) &&
        (!best || each->colours > best->colours)) {
      best = each;
    }
  }
  const char* altered = "";
  for (size_t i = WRITTEN_ALTERATIONS; chord.quality == CQ_CHORD_7 && i-- > 0;) {
    altered = colours & alterations[i].colour ? alterations[i].text : altered;
  }

  // Chromatic roots are flattened degrees, but a diminished chord leads up from a sharpened one.
  const int signature = fifths_from(-6, key.tonic + (key.minor ? 3 : 0));
  const bool leads_up = cq_has_class(cq_chord_classes(chord), chord.root + 6);
  const int root = fifths_from(signature + (leads_up ? -1 : key.minor ? -3 : -5), chord.root);
  char root_name[3];
  char bass_name[3];
  spell(root, root_name);
  spell(fifths_from(root - 5, chord.bass), bass_name);
  const bool inverted = chord.bass != chord.root;
  snprintf(symbol, CQ_CHORD_SYMBOL_SIZE, "%s%s%s%s%s", root_name, best ? best->text : "", altered,
           inverted ? "/" : "", inverted ? bass_name : "");
  return symbol;
}

// Moves on past `word` if the text starts with it.
static bool skip(const char** text, const char* end, const char* word)
{
  const size_t length = strlen(word);
  const bool found = (size_t)(end - *text) >= length && memcmp(*text, word, length) == 0;
  *text += found ? length : 0;
  return found;
}

enum {
  LONGEST_SYMBOL = 48
};

// Copies text with its respellings made. Returns the copy's end, or NULL if it is too long.
static const char* respell(const char* text, const char* end, const respelling* table, size_t count,
                           char copy[LONGEST_SYMBOL])
{
  size_t used = 0;
  while (text < end) {
    const respelling* found = table;
    while (found < table + count && !skip(&text, end, found->typed)) {
      ++found;
    }
    const bool as_it_is = found == table + count;
    const size_t length = as_it_is ? 1 : strlen(found->plain);
    if (used + length > LONGEST_SYMBOL) {
      return NULL;
    }
    memcpy(copy + used, as_it_is ? text++ : found->plain, length);
    used += length;
  }
  return copy + used;
}

// Returns a pitch class, or -1.
static int read_class(const char** text, const char* end)
{
  const int typed = *text < end ? **text : 0;
  const char* letter =
      memchr(letters, typed >= 'a' ? typed - 'a' + 'A' : typed, sizeof letters - 1);
  if (!letter) {
    return -1;
  }
  ++*text;
  const int natural = 7 * (int)(letter - letters - PLACE_OF_C);
  return cq_pitch_class(skip(text, end, "#") ? natural + 1 : natural - skip(text, end, "b"));
}

// Reads any alterations, and returns their notes above the root.
static unsigned read_alterations(const char** text, const char* end)
{
  unsigned colours = 0;
  for (const char* before = NULL; before != *text;) {
    before = *text;
    for (size_t i = 0; i < CQ_COUNT(alterations); ++i) {
      colours |= skip(text, end, alterations[i].text) ? alterations[i].colour : 0;
    }
  }
  return colours;
}

// The longest suffix that fits is taken, so that "m9" is no minor triad with a ninth.
static bool read_suffix(const char* text, const char* end, int root, cq_chord* chord)
{
  const char* longest = NULL;
  for (const suffix* each = suffixes; each < suffixes + CQ_COUNT(suffixes); ++each) {
    const char* rest = text;
    if (!skip(&rest, end, each->text) || (longest && rest <= longest)) {
      continue;
    }
    const char* reached = rest;
    const unsigned colours = each->colours | read_alterations(&rest, end);
    const int bass = skip(&rest, end, "/") ? read_class(&rest, end) : root;
    if (bass >= 0 && rest == end) {
      longest = reached;
      *chord = cq_chord_of(root, each->quality);
      chord->bass = (uint8_t)bass;
      chord->tones |= (uint16_t)(cq_classes_moved(colours, (unsigned)root) | 1U << (unsigned)bass);
    }
  }
  return longest != NULL;
}

// A bracket at the very start may be around several chords, and close after a later one.
static bool leaves_bracket_open(const char* text, size_t length)
{
  int open = 0;
  for (size_t i = 1; i < length; ++i) {
    open += (text[i] == '(') - (open && text[i] == ')');
  }
  return open;
}

bool cq_chord_parse(const char* text, size_t length, cq_chord* chord)
{
  static const char* const silences[] = {"N.C.", "N.C", "NC", "N/C", "n.c.", "nc"};
  char plain[LONGEST_SYMBOL];
  const char* end = respell(text, text + length, signs, CQ_COUNT(signs), plain);
  for (size_t i = 0; end && i < CQ_COUNT(silences); ++i) {
    const char* rest = plain;
    if (skip(&rest, end, silences[i]) && rest == end) {
      *chord = (cq_chord){0};
      return true;
    }
  }
  const char* rest = plain;
  const int root = end ? read_class(&rest, end) : -1;
  char ending[LONGEST_SYMBOL];
  end = root >= 0 ? respell(rest, end, synonyms, CQ_COUNT(synonyms), ending) : NULL;
  return end && !leaves_bracket_open(text, length) && read_suffix(ending, end, root, chord);
}
