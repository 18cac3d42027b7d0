// Fits the profiles for music with chords. The songs and charts that the benchmark measures are
// left out.

#include "tools/fit_key/fit.h"

enum {
  EXCERPT_NOTES = 200,
  SHORT_EXCERPT_NOTES = 64, // Classical music seldom stays in one key for longer
};

static excerpt* add_excerpt(excerpts* all, const cq_heard* notes, size_t count, int key,
                            float weight)
{
  // The relative key has the same notes, and those who label songs often disagree about the two.
  static const float relative = 0.1F;
  excerpt* added = excerpt_add(all, 2 * count + 1, key, weight);
  added->truth[cq_key_relative(key)] = relative;
  cq_key_context context = {0};
  cq_chord_context chords = {0};
  for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
    key_sign* sign = &added->signs[added->count];
    if (cq_chord_cues(&chords, heard, sign->amounts + CQ_KEY_CUES)) {
      sign->pitch = heard->chord.root;
      sign = &added->signs[++added->count];
    }
    cq_key_cues(&context, heard, sign->amounts);
    sign->pitch = heard->note.pitch;
    ++added->count;
  }
  return added;
}

// The first note from `first` on that starts a bar, or the piece's count.
static size_t next_bar(const heard_piece* piece, size_t first)
{
  while (first < piece->count &&
         (piece->notes[first].note.in_bar > 0 || piece->notes[first - 1].note.in_bar == 0)) {
    ++first;
  }
  return first;
}

// An excerpt from the middle of a piece may start on any chord.
static void begin_midway(excerpt* added)
{
  for (size_t i = 0; i < added->count; ++i) {
    float* amounts = added->signs[i].amounts;
    amounts[CQ_KEY_CUE_FIRST] = amounts[CQ_KEY_CUE_FIRST_DOWNBEAT] = 0.0F;
    amounts[CQ_KEY_CUES + CQ_CHORD_CUE_FIRST] = 0.0F;
  }
}

static void add_song(excerpts* all, const heard_piece* song)
{
  for (size_t first = 0; first + EXCERPT_NOTES <= song->count;
       first = next_bar(song, first + EXCERPT_NOTES / 2)) {
    const int key = heard_key_named(song->truth[first].key);
    if (key >= 0 && key == heard_key_named(song->truth[first + EXCERPT_NOTES - 1].key)) {
      excerpt* added =
          add_excerpt(all, song->notes + first, EXCERPT_NOTES, key, first ? 1.0F : 2.0F);
      if (first) {
        begin_midway(added);
      }
    }
  }
}

static void add_open_piece(excerpts* all, const heard_piece* piece, int key, size_t index)
{
  enum {
    MOST_OF_A_PIECE = 4
  };
  (void)index;
  size_t left = MOST_OF_A_PIECE;
  for (size_t first = 0; left > 0 && first + SHORT_EXCERPT_NOTES <= piece->count;
       first = next_bar(piece, first + SHORT_EXCERPT_NOTES)) {
    const cq_heard* notes = piece->notes + first;
    const cq_heard* last = &notes[SHORT_EXCERPT_NOTES - 1];
    if (!last->chord.implied &&
        (!first || stays_in(piece, notes->note.onset, last->note.onset, key))) {
      excerpt* added = add_excerpt(all, notes, SHORT_EXCERPT_NOTES, key, first ? 1.0F : 2.0F);
      if (first) {
        begin_midway(added);
      }
      --left;
    }
  }
}

// Takes a rendition from its start or from midway, and frees it.
static excerpt* add_rendition(excerpts* all, heard_piece played, int key, cq_random* random)
{
  const size_t first =
      cq_random_unit(random) < 0.6 ? cq_random_below(random, played.count / 2 + 1) : 0;
  const size_t count = CQ_MIN(played.count - first, (size_t)2 * EXCERPT_NOTES);
  excerpt* added = add_excerpt(all, played.notes + first, count, key, 1.0F);
  if (first) {
    begin_midway(added);
  }
  heard_piece_free(&played);
  return added;
}

// A chart names only its tonic. It is minor if that root has a minor third more often than not.
static int key_of_chart(const chord_sheet* sheet)
{
  cq_ticks major = 0;
  for (const sheet_chord* each = sheet->chords; each < sheet->chords + sheet->count; ++each) {
    const unsigned tones = each->chord.root == sheet->tonic ? cq_chord_classes(each->chord) : 0;
    major += (each->end - each->start) *
             (cq_has_class(tones, sheet->tonic + 4) - cq_has_class(tones, sheet->tonic + 3));
  }
  return sheet->tonic + (major < 0 ? 12 : 0);
}

static void add_charts(excerpts* all, cq_random* random)
{
  enum {
    RENDITIONS = 3
  };
  sheet_book pop = sheet_book_read("pop");
  for (size_t i = 0; i < RENDITIONS * pop.count; ++i) {
    const chord_sheet* sheet = &pop.sheets[i / RENDITIONS];
    if (!sheet_book_is_test(&pop, i / RENDITIONS) && sheet->tonic >= 0) {
      const int key = key_of_chart(sheet);
      excerpt* added = add_rendition(all, play_opening(*sheet, random), key, random);
      added->truth[CQ_BLUES + key % 12] = key < 12 ? 0.1F : 0.0F; // Some rock songs are blues
    }
  }
  sheet_book_free(&pop);
}

static void add_choruses(excerpts* all, cq_random* random)
{
  enum {
    RENDITIONS = 2200
  };
  for (int i = 0; i < RENDITIONS; ++i) {
    int key = 0;
    const heard_piece played = play_any_chorus(&key, random);
    excerpt* added = add_rendition(all, played, key % CQ_BLUES, random);
    if (key == CQ_BLUES) {
      added->truth[0] = added->truth[cq_key_relative(0)] = 0.0F;
      added->truth[CQ_BLUES] = 1.0F;
    }
  }
}

void fit_harmony(void)
{
  excerpts all = {0};
  cq_corpus songs = cq_corpus_open("songs");
  for (size_t i = 0; i < songs.count; ++i) {
    if (!cq_corpus_is_test(&songs, i)) {
      heard_piece song = heard_piece_read(&songs, i, true, TOUCH_AS_WRITTEN);
      add_song(&all, &song);
      heard_piece_free(&song);
    }
  }
  cq_corpus_free(&songs);
  for_open_pieces(&all, add_open_piece);
  cq_random random = {1};
  add_charts(&all, &random);
  add_choruses(&all, &random);
  fit_profiles(&all, (profile_fit){.table = "perception/key/harmony_profiles",
                                   .command = "fit_key harmony",
                                   .cues = CQ_HARMONY_CUES,
                                   .keys = CQ_HARMONY_KEYS,
                                   .steps = 40000,
                                   .rate = 0.2F,
                                   .decay = 0.01F});
}
