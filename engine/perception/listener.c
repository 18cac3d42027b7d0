#include "perception/listener.h"

#include "perception/chords/chord_finder.h"
#include "perception/key/key_finder.h"
#include "perception/phrases/phrase_finder.h"
#include "perception/phrases/segment_finder.h"
#include "perception/roles/role_finder.h"
#include "perception/voices/voice_finder.h"

#include <stdlib.h>
#include <string.h>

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
  bool ended;                       // The finders are to be flushed, each in its turn
};

cq_listener* cq_listener_new(void)
{
  return calloc(1, sizeof(cq_listener));
}

void cq_listener_free(cq_listener* listener)
{
  free(listener);
}

void cq_listener_reset(cq_listener* listener)
{
  memset(listener, 0, sizeof *listener);
}

void cq_listener_copy(cq_listener* to, const cq_listener* from)
{
  *to = *from;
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
  listener->ended = true;
}

// Flushes the first finder that still holds notes back. Returns false if none does.
static bool flush_next_finder(cq_listener* listener)
{
  if (cq_heard_queue_waits(&listener->roles.queue)) {
    cq_role_finder_flush(&listener->roles);
  } else if (cq_heard_queue_waits(&listener->chords.queue)) {
    cq_chord_finder_flush(&listener->chords);
  } else if (cq_heard_queue_waits(&listener->segments.queue)) {
    cq_segment_finder_flush(&listener->segments);
  } else if (cq_heard_queue_waits(&listener->key.queue)) {
    cq_key_finder_flush(&listener->key);
  } else if (cq_heard_queue_waits(&listener->phrases.queue)) {
    cq_phrase_finder_flush(&listener->phrases);
  } else {
    listener->ended = false;
  }
  return listener->ended;
}

bool cq_listener_next(cq_listener* listener, cq_heard* heard)
{
  while (!cq_heard_queue_next(&listener->phrases.queue, heard)) {
    cq_heard passed;
    if (cq_heard_queue_next(&listener->key.queue, &passed)) {
      cq_phrase_finder_hear(&listener->phrases, &passed);
    } else if (cq_heard_queue_next(&listener->segments.queue, &passed)) {
      cq_key_finder_hear(&listener->key, &passed);
    } else if (cq_heard_queue_next(&listener->chords.queue, &passed)) {
      cq_segment_finder_hear(&listener->segments, &passed,
                             listener->predictability.of ? &listener->predictability : NULL);
    } else if (cq_heard_queue_next(&listener->roles.queue, &passed)) {
      cq_chord_finder_hear(&listener->chords, &passed);
    } else if (cq_heard_queue_next(&listener->voices.queue, &passed)) {
      cq_role_finder_hear(&listener->roles, &passed);
    } else if (!listener->ended || !flush_next_finder(listener)) {
      return false;
    }
  }
  return true;
}
