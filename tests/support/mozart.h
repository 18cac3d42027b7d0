// The thesis's running example, the opening of Mozart's 40th symphony, for melody_read in 4/4.

#ifndef CQ_TESTS_SUPPORT_MOZART_H
#define CQ_TESTS_SUPPORT_MOZART_H

#define MOZART_40                                                                                  \
  "r*3 Eb5/2 D5/2 D5 Eb5/2 D5/2 D5 Eb5/2 D5/2 D5 Bb5 r Bb5/2 A5/2 G5 G5/2 F5/2 Eb5 Eb5/2 D5/2 "    \
  "C5 C5 r D5/2 C5/2 C5 D5/2 C5/2 C5 D5/2 C5/2 C5 A5 r A5/2 G5/2 F#5 F#5/2 Eb5/2 D5 D5/2 C5/2 "    \
  "Bb4 Bb4"

#endif
