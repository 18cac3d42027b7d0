#include "consequent/base.h"
#include "perception/listener.h"
#include "tests/support/melody.h"
#include "tests/support/mozart.h"
#include "tests/support/phrase_score.h"
#include "tests/support/stray_notes.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

enum {
  MOST = 600
};

typedef struct {
  cq_note notes[MOST];
  size_t count;
} piece;

static const char twinkle[] =
    "C4 C4 G4 G4 A4 A4 G4*2 F4 F4 E4 E4 D4 D4 C4*2 G4 G4 F4 F4 E4 E4 D4*2 G4 G4 F4 F4 E4 E4 D4*2";

static piece typed(const char* text, uint8_t beats)
{
  piece result;
  result.count = melody_read(text, (cq_metre){beats, 4}, result.notes, MOST);
  return result;
}

// Through the whole listener. `expected` lists a channel's starts, counting its notes from 0.
static void assert_starts(const piece* music, int channel, const char* expected)
{
  cq_listener* listener = cq_listener_new();
  assert_non_null(listener);
  char starts[4 * MOST] = "";
  int number = 0;
  for (size_t i = 0; i <= music->count; ++i) {
    if (i < music->count) {
      cq_listener_hear(listener, &music->notes[i], 0, NULL);
    } else {
      cq_listener_flush(listener, NULL);
    }
    for (cq_heard heard; cq_listener_next(listener, &heard);) {
      if (heard.note.channel == channel && heard.phrase_start) {
        const size_t length = strlen(starts);
        snprintf(starts + length, sizeof(starts) - length, length ? " %d" : "%d", number);
      }
      number += heard.note.channel == channel;
    }
  }
  cq_listener_free(listener);
  assert_string_equal(starts, expected);
}

TEST(phrases_are_the_same_at_any_tempo_and_touch)
{
  static const float tempos[] = {60, 120, 180};
  static const float touches[] = {0.3F, 0.8F, 1.05F};
  for (size_t i = 0; i < CQ_COUNT(tempos) * CQ_COUNT(touches); ++i) {
    piece music = typed(twinkle, 4);
    for (size_t n = 0; n < music.count; ++n) {
      music.notes[n].tempo = tempos[i / CQ_COUNT(touches)];
      music.notes[n].length =
          (int32_t)((float)music.notes[n].length * touches[i % CQ_COUNT(touches)]);
    }
    assert_starts(&music, 0, "0 7 14 21");
  }
}

TEST(a_phrase_starts_with_its_upbeat)
{
  const piece music = typed("r*2 G4*0.75 G4/4 A4 G4 C5 B4*2 G4*0.75 G4/4 A4 G4 D5 C5*2 G4*0.75 "
                            "G4/4 G5 E5 C5 B4 A4 F5*0.75 F5/4 E5 C5 D5 C5*2",
                            3);
  assert_starts(&music, 0, "0 6 12 19");
}

TEST(metre_and_parallelism_part_phrases_of_even_notes)
{
  const piece music =
      typed("r*3 G4 C5 C5 D5 E5 F5 E5 D5 G4 C5 C5 D5 E5 F5 D5 C5 G4 C5 C5 D5 E5 F5 E5 D5", 4);
  assert_starts(&music, 0, "0 8 16");
}

TEST(mozart_40_is_phrased_between_its_segments)
{
  const piece music = typed(MOZART_40, 4);
  assert_starts(&music, 0, "0 10 20 30");
}

TEST(a_pause_ends_even_the_shortest_phrase)
{
  const piece music = typed("C4 D4 r*5 E4 r*4 F4 G4 A4", 4);
  assert_starts(&music, 0, "0 2 3");
}

TEST(each_voice_has_its_own_phrases)
{
  const piece leader = typed(twinkle, 4);
  piece canon = {.count = 0};
  for (size_t i = 0, j = 0; j < leader.count; ++canon.count) {
    cq_note follower = leader.notes[j];
    follower.onset += 4 * CQ_QUARTER;
    follower.pitch += 12;
    follower.channel = 1;
    const bool leads = i < leader.count && leader.notes[i].onset <= follower.onset;
    canon.notes[canon.count] = leads ? leader.notes[i++] : follower;
    j += !leads;
  }
  assert_starts(&canon, 0, "0 7 14 21");
  assert_starts(&canon, 1, "0 7 14 21");
}

TEST(any_notes_come_out_in_order_within_four_seconds)
{
  static cq_heard notes[MOST];
  static cq_phrase_finder finder;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    stray_notes(seed, notes, MOST);
    finder = (cq_phrase_finder){0};
    size_t out = 0;
    for (size_t i = 0; i < MOST; ++i) {
      cq_phrase_finder_hear(&finder, &notes[i]);
      if (i + 1 == MOST) {
        cq_phrase_finder_flush(&finder);
      }
      for (cq_heard heard; cq_heard_queue_next(&finder.queue, &heard); ++out) {
        assert_int_equal(heard.tag, out);
        assert_true(heard.phrase_start ? heard.segment_start && !heard.under_chord
                                       : !heard.voice_start);
      }
      const cq_ticks waiting = notes[i].note.onset - notes[CQ_MIN(out, i)].note.onset;
      assert_true((double)waiting * cq_seconds_per_tick(notes[i].note.tempo) < 4);
    }
    assert_int_equal(out, MOST);
  }
}

TEST(folk_songs_held_out_from_fitting_reach_the_target)
{
  NEED_CORPORA();
  cq_corpus corpus = cq_corpus_open("essen");
  double sum = 0;
  double count = 0;
  for (size_t i = 0; i < corpus.count; i += 5) {
    if (cq_corpus_is_test(&corpus, i)) {
      heard_piece song = heard_piece_read(&corpus, i, true, TOUCH_AS_WRITTEN);
      sum += phrases_f1(&song, song.notes);
      count += 1;
      heard_piece_free(&song);
    }
  }
  cq_corpus_free(&corpus);
  assert_true(sum / count >= 0.77);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(phrases_are_the_same_at_any_tempo_and_touch),
      cmocka_unit_test(a_phrase_starts_with_its_upbeat),
      cmocka_unit_test(metre_and_parallelism_part_phrases_of_even_notes),
      cmocka_unit_test(mozart_40_is_phrased_between_its_segments),
      cmocka_unit_test(a_pause_ends_even_the_shortest_phrase),
      cmocka_unit_test(each_voice_has_its_own_phrases),
      cmocka_unit_test(any_notes_come_out_in_order_within_four_seconds),
      cmocka_unit_test(folk_songs_held_out_from_fitting_reach_the_target),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
