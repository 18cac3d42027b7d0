#include "perception/chords/span.h"

#include "consequent/base.h"

#include <string.h>

// Smaller amounts are left out, which saves the network most of its work.
static const float faint = 0.08F;

// From a count of notes to a number below 1, with the first note counting for most.
static float saturated(float count)
{
  return 1.2F * count / (count + 1.0F);
}

static float under_top_line(const cq_step* step, int class)
{
  return step->sounds[CQ_SOUND_COVERED][class] + step->sounds[CQ_SOUND_EXPOSED][class] +
         step->sounds[CQ_SOUND_UNDER_HELD][class];
}

static void pool_sounds(cq_span* span, const cq_step* before, const cq_step* const* steps,
                        int count)
{
  float(*sounds)[12] = span->sounds;
  for (int i = 0; i < count; ++i) {
    const cq_step* step = steps[i];
    for (int sound = 0; sound < CQ_SOUND_DEPTH; ++sound) {
      for (int class = 0; class < 12; ++class) {
        sounds[sound][class] += step->sounds[sound][class];
      }
    }
    // A chord that is pushed ahead of a later step of the same span is simply a part of it.
    const float inner = (float)(i + 1 < count);
    const float later = (float)(2 * i + 1 >= count);
    for (int class = 0; class < 12; ++class) {
      const float pushed = inner * step->sounds[CQ_SOUND_PUSHED][class];
      sounds[CQ_SOUND_COVERED][class] += pushed;
      sounds[CQ_SOUND_IN_CHORD][class] += pushed;
      sounds[CQ_SOUND_DEPTH][class] =
          CQ_MAX(sounds[CQ_SOUND_DEPTH][class], step->sounds[CQ_SOUND_DEPTH][class]);
      sounds[CQ_SPAN_LATER_HALF][class] +=
          later * under_top_line(step, class) + (float)(2 * i + 3 >= count) * pushed;
    }
  }
  float most = 1.0F;
  for (int class = 0; class < 12; ++class) {
    most = CQ_MAX(most, steps[0]->sounds[CQ_SOUND_SCALE][class]);
  }
  for (int class = 0; class < 12; ++class) {
    for (int sound = CQ_SOUND_UNDER_HELD; sound <= CQ_SOUND_TOP_HELD; ++sound) {
      sounds[sound][class] = CQ_MIN(sounds[sound][class] / (float)count, 1.2F);
    }
    for (int sound = CQ_SOUND_COVERED; sound <= CQ_SOUND_ON_BEAT; ++sound) {
      sounds[sound][class] = saturated(sounds[sound][class]);
    }
    sounds[CQ_SOUND_PUSHED][class] = saturated(steps[count - 1]->sounds[CQ_SOUND_PUSHED][class]);
    sounds[CQ_SOUND_LATELY][class] = steps[0]->sounds[CQ_SOUND_LATELY][class];
    sounds[CQ_SOUND_SCALE][class] = saturated(2 * steps[0]->sounds[CQ_SOUND_SCALE][class] / most);
    sounds[CQ_SPAN_PUSHED_IN][class] =
        before ? saturated(before->sounds[CQ_SOUND_PUSHED][class]) : 0.0F;
    sounds[CQ_SPAN_OPENING][class] = saturated(under_top_line(steps[0], class));
    sounds[CQ_SPAN_LATER_HALF][class] = saturated(sounds[CQ_SPAN_LATER_HALF][class]);
  }
}

static void pool_bass(cq_span* span, const cq_step* before, const cq_step* const* steps, int count)
{
  enum {
    OCTAVE_OF_BASS = 7 // A walking bass may rise this far above its first note
  };
  // A pushed chord brings its own bass only if nothing as low is played on the beat.
  const int pushed = before ? before->pushed_bass : CQ_PITCHES;
  int bass = pushed + OCTAVE_OF_BASS < steps[0]->bass ? pushed : steps[0]->bass;
  int lowest = bass;
  for (int i = 0; i < count; ++i) {
    const int here = CQ_MIN(steps[i]->lowest, i + 1 < count ? steps[i]->pushed_bass : CQ_PITCHES);
    bass = bass == CQ_PITCHES ? here : bass;
    lowest = CQ_MIN(lowest, here);
    if (i > 0 && here < CQ_PITCHES && here <= bass + OCTAVE_OF_BASS) {
      span->sounds[CQ_SPAN_LATER_BASS][here % 12] = 1.0F;
    }
  }
  span->bass = (uint8_t)bass;
  span->lowest = (uint8_t)lowest;
  if (bass < CQ_PITCHES) {
    span->sounds[CQ_SPAN_BASS][bass % 12] = 1.0F;
    span->sounds[CQ_SPAN_LOWEST][lowest % 12] = 1.0F;
    span->traits[CQ_SPAN_BASS_DEPTH] = CQ_CLAMP((float)(55 - bass) / 18, -1.0F, 1.0F);
    span->traits[CQ_SPAN_BASS_STRUCK] = (float)(bass == steps[0]->lowest);
  }
}

CQ_WIDE void cq_span_pool(cq_span* span, const cq_step* before, const cq_step* const* steps,
                          int count)
{
  memset(span, 0, sizeof *span);
  pool_sounds(span, before, steps, count);
  pool_bass(span, before, steps, count);
  const cq_step* first = steps[0];
  float* traits = span->traits;
  traits[CQ_SPAN_ONE] = 1.0F;
  traits[CQ_SPAN_STEPS + CQ_MIN(count, CQ_LONGEST_SPAN) - 1] = 1.0F;
  traits[CQ_SPAN_STARTS_BAR] = (float)(first->in_bar == 0);
  traits[CQ_SPAN_STARTS_HALF_BAR] = (float)(2 * first->in_bar == cq_metre_bar(first->metre));
  traits[CQ_SPAN_SLOWNESS] = CQ_MIN(2 * first->seconds - 1.0F, 1.0F);
  traits[CQ_SPAN_POLYPHONY] = 1.0F - CQ_MIN(2 * steps[count - 1]->polyphony, 1.0F);
  traits[CQ_SPAN_STEPWISE] = 2 * steps[count - 1]->stepwise;
  for (int sound = 0; sound < CQ_SPAN_SOUNDS; ++sound) {
    for (int class = 0; class < 12; ++class) {
      span->sounds[sound][class] *= (float)(span->sounds[sound][class] >= faint);
    }
  }
}

CQ_WIDE void cq_span_score(const cq_span* span, const float* weights, cq_hidden_layer hidden[12],
                           float scores[CQ_CHORD_LABELS])
{
  const cq_perceptron net = cq_span_network(weights);
  // The amounts that are not zero, listed by pitch class.
  struct {
    int row;
    float amount;
  } inputs[12 * CQ_SPAN_SOUNDS];
  int ends[12];
  int count = 0;
  for (int class = 0; class < 12; ++class) {
    for (int sound = 0; sound < CQ_SPAN_SOUNDS; ++sound) {
      inputs[count].row = cq_span_input(sound, 0) * CQ_SPAN_UNITS;
      inputs[count].amount = span->sounds[sound][class];
      count += span->sounds[sound][class] > 0;
    }
    ends[class] = count;
  }
  cq_hidden_layer shared = {0};
  cq_perceptron_feed(net, span->traits, 0, CQ_SPAN_TRAITS, &shared);
  for (int root = 0; root < 12; ++root) {
    cq_hidden_layer sums;
    cq_floats_copy(sums.at, shared.at, CQ_SPAN_UNITS);
    for (int class = 0, i = 0; class < 12; ++class) {
      const float* rows = cq_perceptron_row(net, cq_pitch_class(class - root));
      for (; i < ends[class]; ++i) {
        cq_floats_add(sums.at, rows + inputs[i].row, inputs[i].amount, CQ_SPAN_UNITS);
      }
    }
    for (int quality = 0; quality < CQ_SPAN_QUALITIES; ++quality) {
      scores[root * CQ_SPAN_QUALITIES + quality] = cq_perceptron_output(net, &sums, quality);
    }
    cq_floats_copy(hidden[root].at, sums.at, CQ_SPAN_UNITS);
  }
}
