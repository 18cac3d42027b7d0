// Chord symbols as lead sheets have them, written and read.

#include "consequent/base.h"
#include "consequent/music.h"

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
    {"M", CQ_CHORD_MAJ, 0},
    {"add9", CQ_CHORD_MAJ, NINTH},
    {"add2", CQ_CHORD_MAJ, NINTH},
    {"m", CQ_CHORD_MIN, 0},
    {"min", CQ_CHORD_MIN, 0},
    {"-", CQ_CHORD_MIN, 0},
    {"madd9", CQ_CHORD_MIN, NINTH},
    {"dim", CQ_CHORD_DIM, 0},
    {"o", CQ_CHORD_DIM, 0},
    {"°", CQ_CHORD_DIM, 0},
    {"aug", CQ_CHORD_AUG, 0},
    {"+", CQ_CHORD_AUG, 0},
    {"sus2", CQ_CHORD_SUS2, 0},
    {"2", CQ_CHORD_SUS2, 0},
    {"sus4", CQ_CHORD_SUS4, 0},
    {"sus", CQ_CHORD_SUS4, 0},
    {"7sus4", CQ_CHORD_SUS4, SEVENTH},
    {"7sus", CQ_CHORD_SUS4, SEVENTH},
    {"9sus4", CQ_CHORD_SUS4, SEVENTH | NINTH},
    {"9sus", CQ_CHORD_SUS4, SEVENTH | NINTH},
    {"11", CQ_CHORD_SUS4, SEVENTH | NINTH},
    {"5", CQ_CHORD_5, 0},
    {"6", CQ_CHORD_6, 0},
    {"69", CQ_CHORD_6, NINTH},
    {"6/9", CQ_CHORD_6, NINTH},
    {"m6", CQ_CHORD_MIN6, 0},
    {"min6", CQ_CHORD_MIN6, 0},
    {"-6", CQ_CHORD_MIN6, 0},
    {"m69", CQ_CHORD_MIN6, NINTH},
    {"m6/9", CQ_CHORD_MIN6, NINTH},
    {"7", CQ_CHORD_7, 0},
    {"9", CQ_CHORD_7, NINTH},
    {"13", CQ_CHORD_7, THIRTEENTH},
    {"maj7", CQ_CHORD_MAJ7, 0},
    {"M7", CQ_CHORD_MAJ7, 0},
    {"ma7", CQ_CHORD_MAJ7, 0},
    {"Maj7", CQ_CHORD_MAJ7, 0},
    {"Δ7", CQ_CHORD_MAJ7, 0},
    {"Δ", CQ_CHORD_MAJ7, 0},
    {"maj9", CQ_CHORD_MAJ7, NINTH},
    {"M9", CQ_CHORD_MAJ7, NINTH},
    {"maj13", CQ_CHORD_MAJ7, NINTH | THIRTEENTH},
    {"m7", CQ_CHORD_MIN7, 0},
    {"min7", CQ_CHORD_MIN7, 0},
    {"-7", CQ_CHORD_MIN7, 0},
    {"m9", CQ_CHORD_MIN7, NINTH},
    {"min9", CQ_CHORD_MIN7, NINTH},
    {"-9", CQ_CHORD_MIN7, NINTH},
    {"m11", CQ_CHORD_MIN7, ELEVENTH},
    {"min11", CQ_CHORD_MIN7, ELEVENTH},
    {"m13", CQ_CHORD_MIN7, NINTH | THIRTEENTH},
    {"m7b5", CQ_CHORD_HDIM7, 0},
    {"hdim7", CQ_CHORD_HDIM7, 0},
    {"min7b5", CQ_CHORD_HDIM7, 0},
    {"-7b5", CQ_CHORD_HDIM7, 0},
    {"m7(b5)", CQ_CHORD_HDIM7, 0},
    {"ø7", CQ_CHORD_HDIM7, 0},
    {"ø", CQ_CHORD_HDIM7, 0},
    {"dim7", CQ_CHORD_DIM7, 0},
    {"o7", CQ_CHORD_DIM7, 0},
    {"°7", CQ_CHORD_DIM7, 0},
    {"m(maj7)", CQ_CHORD_MINMAJ7, 0},
    {"minmaj7", CQ_CHORD_MINMAJ7, 0},
    {"mmaj7", CQ_CHORD_MINMAJ7, 0},
    {"mM7", CQ_CHORD_MINMAJ7, 0},
    {"7#5", CQ_CHORD_AUG7, 0},
    {"aug7", CQ_CHORD_AUG7, 0},
    {"+7", CQ_CHORD_AUG7, 0},
    {"7+", CQ_CHORD_AUG7, 0},
    {"7(#5)", CQ_CHORD_AUG7, 0},
    {"7alt", CQ_CHORD_AUG7, SHARP_NINTH},
};

// What may follow a suffix, in brackets or not.
static const struct {
  const char* text;
  unsigned colour;
} alterations[] = {{"b9", FLAT_NINTH},       {"#9", SHARP_NINTH},    {"#11", SHARP_ELEVENTH},
                   {"b13", FLAT_THIRTEENTH}, {"b5", SHARP_ELEVENTH}, {"add9", NINTH},
                   {"add11", ELEVENTH},      {"add13", THIRTEENTH}};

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
  const unsigned colours =
      cq_classes_moved(chord.tones & ~cq_chord_classes(chord) & ~(1U << chord.bass),
                       (unsigned)cq_pitch_class(-chord.root));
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
  const int signature = key.minor ? fifths_from(-6, key.tonic + 3) : fifths_from(-5, key.tonic);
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

// Returns a pitch class, or -1.
static int read_class(const char** text, const char* end)
{
  const char* letter = *text < end ? memchr(letters, **text, sizeof letters - 1) : NULL;
  if (!letter) {
    return -1;
  }
  ++*text;
  const int natural = 7 * (int)(letter - letters - PLACE_OF_C);
  if (skip(text, end, "#") || skip(text, end, "♯")) {
    return cq_pitch_class(natural + 1);
  }
  return cq_pitch_class(natural - (skip(text, end, "b") || skip(text, end, "♭")));
}

// Reads any alterations, and returns their notes above the root.
static unsigned read_alterations(const char** text, const char* end)
{
  unsigned colours = 0;
  for (const char* before = NULL; before != *text;) {
    before = *text;
    const char* rest = *text;
    (void)(skip(&rest, end, "(") || skip(&rest, end, ","));
    for (size_t i = 0; i < CQ_COUNT(alterations) && before == *text; ++i) {
      if (skip(&rest, end, alterations[i].text)) {
        colours |= alterations[i].colour;
        skip(&rest, end, ")");
        *text = rest;
      }
    }
  }
  return colours;
}

bool cq_chord_parse(const char* text, size_t length, cq_chord* chord)
{
  const char* end = text + length;
  if (skip(&text, end, "N.C.") || skip(&text, end, "NC")) {
    *chord = (cq_chord){0};
    return text == end;
  }
  const int root = read_class(&text, end);
  for (size_t i = 0; root >= 0 && i < CQ_COUNT(suffixes); ++i) {
    const char* rest = text;
    if (!skip(&rest, end, suffixes[i].text)) {
      continue;
    }
    const unsigned colours = suffixes[i].colours | read_alterations(&rest, end);
    const int bass = skip(&rest, end, "/") ? read_class(&rest, end) : root;
    if (bass >= 0 && rest == end) {
      *chord = cq_chord_of(root, suffixes[i].quality);
      chord->bass = (uint8_t)bass;
      chord->tones |= (uint16_t)(cq_classes_moved(colours, (unsigned)root) | 1U << (unsigned)bass);
      return true;
    }
  }
  return false;
}
