// The input is a metre and then typed chords. What is read must read the same once it is spelt.

#include "tests/fuzz/support/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void check_chord(cq_chord chord, cq_key key)
{
  REQUIRE(chord.root < 12 && chord.bass < 12 && chord.quality < CQ_QUALITIES);
  char symbol[CQ_CHORD_SYMBOL_SIZE];
  cq_chord again;
  cq_chord_symbol(chord, key, symbol);
  REQUIRE(cq_chord_parse(symbol, strlen(symbol), &again) && cq_chord_equals(again, chord));
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  cq_reader input = {.data = data, .left = size};
  const unsigned choices = fuzz_byte(&input);
  const cq_metre metre = {(uint8_t)(1 + choices % 16), (uint8_t)(1U << choices / 16 % 7)};
  const size_t length = input.left;
  char* text = calloc(length + 1, 1);
  REQUIRE(text);
  fuzz_take(&input, text, length);

  static cq_progression read;
  if (cq_progression_read(text, metre, &read)) {
    REQUIRE(read.count > 0 && read.count <= CQ_MOST_TYPED_CHORDS);
    for (const cq_typed_chord* typed = read.chords; typed < read.chords + read.count; ++typed) {
      REQUIRE(typed->bar < read.bars && typed->in_bar >= 0 && typed->in_bar < cq_metre_bar(metre));
      const bool new_bar = typed == read.chords || typed->bar > typed[-1].bar;
      REQUIRE(new_bar ? typed->in_bar == 0 : typed->in_bar > typed[-1].in_bar);
      check_chord(typed->chord, cq_key_numbered((int)(choices % 24)));
    }
  } else {
    REQUIRE(read.cause && read.fault >= text && read.fault + read.fault_length <= text + length);
  }
  free(text);
  return 0;
}
