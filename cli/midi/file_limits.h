// The most music that a file may hold, and the causes given for a refusal.
// A symphony of an hour has about 150,000 notes and 10,000 quarter notes, in under 2 MB.

#ifndef CQ_MIDI_FILE_LIMITS_H
#define CQ_MIDI_FILE_LIMITS_H

enum {
  CQ_MOST_FILE_NOTES = 1000000,
  CQ_MOST_FILE_PARTS = 4096,
  CQ_MOST_FILE_CHANGES = 250000,
  CQ_MOST_FILE_QUARTERS = 1000000,
};

#define CQ_TOO_MANY_NOTES "more than 1,000,000 notes"
#define CQ_TOO_MANY_CHANGES "more than 250,000 changes of tempo and metre"
#define CQ_TOO_MANY_PARTS "more than 4,096 parts"
#define CQ_TOO_LONG "longer than 1,000,000 quarter notes"

#endif
