// What an answer makes of the player's motifs: the rest of one that was begun, or a development.
// The thesis proposes to generate from its grammar; all of this is our own.

#ifndef CQ_MOTIFS_QUOTATION_H
#define CQ_MOTIFS_QUOTATION_H

#include "motifs/catalogue.h"

enum {
  CQ_LONGEST_QUOTATION = 96
};

// What there is to quote from.
typedef struct {
  const cq_catalogue* catalogue;
  const cq_heard* line; // The player's leading line, with at least one note
  size_t count;
  size_t turn; // Where its last phrase begins
  cq_key key;
  bool key_is_fixed;
  cq_ticks room; // For a development
} cq_quoting;

// The opening of an answer's leading line.
typedef struct {
  int count;      // 0 if there is nothing to quote
  int32_t in_bar; // Where its first tone belongs. It may be more than a bar
  cq_key key;
  cq_theme_tone tones[CQ_LONGEST_QUOTATION];
} cq_quotation;

// If the line ends with the opening of a theme, at any pitch, either way up, and at half or twice
// its pace too, gives the rest. It stays in the key that the player was in, unless the opening was
// transposed out of that.
void cq_complete(const cq_quoting* quoting, cq_quotation* quotation);

typedef enum {
  CQ_SEQUENCE,
  CQ_INVERSION,
  CQ_RETROGRADE,
  CQ_AUGMENTATION,
  CQ_DIMINUTION,
  CQ_EXCHANGE, // The last phrase, with other productions of its grammar's non-terminals
  CQ_DEVICES
} cq_device;

// Develops one of the main motifs, or the opening of the last phrase while nothing has recurred.
// Gives nothing if the device does not suit it.
cq_status cq_develop(const cq_quoting* quoting, cq_device device, cq_random* random,
                     cq_quotation* quotation);

// Adds a tone, moved by octaves into MIDI's range, if there is room.
void cq_quotation_add(cq_quotation* quotation, int pitch, int32_t gap);

// The steps of its key from one tone of a theme to another.
int cq_theme_steps(const cq_theme* theme, int from, int to);

// The key with the gaps of its scale filled from its mode, as a motif needs at another pitch.
cq_key cq_key_without_gaps(cq_key key);

// The same, unless the key is fixed or the player has kept to its gaps for long enough to mean
// them.
cq_key cq_key_to_quote_in(const cq_quoting* quoting, cq_key key);

// The pitch of a step, as the key's scale has it: with a leading note, say, or with gaps.
int cq_pitch_in_key(cq_key key, int step);

#endif
