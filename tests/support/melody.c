#include "tests/support/melody.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint8_t read_pitch(const char** text)
{
  static const char letters[] = "C D EF G A B";
  int pitch = (int)(strchr(letters, *(*text)++) - letters);
  for (; **text == '#' || **text == 'b'; ++*text) {
    pitch += **text == '#' ? 1 : -1;
  }
  return (uint8_t)(pitch + 12 * (*(*text)++ - '0' + 1));
}

static int32_t read_length(const char** text)
{
  double length = CQ_QUARTER;
  while (**text == '*' || **text == '/') {
    char* end = NULL;
    const double number = strtod(*text + 1, &end);
    length = **text == '*' ? length * number : length / number;
    *text = end;
  }
  return (int32_t)lround(length);
}

size_t melody_read(const char* text, cq_metre metre, cq_note* notes, size_t most)
{
  size_t count = 0;
  cq_ticks onset = 0;
  for (text += strspn(text, " |"); *text; text += strspn(text, " |")) {
    const size_t first = count;
    for (text += *text == 'r'; *text >= 'A' && *text <= 'G'; text += *text == '+') {
      if (count == most) {
        abort();
      }
      notes[count++] = (cq_note){.onset = onset,
                                 .in_bar = (int32_t)(onset % cq_metre_bar(metre)),
                                 .tempo = CQ_DEFAULT_TEMPO,
                                 .metre = metre,
                                 .pitch = read_pitch(&text),
                                 .velocity = 80};
    }
    const int32_t length = read_length(&text);
    for (size_t i = first; i < count; ++i) {
      notes[i].length = length;
    }
    onset += length;
  }
  return count;
}
