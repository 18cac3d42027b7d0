#include "tests/support/performer.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

static int by_time(const void* left, const void* right)
{
  const performer_key* a = left;
  const performer_key* b = right;
  if (a->seconds != b->seconds) {
    return a->seconds < b->seconds ? -1 : 1;
  }
  return (a->velocity > 0) != (b->velocity > 0) ? a->velocity - b->velocity
                                                : (a->index > b->index) - (a->index < b->index);
}

static double scatter(cq_random* random, double deviation)
{
  double normal = cq_random_normal(random);
  while (fabs(normal) > 2.5) {
    normal = cq_random_normal(random);
  }
  return deviation * normal;
}

void performer_play(const performer* player, const cq_note* notes, size_t count, cq_random* random,
                    performer_key* keys)
{
  const double span = (double)(notes[count - 1].onset - notes[0].onset + 1);
  double seconds = player->start;
  double tempo = player->tempo;
  double wander = 0.0;
  double jitter = 0.0;
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i];
    if (i == 0 || note->onset != notes[i - 1].onset) {
      const double gap =
          i ? (double)(note->onset - notes[i - 1].onset) * cq_seconds_per_tick(tempo) : 0.0;
      const double kept = exp(-gap / 1.5);
      seconds += gap;
      wander = kept * wander + scatter(random, player->rubato) * sqrt(1.0 - kept * kept);
      tempo = player->tempo * exp(wander) *
              (1.0 + player->drift * (double)(note->onset - notes[0].onset) / span);
      jitter = scatter(random, player->jitter);
    }
    const double tick = cq_seconds_per_tick(tempo);
    const double swing =
        note->in_bar % CQ_QUARTER == CQ_QUARTER / 2 ? player->swing * CQ_QUARTER : 0.0;
    const double down =
        seconds + jitter + scatter(random, player->spread) + (swing + note->deviation) * tick;
    const double length =
        note->length * tick * (1.0 - player->detach) * exp(scatter(random, player->touch / 30.0));
    const double stress = player->touch * 0.2 * cq_metre_accent(note->metre, note->in_bar);
    const double velocity = note->velocity + stress + scatter(random, player->touch);
    keys[2 * i] = (performer_key){down,          tempo,       (uint32_t)i,
                                  note->channel, note->pitch, (uint8_t)CQ_CLAMP(velocity, 1, 127)};
    keys[2 * i + 1] =
        (performer_key){down + length, tempo, (uint32_t)i, note->channel, note->pitch, 0};
  }
  qsort(keys, 2 * count, sizeof *keys, by_time);
}

cq_moment performer_moment(double seconds)
{
  return (cq_moment){seconds, llrint(seconds / cq_seconds_per_tick(CQ_DEFAULT_TEMPO))};
}

void performer_transcribe(cq_transcriber* transcriber, const performer_key* keys, size_t key_count,
                          cq_played* played)
{
  for (size_t i = 0; i < key_count; ++i) {
    const performer_key* key = &keys[i];
    const cq_moment now = performer_moment(key->seconds);
    if (key->velocity > 0) {
      cq_transcriber_key_down(transcriber, now, key->channel, key->pitch, key->velocity,
                              key->index);
    } else {
      cq_transcriber_key_up(transcriber, now, key->channel, key->pitch);
    }
    if (i + 1 == key_count) {
      cq_transcriber_flush(transcriber, now);
    }
    for (cq_played note; cq_transcriber_next(transcriber, &note);) {
      played[note.tag] = note;
    }
  }
}

cq_transcriber* performer_follower(void)
{
  cq_transcriber* transcriber = cq_transcriber_new();
  if (!transcriber) {
    abort();
  }
  const cq_transport stopped = {CQ_TRANSPORT_STOP, CQ_NOWHERE, 0, CQ_DEFAULT_TEMPO, {4, 4}, false};
  cq_transcriber_set_clock(transcriber, (cq_moment){0}, &stopped, true);
  return transcriber;
}

double performer_rhythm_scale(const cq_note* notes, const cq_played* played, size_t count)
{
  for (cq_ticks halves = 1; halves <= 4; halves *= 2) {
    size_t i = 1;
    while (i < count && 2 * (played[i].note.onset - played[0].note.onset) ==
                            halves * (notes[i].onset - notes[0].onset)) {
      ++i;
    }
    if (i == count) {
      return (double)halves / 2.0;
    }
  }
  return 0.0;
}
