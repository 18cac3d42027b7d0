#include "perception/listener.h"

#include "perception/chords/chord_finder.h"
#include "perception/key/key_finder.h"
#include "perception/phrases/phrase_finder.h"
#include "perception/phrases/segment_finder.h"
#include "perception/roles/role_finder.h"
#include "perception/voices/voice_finder.h"

#include <stdlib.h>

// Notes are pulled through the chain one at a time, so that no finder needs room for all that the
// one before it may settle at once, and memory can learn a note before it is asked about the next.
struct cq_listener {
  cq_voice_finder voices;
  cq_role_finder roles;
  cq_chord_finder chords;
  cq_segment_finder segments; // After the chords, so that memory has learnt more when it is asked
  cq_key_finder key;
  cq_phrase_finder phrases;
  cq_predictability predictability; // Of the last `hear` or `flush`
  enum {
    FLUSH_NONE,
    FLUSH_ROLES,
    FLUSH_CHORDS,
    FLUSH_SEGMENTS,
    FLUSH_KEY,
    FLUSH_PHRASES
  } due;
};

cq_listener* cq_listener_new(void)
{
  cq_listener* listener = malloc(sizeof *listener);
  if (listener) {
    cq_listener_reset(listener);
  }
  return listener;
}

void cq_listener_free(cq_listener* listener)
{
  free(listener);
}

void cq_listener_reset(cq_listener* listener)
{
  cq_voice_finder_init(&listener->voices);
  cq_role_finder_init(&listener->roles);
  cq_segment_finder_init(&listener->segments);
  cq_chord_finder_init(&listener->chords);
  cq_key_finder_init(&listener->key);
  cq_phrase_finder_init(&listener->phrases);
  listener->predictability = (cq_predictability){0};
  listener->due = FLUSH_NONE;
}

void cq_listener_copy(cq_listener* to, const cq_listener* from)
{
  cq_voice_finder_copy(&to->voices, &from->voices);
  to->roles = from->roles;
  to->segments = from->segments;
  to->chords = from->chords;
  to->key = from->key;
  to->phrases = from->phrases;
  to->predictability = from->predictability;
  to->due = from->due;
}

void cq_listener_hear(cq_listener* listener, const cq_note* note, uint32_t tag,
                      const cq_predictability* predictability)
{
  listener->predictability = predictability ? *predictability : (cq_predictability){0};
  cq_voice_finder_hear(&listener->voices, &(cq_heard){.note = *note, .tag = tag});
}

void cq_listener_flush(cq_listener* listener, const cq_predictability* predictability)
{
  listener->predictability = predictability ? *predictability : (cq_predictability){0};
  cq_voice_finder_flush(&listener->voices);
  listener->due = FLUSH_ROLES;
}

bool cq_listener_next(cq_listener* listener, cq_heard* heard)
{
  while (!cq_phrase_finder_next(&listener->phrases, heard)) {
    cq_heard passed;
    if (cq_key_finder_next(&listener->key, &passed)) {
      cq_phrase_finder_hear(&listener->phrases, &passed);
    } else if (cq_segment_finder_next(&listener->segments, &passed)) {
      cq_key_finder_hear(&listener->key, &passed);
    } else if (cq_chord_finder_next(&listener->chords, &passed)) {
      cq_segment_finder_hear(&listener->segments, &passed,
                             listener->predictability.of ? &listener->predictability : NULL);
    } else if (cq_role_finder_next(&listener->roles, &passed)) {
      cq_chord_finder_hear(&listener->chords, &passed);
    } else if (cq_voice_finder_next(&listener->voices, &passed)) {
      cq_role_finder_hear(&listener->roles, &passed);
    } else if (listener->due == FLUSH_ROLES) {
      cq_role_finder_flush(&listener->roles);
      listener->due = FLUSH_CHORDS;
    } else if (listener->due == FLUSH_CHORDS) {
      cq_chord_finder_flush(&listener->chords);
      listener->due = FLUSH_SEGMENTS;
    } else if (listener->due == FLUSH_SEGMENTS) {
      cq_segment_finder_flush(&listener->segments);
      listener->due = FLUSH_KEY;
    } else if (listener->due == FLUSH_KEY) {
      cq_key_finder_flush(&listener->key);
      listener->due = FLUSH_PHRASES;
    } else if (listener->due == FLUSH_PHRASES) {
      cq_phrase_finder_flush(&listener->phrases);
      listener->due = FLUSH_NONE;
    } else {
      return false;
    }
  }
  return true;
}
