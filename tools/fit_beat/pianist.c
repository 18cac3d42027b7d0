#include "tools/fit_beat/pianist.h"

#include <string.h>

typedef struct {
  excerpt* played;
  cq_random* random;
  double second; // Ticks in a second
  // Its style. The first five are in steps of velocity.
  double beat_stress;
  double bar_stress;
  double melody_stress;
  double length_stress;
  double unevenness;
  double staccato;  // The share of passages that are played so
  double ornaments; // The chance of one on a note that is long enough
  double rolls;     // The chance that a chord is rolled
  double pedalling; // The chance of the pedal on a downbeat
  // Where it has got to.
  double loudness;
  bool detached[2]; // For each hand
  cq_note* pedal;   // The last press
} pianist;

static double between(pianist* self, double low, double high)
{
  return random_between(self->random, low, high);
}

static bool chance(pianist* self, double of)
{
  return random_chance(self->random, of);
}

// Near enough to a normal deviate, and much quicker.
static double noise(cq_random* random)
{
  return 2.45 * (cq_random_unit(random) - cq_random_unit(random));
}

static cq_note* add(pianist* self, cq_note note)
{
  excerpt* played = self->played;
  played->count -= played->count == EXCERPT_NOTES;
  played->notes[played->count] = note;
  return &played->notes[played->count++];
}

static uint8_t velocity_of(pianist* self, const cq_note* note, bool melody)
{
  const double stress = (note->in_bar % self->played->beat == 0 ? self->beat_stress : 0.0) +
                        (note->in_bar == 0 ? self->bar_stress : 0.0) +
                        (melody ? self->melody_stress : 0.0) +
                        self->length_stress * fmin(note->length / self->second, 1.0);
  const double velocity = 25.0 + 0.4 * note->velocity + self->loudness + stress +
                          self->melody_stress * (note->pitch - 64) / 40.0 +
                          self->unevenness * noise(self->random);
  return (uint8_t)CQ_CLAMP(velocity, 1, 127);
}

static int32_t length_of(pianist* self, const cq_note* note)
{
  const double written = note->length / self->second;
  double seconds = written * (0.95 + 0.15 * noise(self->random)) + between(self, -0.03, 0.04);
  if (self->detached[note->pitch >= 60] && note->length <= self->played->beat) {
    seconds = fmin(0.7 * seconds, between(self, 0.05, 0.2));
  } else if (chance(self, 0.3 * self->pedalling + 0.05)) {
    seconds *= between(self, 0.3, written < 0.3 ? 2.0 : 1.0);
  }
  return (int32_t)(fmax(seconds, 0.03) * self->second);
}

// Adds a short note `offset` ticks from a written one. Its place in the bar is where it sounds.
static void add_ornament(pianist* self, cq_note note, int32_t offset, int step, int32_t length)
{
  const int32_t bar = cq_metre_bar(note.metre);
  note.deviation += offset;
  note.in_bar = (note.in_bar + offset % bar + bar) % bar;
  note.pitch = (uint8_t)CQ_CLAMP(note.pitch + step, 0, CQ_PITCHES - 1);
  note.velocity = (uint8_t)CQ_CLAMP(note.velocity - between(self, -3.0, 15.0), 1, 127);
  note.length = length;
  add(self, note);
}

// Grace notes before a note, or a mordent or trill on it.
static void ornament(pianist* self, cq_note* note, int32_t written_length)
{
  const int32_t step = (int32_t)(between(self, 0.055, 0.11) * self->second);
  const int neighbour = chance(self, 0.5) ? 2 : chance(self, 0.6) ? 1 : -1;
  if (chance(self, 0.45)) {
    for (int32_t i = chance(self, 0.6) ? 1 : 3; i > 0; --i) {
      add_ornament(self, *note, -i * step, i % 2 * neighbour, step);
    }
    return;
  }
  const int32_t count = CQ_MIN(written_length / step - 1, chance(self, 0.5) ? 2 : 16);
  note->length = step;
  for (int32_t i = 1; i <= count; ++i) {
    add_ornament(self, *note, i * step, i % 2 * neighbour, step);
  }
}

// The pedal is changed on strong beats and long bass notes, though far from always.
static void pedal(pianist* self, const cq_note* bass)
{
  const int32_t beat = self->played->beat;
  const double by_place = bass->in_bar == 0 ? 1.0 : bass->in_bar % beat == 0 ? 0.55 : 0.12;
  const double by_bass = (bass->pitch < 55 ? 1.0 : 0.5) * (bass->length >= beat / 2 ? 1.0 : 0.6);
  if (!chance(self, self->pedalling * by_place * by_bass)) {
    return;
  }
  cq_note* last = self->pedal;
  if (last) {
    const double lift = (double)(bass->onset - last->onset - last->deviation) +
                        between(self, -0.1, 0.05) * self->second;
    last->length = (int32_t)CQ_CLAMP(lift, 1, last->length);
  }
  cq_note press = *bass;
  press.pitch = EXCERPT_PEDAL;
  press.deviation = (int32_t)(between(self, 0.06, 0.25) * self->second);
  press.length = (int32_t)(between(self, 0.1, chance(self, self->pedalling) ? 5.0 : 1.0) * beat);
  self->pedal = add(self, press);
}

// Plays the notes of one onset, which are in order of pitch.
static void play_chord(pianist* self, const cq_note* chord, size_t size)
{
  self->loudness = 0.95 * self->loudness + 0.4 * self->unevenness * noise(self->random);
  for (size_t hand = 0; hand < 2; ++hand) {
    self->detached[hand] = chance(self, 0.12) ? chance(self, self->staccato) : self->detached[hand];
  }
  const bool long_enough = chord[size - 1].length > 0.22 * self->second;
  const double roll =
      size > 1 && long_enough && chance(self, self->rolls) ? between(self, 0.03, 0.07) : 0.0;
  cq_note* note = NULL;
  for (size_t i = 0; i < size; ++i) {
    note = add(self, chord[i]);
    note->velocity = velocity_of(self, &chord[i], i + 1 == size && note->pitch >= 60);
    note->length = length_of(self, &chord[i]);
    note->deviation += (int32_t)(roll * self->second * ((double)i - (double)(size - 1) / 2.0));
  }
  if (note && long_enough && chance(self, self->ornaments)) {
    ornament(self, note, chord[size - 1].length);
  }
  pedal(self, chord);
}

// Stretches the time from each onset to the next: a little at random, more before a bar line or in
// a long note, and now and then in a ritardando.
static void take_time(excerpt* played, double freedom, cq_random* random)
{
  const double at_bar_lines = random_between(random, 0.0, 2.0) * freedom;
  double before = played->keys[0].seconds;
  double seconds = before;
  double stretch = 1.0;
  double ritardando = 0.0;
  size_t next = 0; // The first note of the next onset
  for (performer_key* key = played->keys; key < played->keys + 2 * played->count; ++key) {
    seconds += stretch * (key->seconds - before);
    before = key->seconds;
    key->seconds = seconds;
    const cq_note* note = &played->notes[key->index];
    if (key->index < next || key->velocity == 0) {
      continue;
    }
    while (next < played->count && played->notes[next].onset <= note->onset) {
      ++next;
    }
    const cq_note* following = &played->notes[CQ_MIN(next, played->count - 1)];
    const double beats = (double)(following->onset - note->onset) / played->beat;
    const bool slowing = ritardando > 0.0 || random_chance(random, 0.5 * freedom * beats);
    ritardando += slowing ? 0.03 + freedom * fmin(beats, 1.0) : 0.0;
    stretch = exp(ritardando + freedom * noise(random) * (beats >= 1.0 ? 0.9 : 0.6) +
                  (following->in_bar == 0 ? at_bar_lines * cq_random_unit(random) : 0.0));
    ritardando =
        following->in_bar % played->beat == 0 && random_chance(random, 0.4) ? 0.0 : ritardando;
  }
}

void pianist_play(excerpt* drawn, const performer* player, cq_random* random)
{
  if (player->jitter > 0.0) {
    pianist self = {.played = drawn, .random = random};
    self.second = 1.0 / cq_seconds_per_tick(player->tempo);
    self.beat_stress = between(&self, -1.0, 4.0);
    self.bar_stress = between(&self, -1.5, 2.5);
    self.melody_stress = between(&self, 0.0, 14.0);
    self.length_stress = between(&self, 0.0, 12.0);
    self.unevenness = between(&self, 3.0, 8.0);
    self.staccato = between(&self, -0.2, 0.8);
    self.ornaments = between(&self, -0.1, 0.12);
    self.rolls = between(&self, -0.05, 0.08);
    self.pedalling = between(&self, -0.4, 1.1);
    cq_note written[EXCERPT_NOTES];
    const size_t count = drawn->count;
    memcpy(written, drawn->notes, count * sizeof *written);
    drawn->count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
      while (end < count && written[end].onset == written[first].onset) {
        ++end;
      }
      play_chord(&self, written + first, end - first);
    }
  }
  performer_play(player, drawn->notes, drawn->count, random, drawn->keys);
  take_time(drawn, player->rubato, random);
}

void pianist_replay(excerpt* drawn, const performer* player, cq_random* random)
{
  const bool pedalled = random_chance(random, 0.7);
  const bool flat = random_chance(random, 0.15);
  size_t kept = 0;
  for (size_t i = 0; i < drawn->count; ++i) {
    cq_note note = drawn->notes[i];
    if (note.pitch != EXCERPT_PEDAL) {
      const double velocity = flat ? 80.0 : note.velocity + 4.0 * noise(random);
      note.velocity = (uint8_t)CQ_CLAMP(velocity, 1, 127);
      note.length = 1 + (int32_t)(note.length * random_between(random, 0.85, 1.1));
    }
    drawn->notes[kept] = note;
    kept += pedalled || note.pitch != EXCERPT_PEDAL;
  }
  drawn->count = kept;
  performer_play(player, drawn->notes, drawn->count, random, drawn->keys);
}
