// What lies within a cq_replies: the voicings that could meet each pitch and what each costs, with
// the costs of reaching them from the present one.

#ifndef CQ_COUNTERPOINT_REPLIES_H
#define CQ_COUNTERPOINT_REPLIES_H

#include "counterpoint/voicer.h"

enum {
  CQ_REPLIES_A_PITCH = 48
};

// It is laid over the bytes of a cq_replies.
typedef struct __attribute__((may_alias)) {
  cq_accompaniment kind;
  uint8_t counts[CQ_PITCHES];
  cq_leading leading;
  cq_voiced_chord rows[CQ_PITCHES][CQ_REPLIES_A_PITCH];
} cq_reply_table;

_Static_assert(sizeof(cq_reply_table) <= CQ_REPLY_TABLE_BYTES, "the table fits in a cq_replies");
_Static_assert(offsetof(cq_replies, table) % _Alignof(cq_reply_table) == 0, "and is aligned there");

#endif
