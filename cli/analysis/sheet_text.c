#include "analysis/sheet_text.h"

#include <stdio.h>

const char* cq_section_text(cq_section_mark section, char text[CQ_SHEET_TEXT_SIZE])
{
  enum {
    ALPHABET = 26,
    MOST_LETTERS = 8
  };
  char letters[MOST_LETTERS] = {0};
  char* first = letters + MOST_LETTERS - 1;
  for (uint32_t left = section.letter + 1; left > 0; left = (left - 1) / ALPHABET) {
    *--first = (char)('A' + (left - 1) % ALPHABET);
  }
  snprintf(text, CQ_SHEET_TEXT_SIZE, section.shift ? "%s%+d" : "%s", first, section.shift);
  return text;
}

const char* cq_sheet_chord_text(const cq_sheet_chord* chord, char text[CQ_SHEET_TEXT_SIZE])
{
  char symbol[CQ_CHORD_SYMBOL_SIZE];
  snprintf(text, CQ_SHEET_TEXT_SIZE, chord->chord.implied ? "(%s)" : "%s",
           cq_chord_symbol(chord->chord, chord->key, symbol));
  return text;
}
