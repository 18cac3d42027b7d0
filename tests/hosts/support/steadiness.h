// Whether Continue mode drifts when nobody plays.

#ifndef CQ_TESTS_HOSTS_SUPPORT_STEADINESS_H
#define CQ_TESTS_HOSTS_SUPPORT_STEADINESS_H

// Means over a stretch of time.
typedef struct {
  double pitch;
  double velocity;
  double density; // Notes a second
} note_means;

typedef struct {
  note_means first;
  note_means last;
} steadiness;

// Lets a value of the `style` port play alone for some stretches of time. Fails unless each has
// about the register, the loudness and the density of the first.
steadiness assert_style_holds(int style, int stretches, double seconds);

#endif
