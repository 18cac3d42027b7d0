#include "perception/beat/quantiser.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

// Costs are negative natural logarithms of probability.

static const int32_t starting_values[] = {960,  1920, 480,  3840, 240, 320, 1440, 720, 1200, 640,
                                          1280, 1600, 2880, 120,  192, 384, 576,  768, 360,  160};

// A membership window reaches this share of its centre to each side (1/v in the thesis), and
// classifies above this threshold (lambda).
static const float window = 0.2F;
static const float threshold = 0.5F;

// A human's onsets scatter this far about the beat, in seconds: at first, at least and at most.
static const float usual_jitter = 0.026F;
static const float least_jitter = 0.016F;
static const float most_jitter = 0.04F;

// The two halves of a swung beat lie between 4:3 and 5:2, and are first expected near 2:1.
static const float lightest_swing = 550.0F;
static const float usual_swing = 625.0F;
static const float heaviest_swing = 685.0F;

typedef struct {
  int32_t parts;
  float cost;
} division;

enum {
  SWING = 1,    // The index of the swung halves, in a simple beat
  TRIPLETS = 3, // Likewise
};

static const division simple_divisions[CQ_DIVISIONS] = {{2, 0.3F}, {2, 1.7F}, {4, 1.6F}, {3, 3.2F},
                                                        {6, 6.0F}, {8, 6.5F}, {5, 8.0F}, {1, 0.0F}};
static const division compound_divisions[CQ_DIVISIONS] = {
    {3, 0.3F}, {9, 8.0F}, {6, 1.8F}, {2, 4.0F}, {12, 6.5F}, {4, 7.0F}, {5, 9.0F}, {1, 0.0F}};

// The parts of a quarter that a sequencer may use, simplest first.
static const division exact_divisions[] = {{1, 0.0F},  {2, 0.3F}, {4, 0.8F},  {3, 1.0F},  {8, 2.0F},
                                           {6, 2.0F},  {5, 2.8F}, {16, 4.5F}, {12, 4.5F}, {7, 5.0F},
                                           {10, 5.0F}, {9, 5.5F}, {24, 6.0F}, {32, 6.0F}};

void cq_quantiser_reset(cq_quantiser* quantiser)
{
  *quantiser = (cq_quantiser){.cluster_count = CQ_COUNT(starting_values), .jitter = usual_jitter};
  for (size_t i = 0; i < quantiser->cluster_count; ++i) {
    quantiser->clusters[i] = (cq_cluster){starting_values[i], (float)starting_values[i]};
  }
}

static float membership(const cq_cluster* cluster, float played)
{
  return 1.0F - fabsf(played - cluster->centre) / (window * cluster->centre);
}

// Halfway, as in the thesis, but never so far that the cluster's own value would fall outside it.
static void shift_centre(cq_cluster* cluster, float played)
{
  const float value = (float)cluster->value;
  const float reach = 0.25F * window * value;
  const float centre = (cluster->centre + played) / 2.0F;
  cluster->centre = fminf(fmaxf(centre, value - reach), value + reach);
}

static size_t best_cluster(const cq_quantiser* quantiser, float played)
{
  size_t best = quantiser->cluster_count;
  float most = threshold;
  for (size_t i = 0; i < quantiser->cluster_count; ++i) {
    const float degree = membership(&quantiser->clusters[i], played);
    if (degree > most) {
      most = degree;
      best = i;
    }
  }
  return best;
}

int32_t cq_quantise_input(cq_quantiser* quantiser, float played)
{
  const size_t best = best_cluster(quantiser, played);
  if (best < quantiser->cluster_count) {
    shift_centre(&quantiser->clusters[best], played);
    return quantiser->clusters[best].value;
  }
  const int32_t value = (int32_t)lrintf(played);
  if (value > 0 && quantiser->cluster_count < CQ_CLUSTERS) {
    quantiser->clusters[quantiser->cluster_count++] = (cq_cluster){value, played};
  }
  return value;
}

// A note played by hand lands exactly on some fine division a third of the time, by chance. So such
// a division is believed only in a run of notes, or after several exact beats.
static float coincidence_cost(const cq_quantiser* quantiser, int32_t parts, const cq_onset* onsets,
                              size_t count)
{
  const float full_cost = 6.0F;
  int32_t chords = 0;
  for (size_t i = 0; i < count; ++i) {
    chords += i == 0 || onsets[i].played != onsets[i - 1].played;
  }
  const float proof = fmaxf(quantiser->exactness, 0.0F);
  return parts > 6 && parts != 8 && chords < 3 ? full_cost * (1.0F - proof * proof) : 0.0F;
}

// Reads the beat as a sequencer's. A stray note among exact ones joins its chord, or else takes
// the note value that its cluster has.
static float read_exactly(const cq_quantiser* quantiser, cq_onset* onsets, size_t count)
{
  const float stray_cost = 9.0F;
  float cost = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    cq_onset* onset = &onsets[i];
    float own = stray_cost;
    onset->exact = false;
    for (size_t d = 0; d < CQ_COUNT(exact_divisions) && !onset->exact; ++d) {
      const int32_t parts = exact_divisions[d].parts;
      const int32_t part = (onset->played * parts + CQ_QUARTER / 2) / CQ_QUARTER;
      if (abs(part * CQ_QUARTER - onset->played * parts) <= CQ_ROUNDING_TICKS * parts) {
        onset->written = (part * CQ_QUARTER + parts / 2) / parts;
        onset->exact = true;
        own = exact_divisions[d].cost + coincidence_cost(quantiser, parts, onsets, count);
      }
    }
    if (!onset->exact) {
      const int32_t step = CQ_QUARTER / 8;
      onset->written = (onset->played + step / 2) / step * step;
      const size_t best = best_cluster(quantiser, (float)onset->played);
      if (onset->in_chord && i > 0) {
        onset->written = onsets[i - 1].written;
      } else if (best < quantiser->cluster_count && onset->written % (2 * step) != 0) {
        onset->written = quantiser->clusters[best].value;
      }
    }
    if (i == 0 || !onset->exact || onset->written != onsets[i - 1].written) {
      cost += own;
    }
  }
  return cost;
}

// A sequencer's swing: the one note or chord inside the beat is a late half, and not a triplet.
static void read_exact_swing(cq_onset* onsets, size_t count)
{
  int32_t late = 0;
  for (size_t i = 0; i < count; ++i) {
    if (!onsets[i].exact || onsets[i].written % CQ_QUARTER != 0) {
      if (late != 0 && onsets[i].played != late) {
        return;
      }
      late = onsets[i].played;
    }
  }
  if (late <= CQ_QUARTER / 2 + CQ_ROUNDING_TICKS || (float)late > heaviest_swing ||
      abs(late - 2 * CQ_QUARTER / 3) <= CQ_ROUNDING_TICKS) {
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    if (onsets[i].played == late) {
      onsets[i] = (cq_onset){late, CQ_QUARTER / 2, onsets[i].in_chord, false};
    }
  }
}

// A beat as a human played it.
typedef struct {
  const division* divisions;
  float length;
  float jitter;
  float swing; // Where a swung half is expected
} human_beat;

// The mean time of the chord that starts at `*index`, which is moved past it. The first note
// counts double, since a rolled chord starts nearer its beat than it ends.
static float chord_time(const cq_onset* onsets, size_t count, size_t* index)
{
  const size_t first = *index;
  float sum = (float)onsets[first].played;
  do {
    sum += (float)onsets[(*index)++].played;
  } while (*index < count && onsets[*index].in_chord);
  return sum / (float)(*index - first + 1);
}

typedef struct {
  float cost;
  float offbeat; // When the last note inside the beat was played, or 0 if there is none
  float scatter; // The mean square of the errors, as a share of the jitter's
} reading;

static reading read_division(const human_beat* beat, size_t index, cq_onset* onsets, size_t count,
                             bool write)
{
  const int32_t parts = beat->divisions[index].parts;
  const bool swung = beat->divisions == simple_divisions && index == SWING;
  const float step = beat->length / (float)parts;
  // A note's chance under this jitter, against that of an exact note within its rounding.
  const float spread = logf(2.5F * beat->jitter / (2 * CQ_ROUNDING_TICKS + 1));
  reading result = {0};
  float chords = 0.0F;
  int32_t last_part = -1;
  float last_time = 0.0F;
  int32_t inner = 0;
  unsigned struck = 0; // A bit for each part
  for (size_t i = 0; i < count;) {
    const size_t first = i;
    const float time = chord_time(onsets, count, &i);
    int32_t part = (int32_t)(time / step + 0.5F);
    if (swung) {
      part = (time > beat->swing / 2.0F) + (time > (beat->swing + beat->length) / 2.0F);
    }
    // Notes too far apart for a chord take a place each, where there is room.
    const float apart = fmaxf(0.0F, (time - last_time) / beat->jitter - 2.0F);
    if (part <= last_part) {
      const float late = ((float)(last_part + 1) * step - time) / beat->jitter;
      const bool moves = last_part < parts && late * late < 4.0F * apart;
      part = last_part + moves;
      result.cost += moves ? 0.0F : 2.0F * apart;
    }
    part = part > parts ? parts : part;
    const float expected = swung && part == 1 ? beat->swing : (float)part * step;
    const float error = (time - expected) / beat->jitter;
    result.cost += spread + error * error / 2.0F;
    result.scatter += (error * error - result.scatter) / ++chords;
    if (part > 0 && part < parts && part != last_part) {
      result.offbeat = time;
      struck |= 1U << (unsigned)part;
      ++inner;
    }
    for (size_t j = first; write && j < i; ++j) {
      onsets[j].written = (int32_t)lrintf((float)part * step);
      onsets[j].exact = false;
    }
    last_part = part;
    last_time = time;
  }
  // Tuplets are seldom played with gaps, and the finest parts seldom without the middle.
  const bool tuplet = parts % 2 == 1 ? index != 0 : parts == 6 && index > TRIPLETS;
  result.cost += tuplet ? 1.2F * (float)(parts - 1 - inner) : 0.0F;
  if (parts > 2 && !(struck & 1U << (unsigned)(parts / 2 + parts % 2))) {
    result.cost += struck & 2U ? 2.5F : parts == 4 ? 0.8F : 0.0F;
  }
  return result;
}

// Swing moves the centre of the half beat's cluster further than any other may go.
static cq_cluster* half_beat(cq_quantiser* quantiser)
{
  return &quantiser->clusters[2];
}

static void learn_division(cq_quantiser* quantiser, const human_beat* beat, size_t index,
                           float offbeat)
{
  const float memory = 0.75F;
  for (size_t i = 0; i < CQ_DIVISIONS; ++i) {
    quantiser->habit[i] = memory * quantiser->habit[i] + (i == index ? 1.0F - memory : 0.0F);
  }
  const float played = offbeat * CQ_QUARTER / beat->length;
  if (beat->divisions == simple_divisions && index == SWING) {
    const float centre = beat->swing * CQ_QUARTER / beat->length;
    half_beat(quantiser)->centre =
        fminf(fmaxf(centre + (played - centre) / 4.0F, lightest_swing), heaviest_swing);
  } else if (index == 0) {
    shift_centre(half_beat(quantiser), CQ_QUARTER / 2.0F);
  } else if (quantiser->habit[SWING] < 1.0F - memory) {
    cq_quantise_input(quantiser, played);
  }
}

// A player who swings seldom plays straight, and the other way round.
static float rivalry(const cq_quantiser* quantiser, const human_beat* beat, size_t index)
{
  if (beat->divisions != simple_divisions || beat->divisions[index].parts == 1) {
    return 0.0F;
  }
  return index == SWING ? 4.0F * sqrtf(quantiser->habit[0]) : 2.0F * quantiser->habit[SWING];
}

void cq_quantise_beat(cq_quantiser* quantiser, int32_t beat, float tempo, cq_onset* onsets,
                      size_t count)
{
  const float exact_cost = read_exactly(quantiser, onsets, count) - 7.0F * quantiser->exactness;
  const float centre = half_beat(quantiser)->centre;
  const human_beat human = {
      .divisions = CQ_QUARTER % beat != 0 && beat % 9 == 0 ? compound_divisions : simple_divisions,
      .length = (float)beat,
      .jitter = fmaxf(quantiser->jitter / (float)cq_seconds_per_tick(tempo), CQ_QUARTER / 40.0F),
      .swing = (centre < lightest_swing ? usual_swing : centre) * (float)beat / CQ_QUARTER,
  };
  size_t best = CQ_DIVISIONS;
  reading least = {.cost = exact_cost};
  for (size_t i = 0; i < CQ_DIVISIONS && least.cost > 0.0F; ++i) {
    const float prior = human.divisions[i].cost * (1.0F - 0.9F * sqrtf(quantiser->habit[i])) +
                        rivalry(quantiser, &human, i);
    if (prior < least.cost) {
      reading tried = read_division(&human, i, onsets, count, false);
      tried.cost += prior;
      if (tried.cost < least.cost) {
        least = tried;
        best = i;
      }
    }
  }
  quantiser->exactness = (quantiser->exactness + (best == CQ_DIVISIONS ? 1.0F : -1.0F)) / 2.0F;
  if (best == CQ_DIVISIONS && beat == CQ_QUARTER) {
    read_exact_swing(onsets, count);
  } else if (best < CQ_DIVISIONS) {
    read_division(&human, best, onsets, count, true);
    const float jitter = quantiser->jitter * sqrtf(0.87F + 0.15F * fminf(least.scatter, 4.0F));
    quantiser->jitter = fminf(fmaxf(jitter, least_jitter), most_jitter);
    if (least.offbeat > 0.0F) {
      learn_division(quantiser, &human, best, least.offbeat);
    }
  }
}
