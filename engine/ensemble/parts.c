#include "ensemble/parts.h"

#include "ensemble/events.h"

#include <stdlib.h>

enum {
  QUARTET = 4,
  FEWEST_PARTS = 3,
  LEEWAY = 3,     // Beyond the notes that a part was heard to play
  NARROWEST = 12, // So that every pitch class is in reach
  DEEPEST = 33,   // A double bass's A string. No range of a quartet goes lower
};

// Bass, tenor, alto and soprano.
static const struct {
  int lowest;
  int highest;
} voices[QUARTET] = {{40, 60}, {48, 67}, {55, 74}, {60, 79}};

// What was heard of a channel, or of one of its parts.
typedef struct {
  size_t notes;
  size_t crowd; // For each note, how many of its channel sound as it starts
  int lowest;
  int highest;
  int pitches;
  int velocities;
  cq_ticks ticks;
} tally;

static void add(tally* sum, const cq_note* note)
{
  sum->lowest = sum->notes ? CQ_MIN(sum->lowest, note->pitch) : note->pitch;
  sum->highest = CQ_MAX(sum->highest, note->pitch);
  sum->pitches += note->pitch;
  sum->velocities += note->velocity;
  sum->ticks += note->length;
  ++sum->notes;
}

// Counts the notes of its channel that sound with a note, itself among them, or those above it.
static size_t company(const cq_note* notes, size_t count, const cq_note* note, bool above)
{
  size_t found = 0;
  for (const cq_note* other = notes; other < notes + count && other->onset <= note->onset;
       ++other) {
    found += other->channel == note->channel && (!above || other->pitch > note->pitch) &&
             other->onset + other->length - other->length / 4 > note->onset;
  }
  return found;
}

// The time during which anything sounds.
static cq_ticks time_filled(const cq_note* notes, size_t count)
{
  cq_ticks filled = 0;
  cq_ticks until = notes->onset;
  for (const cq_note* note = notes; note < notes + count; ++note) {
    filled += CQ_MAX(note->onset + note->length - CQ_MAX(until, note->onset), 0);
    until = CQ_MAX(until, note->onset + note->length);
  }
  return filled;
}

static cq_ensemble_part part_like(const tally* heard, uint8_t channel, cq_ticks filled)
{
  const int centre = heard->pitches / (int)heard->notes;
  return (cq_ensemble_part){channel,
                            0,
                            CQ_MIN(heard->lowest - LEEWAY, centre - NARROWEST / 2),
                            CQ_MAX(heard->highest + LEEWAY, centre + NARROWEST / 2),
                            centre,
                            CQ_MIN((float)heard->ticks / (float)filled, 1.0F),
                            (float)heard->velocities / (float)heard->notes};
}

static void insert(cq_ensemble_parts* parts, cq_ensemble_part part)
{
  size_t place = parts->count++;
  for (; place && parts->of[place - 1].centre >= part.centre; --place) {
    parts->of[place] = parts->of[place - 1];
  }
  parts->of[place] = part;
}

// Divides the notes of a channel among some parts, by how many others sound above each.
static void divide_channel(cq_ensemble_parts* parts, const cq_note* notes, size_t count,
                           uint8_t channel, size_t wanted)
{
  tally ranks[QUARTET] = {{0}};
  for (const cq_note* note = notes; note < notes + count; ++note) {
    if (note->channel == channel) {
      const size_t above = company(notes, count, note, true);
      add(&ranks[CQ_MIN(above, wanted - 1)], note);
    }
  }
  for (size_t i = 0; i < wanted; ++i) {
    if (ranks[i].notes) {
      insert(parts, part_like(&ranks[i], channel, time_filled(notes, count)));
    }
  }
}

// The busiest channels get their parts first, each leaving one for every other if it can.
static void divide_channels(cq_ensemble_parts* parts, const cq_note* notes, size_t count,
                            tally* channels, size_t used)
{
  for (; used && parts->count < CQ_MOST_ENSEMBLE_PARTS; --used) {
    uint8_t busiest = 0;
    for (unsigned channel = 1; channel < CQ_CHANNELS; ++channel) {
      busiest = channels[channel].ticks > channels[busiest].ticks ? (uint8_t)channel : busiest;
    }
    const tally* heard = &channels[busiest];
    const size_t room = CQ_MOST_ENSEMBLE_PARTS - parts->count;
    const size_t spare = room > used ? room - used + 1 : 1;
    const size_t wanted = (2 * heard->crowd + heard->notes) / (2 * heard->notes);
    divide_channel(parts, notes, count, busiest, CQ_CLAMP(wanted, 1, CQ_MIN(spare, QUARTET)));
    channels[busiest].ticks = 0;
  }
  // A duet's lower player takes an inner part too.
  while (parts->count < FEWEST_PARTS) {
    const cq_ensemble_part* top = &parts->of[parts->count - 1];
    cq_ensemble_part inner = parts->of[0];
    inner.centre = (inner.centre + top->centre + 1) / 2;
    inner.lowest = inner.centre - NARROWEST / 2 - 1;
    inner.highest = inner.centre + NARROWEST / 2 + 1;
    insert(parts, inner);
  }
}

// Four parts that were each heard within a singer's range stay within it.
static void keep_to_voices(cq_ensemble_parts* parts)
{
  for (size_t i = 0; parts->count == QUARTET && i < QUARTET; ++i) {
    cq_ensemble_part* part = &parts->of[i];
    if (part->lowest + LEEWAY >= voices[i].lowest - LEEWAY &&
        part->highest - LEEWAY <= voices[i].highest + LEEWAY) {
      part->lowest = voices[i].lowest;
      part->highest = voices[i].highest;
      parts->sung = i == QUARTET - 1;
    }
  }
}

static void make_quartet(cq_ensemble_parts* parts, uint8_t channel, const tally* heard,
                         int tune_low)
{
  const int shift = CQ_CLAMP(tune_low - voices[QUARTET - 1].lowest - LEEWAY, -12, 0);
  parts->count = QUARTET;
  for (size_t i = QUARTET; i--;) {
    const int lowest = CQ_MAX(voices[i].lowest + shift, DEEPEST);
    const int highest = voices[i].highest + shift;
    const bool top = i == QUARTET - 1;
    parts->of[i] = (cq_ensemble_part){channel,
                                      0,
                                      lowest,
                                      top ? CQ_MAX(highest, heard->highest) : highest,
                                      (lowest + highest) / 2,
                                      1.0F,
                                      top ? 1.0F : 0.85F};
    // The next channel, passing over the drums'
    channel = (uint8_t)((channel + 1 + (channel + 1 == CQ_DRUM_CHANNEL)) % CQ_CHANNELS);
  }
}

static uint8_t instrument_of(cq_band band, size_t index, size_t count)
{
  static const uint8_t bands[][QUARTET] = {
      [CQ_BAND_STRINGS] = {CQ_NET_CELLO, CQ_NET_VIOLA, CQ_NET_VIOLIN, CQ_NET_VIOLIN},
      [CQ_BAND_CHOIR] = {CQ_NET_CHOIR, CQ_NET_CHOIR, CQ_NET_CHOIR, CQ_NET_CHOIR},
      [CQ_BAND_WINDS] = {CQ_NET_BASSOON, CQ_NET_CLARINET, CQ_NET_OBOE, CQ_NET_FLUTE},
      [CQ_BAND_BRASS] = {CQ_NET_TROMBONE, CQ_NET_HORN, CQ_NET_TRUMPET, CQ_NET_TRUMPET},
      [CQ_BAND_PIANO] = {CQ_NET_PIANO, CQ_NET_PIANO, CQ_NET_PIANO, CQ_NET_PIANO}};
  return bands[band][(index * (QUARTET - 1) + count / 2 - 1) / (count - 1)];
}

// Where the range cuts a part short, it gets room on its other side.
static void confine(cq_ensemble_part* part, int lowest, int highest)
{
  lowest = CQ_CLAMP(lowest, CQ_NET_LOWEST, CQ_NET_HIGHEST);
  highest = CQ_CLAMP(highest, lowest, CQ_NET_HIGHEST);
  part->lowest = CQ_MAX(CQ_MIN(part->lowest, highest - NARROWEST), lowest);
  part->highest = CQ_MIN(CQ_MAX(part->highest, part->lowest + NARROWEST), highest);
  part->centre = CQ_CLAMP(part->centre, part->lowest, part->highest);
}

cq_ensemble_parts cq_choose_ensemble_parts(const cq_note* notes, size_t count, cq_band band,
                                           int tune_low, int lowest, int highest)
{
  tally channels[CQ_CHANNELS] = {{0}};
  size_t used = 0;
  size_t quick = 0;
  cq_ticks ticks = 0;
  for (const cq_note* note = notes; note < notes + count; ++note) {
    used += !channels[note->channel].notes;
    add(&channels[note->channel], note);
    channels[note->channel].crowd += company(notes, count, note, false);
    quick += note->length < CQ_QUARTER / 2;
    ticks += note->length;
  }
  cq_ensemble_parts parts = {.pace = (float)ticks / (float)count, .keeps_channels = used > 1};
  if (parts.keeps_channels) {
    divide_channels(&parts, notes, count, channels, used);
    keep_to_voices(&parts);
  } else {
    make_quartet(&parts, notes->channel, &channels[notes->channel], tune_low);
  }
  parts.thin = 2 * ticks < (cq_ticks)parts.count * time_filled(notes, count);
  if (band == CQ_BAND_UNCHANGED) {
    band = 8 * quick < count && parts.count <= QUARTET ? CQ_BAND_CHOIR : CQ_BAND_STRINGS;
  }
  for (size_t i = 0; i < parts.count; ++i) {
    parts.of[i].instrument = instrument_of(band, i, parts.count);
    parts.of[i].loudness /= parts.of[parts.count - 1].loudness;
    confine(&parts.of[i], lowest, highest);
  }
  return parts;
}

size_t cq_ensemble_part_of(const cq_ensemble_parts* parts, const cq_heard* heard)
{
  size_t best = 0;
  int least = INT32_MAX;
  for (size_t i = 0; i < parts->count; ++i) {
    const bool foreign =
        (parts->keeps_channels || heard->own) && parts->of[i].channel != heard->note.channel;
    const int distance = abs(parts->of[i].centre - heard->note.pitch) + foreign * CQ_PITCHES;
    if (distance < least) {
      least = distance;
      best = i;
    }
  }
  return best;
}
