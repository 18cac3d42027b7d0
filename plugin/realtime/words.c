#include "realtime/words.h"

#include "consequent/base.h"

#include <string.h>

static const int32_t largest_number = 1000000;

// A number that may be left out counts as 0. Both bounds are 0 for a command that takes none.
static const struct {
  const char* name;
  cq_command_id id;
  int32_t least;
  int32_t most;
} commands[] = {
    {"next", CQ_COMMAND_NEXT, 0, 0},
    {"previous", CQ_COMMAND_PREVIOUS, 0, 0},
    {"choose", CQ_COMMAND_CHOOSE, 1, INT32_MAX},
    {"new-pitches", CQ_COMMAND_NEW_PITCHES, 0, 0},
    {"new-rhythm", CQ_COMMAND_NEW_RHYTHM, 0, 0},
    {"again", CQ_COMMAND_AGAIN, CQ_PRESENT_ANSWER, CQ_MOST_ANSWERS},
    {"keep", CQ_COMMAND_KEEP, CQ_PRESENT_ANSWER, CQ_MOST_ANSWERS},
    {"reject", CQ_COMMAND_REJECT, CQ_PRESENT_ANSWER, CQ_MOST_ANSWERS},
    {"make-style", CQ_COMMAND_MAKE_STYLE, 0, 0},
    {"trigger", CQ_COMMAND_TRIGGER, 0, INT32_MAX},
    {"interrupt", CQ_COMMAND_INTERRUPT, 0, 0},
    {"play-sketch", CQ_COMMAND_PLAY_SKETCH, 0, 0},
    {"capture-a", CQ_COMMAND_CAPTURE_A, 0, 0},
    {"capture-b", CQ_COMMAND_CAPTURE_B, 0, 0},
    {"fill", CQ_COMMAND_FILL, 0, 0},
    {"vary", CQ_COMMAND_VARY, 0, 0},
    {"sound", CQ_COMMAND_SOUND, 0, CQ_PITCHES - 1},
    {"undo-take", CQ_COMMAND_DELETE_TAKE, 0, 0},
    {"delete-take", CQ_COMMAND_DELETE_TAKE, 1, INT32_MAX},
    {"forget", CQ_COMMAND_FORGET, 0, 0},
    {"undo", CQ_COMMAND_UNDO, 0, 0},
    {"forget-set-aside", CQ_COMMAND_FORGET_SET_ASIDE, 0, 0},
};

static bool is_text(const char* text, size_t size)
{
  return size && size <= CQ_LONGEST_TEXT && !text[size - 1];
}

static const char* skip_spaces(const char* text)
{
  while (*text == ' ') {
    ++text;
  }
  return text;
}

// Reads a whole number and the spaces after it. Returns what follows, or NULL.
static const char* read_number(const char* text, int32_t* value)
{
  const int32_t sign = *text == '-' ? -1 : 1;
  const char* first = text + (sign < 0);
  int32_t size = 0;
  for (text = first; *text >= '0' && *text <= '9' && size <= largest_number; ++text) {
    size = 10 * size + (*text - '0');
  }
  *value = sign * size;
  return text > first && (!*text || *text == ' ') ? skip_spaces(text) : NULL;
}

// What follows a word and its spaces, if the text starts with that word, or else NULL.
static const char* read_word(const char* text, const char* word)
{
  for (; *word && *text == *word; ++word) {
    ++text;
  }
  return !*word && (!*text || *text == ' ') ? skip_spaces(text) : NULL;
}

bool cq_command_read(const char* text, size_t size, cq_command_id* id, int32_t* value)
{
  for (size_t i = 0; i < CQ_COUNT(commands) && is_text(text, size); ++i) {
    const char* rest = read_word(skip_spaces(text), commands[i].name);
    if (rest) {
      *id = commands[i].id;
      *value = 0;
      rest = *rest ? read_number(rest, value) : rest;
      return rest && !*rest && *value >= commands[i].least && *value <= commands[i].most;
    }
  }
  return false;
}

bool cq_gesture_read(const char* text, size_t size, cq_gesture* gesture)
{
  if (!is_text(text, size)) {
    return false;
  }
  int32_t points[CQ_GESTURE_POINTS + 1] = {0};
  int32_t count = 0;
  for (text = skip_spaces(text); *text && !read_word(text, "for"); ++count) {
    text = read_number(text, &points[count]);
    if (!text || count == CQ_GESTURE_POINTS || points[count] < 0 || points[count] >= CQ_PITCHES) {
      return false;
    }
  }

  int32_t quarters = 0;
  text = *text ? read_number(read_word(text, "for"), &quarters) : text;
  if (!text || *text || quarters < 0 || quarters > UINT8_MAX) {
    return false;
  }
  gesture->quarters = count ? (uint8_t)quarters : 0;

  const int32_t steps = CQ_GESTURE_POINTS - 1;
  for (int32_t i = 0; i < CQ_GESTURE_POINTS; ++i) {
    const int32_t place = i * CQ_MAX(count - 1, 0);
    const int32_t part = place % steps;
    const int32_t before = points[place / steps];
    const int32_t after = points[place / steps + 1];
    const int32_t joined = (before * (steps - part) + after * part + steps / 2) / steps;
    const int32_t nearest = 2 * part < steps ? before : after;
    gesture->pitches[i] = (uint8_t)(before && after ? joined : nearest);
  }
  return true;
}

// Writes a number below 1000, and a space.
static uint32_t write_number(char* text, int number)
{
  uint32_t size = 0;
  for (int unit = 100; unit; unit /= 10) {
    if (number >= unit || unit == 1) {
      text[size++] = (char)('0' + number / unit % 10);
    }
  }
  text[size++] = ' ';
  return size;
}

uint32_t cq_gesture_write(const cq_gesture* gesture, char text[CQ_GESTURE_TEXT_SIZE])
{
  uint32_t size = 0;
  const bool drawn = memcmp(gesture, &(cq_gesture){0}, sizeof(*gesture)) != 0;
  for (size_t i = 0; drawn && i < CQ_GESTURE_POINTS; ++i) {
    size += write_number(text + size, gesture->pitches[i]);
  }
  if (gesture->quarters) {
    for (const char* letter = "for "; *letter; ++letter) {
      text[size++] = *letter;
    }
    size += write_number(text + size, gesture->quarters);
  }
  size = CQ_MAX(size, 1);
  text[size - 1] = '\0';
  return size;
}
