#include "memory/journal/percept.h"

// The bytes. Each changes from note to note less often than the one before, which deflate uses.
enum {
  LINE,     // The voice, and above it three marks
  BELIEF,   // The key's confidence, and above it the mode
  TONIC,    // And above it the scale's first four pitch classes
  THE_REST, // Of the scale
};

enum {
  VOICE_START = CQ_MOST_VOICES,
  UNDER_CHORD = 2 * VOICE_START,
  PHRASE_START = 4 * VOICE_START,
  HALF = 16, // Of a byte
  CERTAIN = 20,
  CONFIDENCES = 32, // Room for them
};

cq_percept cq_percept_of(const cq_heard* heard)
{
  const cq_key key = heard->key;
  return (cq_percept){{
      [LINE] = (uint8_t)(heard->voice + VOICE_START * heard->voice_start +
                         UNDER_CHORD * heard->under_chord + PHRASE_START * heard->phrase_start),
      [BELIEF] = (uint8_t)((int)(key.confidence * CERTAIN) + CONFIDENCES * key.mode),
      [TONIC] = (uint8_t)(key.tonic + HALF * (key.scale % HALF)),
      [THE_REST] = (uint8_t)(key.scale / HALF),
  }};
}

cq_heard cq_percept_heard(cq_percept percept, const cq_note* note)
{
  const uint8_t* bytes = percept.bytes;
  const cq_church_mode mode = bytes[BELIEF] / CONFIDENCES;
  return (cq_heard){
      .note = *note,
      .key = {.tonic = bytes[TONIC] % HALF,
              .minor = cq_mode_is_minor(mode),
              .mode = (uint8_t)mode,
              .scale = (uint16_t)(bytes[TONIC] / HALF + HALF * bytes[THE_REST]),
              .confidence = (float)(bytes[BELIEF] % CONFIDENCES) / CERTAIN},
      .voice = bytes[LINE] % CQ_MOST_VOICES,
      .voice_start = bytes[LINE] & VOICE_START,
      .under_chord = bytes[LINE] & UNDER_CHORD,
      .phrase_start = bytes[LINE] & PHRASE_START,
  };
}

bool cq_percept_is_valid(cq_percept percept)
{
  const cq_heard heard = cq_percept_heard(percept, &(cq_note){0});
  const cq_key key = heard.key;
  return key.tonic < 12 && key.mode <= CQ_LOCRIAN && key.confidence <= 1 &&
         cq_key_holds(key, key.tonic) &&
         !(heard.under_chord && (heard.voice_start || heard.phrase_start));
}
