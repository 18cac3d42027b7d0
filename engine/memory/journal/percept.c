#include "memory/journal/percept.h"

#include "consequent/base.h"

// The bytes. What changes together shares one, so that deflate finds long runs of each.
enum {
  LINE,        // The voice, and above it three marks
  BELIEF,      // The key's confidence, and above it the mode
  TONIC,       // And above it the scale's first four pitch classes
  THE_REST,    // Of the scale
  ROOT,        // And above it the bass
  QUALITY,     // And above it whether the chord is implied, and the top of its start
  LOW_TONES,   // The chord's first eight pitch classes
  HIGH_TONES,  // Its other four, and above them the role
  CHORD_START, // In steps from the note's bar line
};

enum {
  VOICE_START = CQ_MOST_VOICES,
  UNDER_CHORD = 2 * VOICE_START,
  PHRASE_START = 4 * VOICE_START,
  HALF = 16, // Of a byte
  CERTAIN = 20,
  CONFIDENCES = 32, // Room for them
  IMPLIED = 32,
  LATE_START = 2 * IMPLIED,
  BYTE = 256,
};

cq_percept cq_percept_of(const cq_heard* heard)
{
  const cq_key key = heard->key;
  const cq_chord chord = heard->chord;
  const int start = chord.quality == CQ_NO_CHORD ? 0
                                                 : (heard->note.in_bar - heard->in_chord) /
                                                       cq_metre_chord_step(heard->note.metre);
  return (cq_percept){{
      [LINE] = (uint8_t)(heard->voice + VOICE_START * heard->voice_start +
                         UNDER_CHORD * heard->under_chord + PHRASE_START * heard->phrase_start),
      [BELIEF] = (uint8_t)((int)(key.confidence * CERTAIN) + CONFIDENCES * key.mode),
      [TONIC] = (uint8_t)(key.tonic + HALF * (key.scale % HALF)),
      [THE_REST] = (uint8_t)(key.scale / HALF),
      [ROOT] = (uint8_t)(chord.root + HALF * chord.bass),
      [QUALITY] = (uint8_t)(chord.quality + IMPLIED * chord.implied + LATE_START * (start / BYTE)),
      [LOW_TONES] = (uint8_t)(chord.tones % BYTE),
      [HIGH_TONES] = (uint8_t)(chord.tones / BYTE + HALF * heard->role),
      [CHORD_START] = (uint8_t)(start % BYTE),
  }};
}

cq_heard cq_percept_heard(cq_percept percept, const cq_note* note)
{
  const uint8_t* bytes = percept.bytes;
  const cq_church_mode mode = bytes[BELIEF] / CONFIDENCES;
  const cq_quality quality = bytes[QUALITY] % IMPLIED;
  const int start = bytes[CHORD_START] + BYTE * (bytes[QUALITY] / LATE_START);
  return (cq_heard){
      .note = *note,
      .key = {.tonic = bytes[TONIC] % HALF,
              .minor = cq_mode_is_minor(mode),
              .mode = (uint8_t)mode,
              .scale = (uint16_t)(bytes[TONIC] / HALF + HALF * bytes[THE_REST]),
              .confidence = (float)(bytes[BELIEF] % CONFIDENCES) / CERTAIN},
      .chord = {.root = bytes[ROOT] % HALF,
                .bass = bytes[ROOT] / HALF,
                .quality = (uint8_t)quality,
                .implied = bytes[QUALITY] & IMPLIED,
                .tones = (uint16_t)(bytes[LOW_TONES] + BYTE * (bytes[HIGH_TONES] % HALF))},
      .in_chord = quality == CQ_NO_CHORD
                      ? 0
                      : note->in_bar - CQ_MIN(start * cq_metre_chord_step(note->metre),
                                              cq_metre_bar(note->metre)),
      .role = bytes[HIGH_TONES] / HALF,
      .voice = bytes[LINE] % CQ_MOST_VOICES,
      .voice_start = bytes[LINE] & VOICE_START,
      .under_chord = bytes[LINE] & UNDER_CHORD,
      .phrase_start = bytes[LINE] & PHRASE_START,
  };
}

bool cq_percept_is_valid(cq_percept percept)
{
  const cq_heard heard = cq_percept_heard(percept, &(cq_note){.metre = {4, 4}});
  const cq_key key = heard.key;
  return key.tonic < 12 && key.mode <= CQ_LOCRIAN && key.confidence <= 1 &&
         cq_key_holds(key, key.tonic) && heard.chord.root < 12 && heard.chord.bass < 12 &&
         heard.chord.quality < CQ_QUALITIES && heard.role < CQ_ROLES &&
         !(heard.under_chord && (heard.voice_start || heard.phrase_start));
}
