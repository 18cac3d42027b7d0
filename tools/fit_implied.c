// fit_implied: counts the model of the chords that a tune implies, and writes its table. Run
// fit_follower afterwards, since its network listens to this model.
//
// It learns from the tunes of the training half of `songs`, and from the lead sheets that may ship.

#include "band/implied.h"
#include "tests/support/lead_sheets.h"
#include "tests/support/require.h"
#include "tools/support/table.h"

#include <stdlib.h>

// Each idiom's counts are smoothed with so many that are shared out as in all idioms and degrees.
static const float next_prior = 10;
static const float note_prior = 60;
static const float change_prior = 10;

// A tune's notes are far from independent, so each counts for only this much.
static const float strong_weight = 0.7F;
static const float weak_weight = 0.75F;
static const float held_weight = 0.3F;
static const float later_weight = 0.5F;

// A song has many more beats than a lead sheet, and repeats them more.
static const float song_weight = 0.15F;

// New roots in a beat.
static const float quick_changes = 0.23F;

enum {
  LEAST_SHARERS = 3,
  MOST_BEATS = 1024,
  MOST_PIECES = 1024
};

typedef struct {
  given_piece given;
  given_kind kind;
  bool held_out;
  cq_tune_beat beats[MOST_BEATS];
  cq_chord chords[MOST_BEATS];
  int count;
  int step;
} piece;

static void hear_beats(piece* self)
{
  const cq_midi_file* file = &self->given.file;
  const cq_grid grid = {0, 0, 1, (float)file->timings[0].tempo, file->timings[0].metre};
  cq_recent_keys keys = {0};
  self->step = cq_metre_chord_step(grid.metre);
  for (; self->count < MOST_BEATS && keys.count < file->note_count; ++self->count) {
    const cq_ticks beat = (cq_ticks)self->count * self->step;
    while (keys.count < file->note_count && file->notes[keys.count].onset < beat + self->step) {
      const cq_midi_note* note = &file->notes[keys.count];
      cq_recent_keys_add(&keys,
                         (cq_recent_key){note->onset, note->onset + note->length, 0, note->pitch});
    }
    const cq_chord_beat step = cq_chord_beat_near(&grid, (double)beat);
    const cq_beat_keys played = cq_keys_at_beat(&keys, step, CQ_PITCHES);
    self->beats[self->count] = cq_tune_beat_of(&played, step.place);
    const sheet_chord* truth = sheet_at(&self->given.sheet, beat);
    self->chords[self->count] = truth && keys.count ? truth->chord : (cq_chord){0};
  }
}

static int chord_number(cq_chord chord, int tonic)
{
  const unsigned classes = cq_chord_classes(chord);
  const int kind = cq_has_class(classes, chord.root + 3)    ? 1
                   : cq_has_class(classes, chord.root + 10) ? 2
                                                            : 0;
  return 12 * kind + cq_pitch_class(chord.root - tonic);
}

// The key whose scale, tonic chord and dominant fill most of the piece. From 12 on it is minor.
static int find_key(const piece* self)
{
  const unsigned major = 0xAB5;
  const unsigned minor = 0x5AD;
  const int dominant_seventh = 24 + 7;
  float best = -1;
  int found = 0;
  for (int key = 0; key < 24; ++key) {
    const unsigned scale = cq_classes_moved(key < 12 ? major : minor, (unsigned)key % 12);
    float score = 0;
    for (int i = 0; i < self->count; ++i) {
      const int chord = chord_number(self->chords[i], key);
      const unsigned* notes = self->beats[i].classes;
      score += (notes[CQ_IMPLIED_STRONG] | notes[CQ_IMPLIED_WEAK] | notes[CQ_IMPLIED_HELD]) & scale
                   ? 2
                   : 0;
      if (self->chords[i].quality != CQ_NO_CHORD) {
        score += chord == key / 12 * 12      ? 1
                 : chord == dominant_seventh ? 0.8F
                 : chord == 7                ? 0.4F
                                             : 0;
      }
    }
    found = score > best ? key : found;
    best = fmaxf(score, best);
  }
  return found;
}

static bool changes_quickly(const piece* self)
{
  int changes = 0;
  for (int i = 1; i < self->count; ++i) {
    changes += self->chords[i].root != self->chords[i - 1].root;
  }
  return (float)changes > quick_changes * (float)self->count;
}

typedef struct {
  cq_implied_model seen;
  float beats[CQ_IMPLIED_IDIOMS][CQ_BAR_PLACES][CQ_IMPLIED_CHORDS];
  float steps[3][CQ_IMPLIED_CHORDS]; // From each kind of chord, as if it stood on the tonic
  float intervals[CQ_IMPLIED_NOTE_KINDS][3][12]; // Above each kind's root
  float degrees[CQ_IMPLIED_IDIOMS][12];
  float chords[CQ_IMPLIED_IDIOMS][CQ_IMPLIED_CHORDS];
} counts;

static int seen_from(int chord, int other)
{
  return other / 12 * 12 + cq_pitch_class(other - chord);
}

static void count_piece(counts* all, const piece* self)
{
  const int key = find_key(self);
  const int idiom = key >= 12 ? 3 : self->kind == GIVEN_SONG_TUNE ? 2 : changes_quickly(self);
  const float weight = self->kind == GIVEN_SONG_TUNE ? song_weight : 1;
  cq_implied_idiom* seen = &all->seen.idioms[idiom];
  for (int i = 0, last = -1; i < self->count; ++i) {
    if (self->chords[i].quality == CQ_NO_CHORD) {
      continue;
    }
    const cq_tune_beat beat = self->beats[i];
    const int chord = chord_number(self->chords[i], key);
    if (last < 0) {
      seen->first[chord] += weight;
    } else {
      all->beats[idiom][beat.place][last] += weight;
    }
    if (last >= 0 && chord != last) {
      seen->changes[beat.place][last] += weight;
      seen->next[last][chord] += weight;
      all->steps[last / 12][seen_from(last, chord)] += weight;
      all->chords[idiom][chord] += weight;
    }
    last = chord;
    for (int kind = 0; kind < CQ_IMPLIED_NOTE_KINDS; ++kind) {
      for (int degree = 0; degree < 12; ++degree) {
        const float count = cq_has_class(beat.classes[kind], key + degree) ? weight : 0;
        seen->notes[kind][chord][degree] += count;
        all->intervals[kind][chord / 12][cq_pitch_class(degree - chord)] += count;
        all->degrees[idiom][degree] += count;
      }
    }
  }
}

// Keeps only what several pieces share.
static void count_pieces(counts* all, const piece* pieces, size_t count)
{
  static int sharers[CQ_COUNT(all->seen.all)];
  for (const piece* each = pieces; each < pieces + count; ++each) {
    if (!each->held_out) {
      const cq_implied_model before = all->seen;
      count_piece(all, each);
      for (size_t i = 0; i < CQ_COUNT(sharers); ++i) {
        sharers[i] += all->seen.all[i] > before.all[i];
      }
    }
  }
  for (size_t i = 0; i < CQ_COUNT(sharers); ++i) {
    all->seen.all[i] = sharers[i] < LEAST_SHARERS ? 0 : all->seen.all[i];
  }
}

static float sum_of(const float* values, int count)
{
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    sum += values[i];
  }
  return sum;
}

// Turns counts into shares, after adding `weight` more in the proportions of `prior`.
static void smooth(float* seen, const float* prior, float weight, int count)
{
  const float total = sum_of(seen, count) + weight;
  const float scale = weight / sum_of(prior, count);
  for (int i = 0; i < count; ++i) {
    seen[i] = (seen[i] + scale * prior[i]) / total;
  }
}

static void estimate_chord(const counts* all, int index, int chord, cq_implied_idiom* idiom)
{
  const float weights[] = {strong_weight, weak_weight, held_weight, later_weight};
  float prior[CQ_IMPLIED_CHORDS];
  for (int to = 0; to < CQ_IMPLIED_CHORDS; ++to) {
    prior[to] = all->steps[chord / 12][seen_from(chord, to)] * sqrtf(all->chords[index][to] + 1);
  }
  smooth(idiom->next[chord], prior, next_prior, CQ_IMPLIED_CHORDS);
  for (int place = 0; place < CQ_BAR_PLACES; ++place) {
    const float* beats = all->beats[index][place];
    const float usual = sum_of(all->seen.idioms[index].changes[place], CQ_IMPLIED_CHORDS) /
                        sum_of(beats, CQ_IMPLIED_CHORDS);
    float* change = &idiom->changes[place][chord];
    *change = (*change + change_prior * usual) / (beats[chord] + change_prior);
  }
  for (int kind = 0; kind < CQ_IMPLIED_NOTE_KINDS; ++kind) {
    float* notes = idiom->notes[kind][chord];
    for (int degree = 0; degree < 12; ++degree) {
      prior[degree] = (all->intervals[kind][chord / 12][cq_pitch_class(degree - chord)] + 1) *
                      sqrtf(all->degrees[index][degree] + 1);
    }
    smooth(notes, prior, note_prior, 12);
    for (int degree = 0; degree < 12; ++degree) {
      notes[degree] = powf(12 * notes[degree] + 0.01F, weights[kind]);
    }
  }
}

typedef struct {
  const piece* piece;
  const cq_implied_model* model;
  cq_followed_tune tune;
  int next; // Beat
} playing;

// A bass_source: the likeliest root.
static int root_at(void* handle, cq_ticks time)
{
  playing* self = handle;
  const piece* given = self->piece;
  for (; self->next < CQ_MIN(time / given->step, given->count - 1); ++self->next) {
    cq_implied_hear(&self->tune, self->model, given->beats[self->next]);
  }
  cq_tune_beat beat = given->beats[self->next];
  beat.classes[CQ_IMPLIED_LATER] = 0;
  const cq_implied_guess guess = cq_implied_guess_at(&self->tune, self->model, beat);
  int best = 0;
  for (int root = 0; root < 12; ++root) {
    best = guess.roots[root] > guess.roots[best] ? root : best;
  }
  return best;
}

static size_t read_pieces(piece* pieces)
{
  size_t count = 0;
  for (given_kind kind = 0; kind <= GIVEN_SONG_TUNE; kind += GIVEN_SONG_TUNE) {
    cq_corpus corpus = given_corpus(kind);
    for (size_t i = 0; i < corpus.count && count < MOST_PIECES; ++i) {
      piece* added = &pieces[count];
      *added = (piece){.given = given_read(&corpus, kind, i),
                       .kind = kind,
                       .held_out = given_is_test(&corpus, kind, i)};
      if (added->given.file.timing_count == 1 && added->given.file.note_count) {
        hear_beats(added);
        ++count;
      } else {
        given_free(&added->given);
      }
    }
    cq_corpus_free(&corpus);
  }
  return count;
}

int main(void)
{
  static piece pieces[MOST_PIECES];
  static counts all;
  const size_t count = read_pieces(pieces);
  count_pieces(&all, pieces, count);
  cq_implied_model model = all.seen;
  for (int i = 0; i < CQ_IMPLIED_IDIOMS; ++i) {
    smooth(model.idioms[i].first, all.chords[i], next_prior, CQ_IMPLIED_CHORDS);
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      estimate_chord(&all, i, chord, &model.idioms[i]);
    }
  }
  bass_score scores[2][2] = {0};
  for (piece* each = pieces; each < pieces + count; ++each) {
    given_score_bass(&each->given, root_at, &(playing){.piece = each, .model = &model},
                     &scores[each->kind == GIVEN_SONG_TUNE][each->held_out]);
    given_free(&each->given);
  }
  for (int i = 0; i < 4; ++i) {
    const bass_score* score = &scores[i / 2][i % 2];
    printf("%s, %s: right %.3f, roots %.2f\n", i < 2 ? "lead sheets" : "songs",
           i % 2 ? "held out" : "learnt", score->right / score->places,
           score->bass_roots / score->sheet_roots);
  }
  table_write("band/implied_model", "fit_implied", model.all, CQ_COUNT(model.all), 4);
  return 0;
}
