#include "consequent/view.h"
#include "consequent/base.h"
#include "partner/echo.h"
#include "tests/support/melody.h"
#include "tests/support/session.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define SEQUENCE "G4 A4/2 B4/2 D5 B4 | C5 B4/2 A4/2 F#4 D4 | A4 B4/2 C5/2 E5 C5 | B4 A4 D4*2"

static cq_moment now_of(const session* s)
{
  return (cq_moment){(double)s->now * cq_seconds_per_tick(CQ_DEFAULT_TEMPO), s->now};
}

static cq_view* new_view(void)
{
  cq_view* view = calloc(1, sizeof(cq_view));
  assert_non_null(view);
  return view;
}

static cq_bytes whole(cq_view* view)
{
  cq_bytes bytes = {0};
  cq_view_write(view, &(cq_view_digest){{0}}, &bytes);
  assert_false(bytes.failed);
  return bytes;
}

TEST(it_shows_the_playing_its_motifs_and_the_answer_before_it_sounds)
{
  session* s = session_rolling();
  cq_view* view = new_view();
  session_play(s, SEQUENCE, 0.95);
  cq_view_update(view, s->partner, now_of(s), 0);
  assert_int_equal(view->activity, CQ_ACTIVITY_LISTENING);
  assert_int_equal(view->heard_count, 18);
  assert_true(view->key.tonic == 7 && view->song_origin == 0 && !view->fresh);
  assert_true(view->marks[0].first && view->marks[10].first && view->marks[0].motif == 1 &&
              view->marks[10].motif == 1);

  session_wait_until(s, 4 * BAR + BEAT * 3 / 4);
  cq_view_update(view, s->partner, now_of(s), 0);
  const cq_cue* cue = &s->cues[s->cue_count - 1];
  assert_int_equal(view->activity, CQ_ACTIVITY_READY);
  assert_true(view->cued && view->heard_count == 18 && !view->answer_count);
  assert_int_equal(view->offer.count, cue->count);
  for (size_t i = 0; i < cue->count; ++i) {
    assert_int_equal(view->offer.notes[i].note.pitch, cue->notes[i].pitch);
  }

  // What the player cuts off never sounded.
  session_wait_until(s, 6 * BAR + BEAT / 8);
  session_key(s, 60, 80);
  cq_view_update(view, s->partner, now_of(s), 0);
  size_t sounded = 0;
  while (cue->notes[sounded].onset < s->now) {
    ++sounded;
  }
  assert_true(!view->fresh && view->holding && view->answer_count == 1);
  assert_int_equal(view->answers[0].count, sounded);
  assert_int_equal(view->heard_count, 18 + sounded + 1);
  free(view);
  session_free(s);
}

TEST(changes_alone_keep_a_reader_whole_and_the_stamp_misses_none)
{
  session* s = session_rolling();
  cq_view* written = new_view();
  cq_view* read = new_view();
  cq_view_digest sent = {{0}};
  cq_random random = {3};
  uint64_t stamp = 0;
  size_t quiet = 0;
  for (int step = 0; step < 300; ++step) {
    const size_t what = cq_random_below(&random, 24);
    session_wait_until(s, s->now + BEAT * 2 / 3);
    if (what < 2) {
      session_play(s, what ? "C4+E4 D4/2 E4/2 G4" : "A4/3 B4/3 C5/3 D5*2", 0.9);
    } else if (what == 2) {
      session_command(s, (cq_command_id)cq_random_below(&random, CQ_COMMAND_COUNT), 0);
    }
    cq_bytes changes = {0};
    cq_view_update(written, s->partner, now_of(s), 0);
    cq_view_write(written, &sent, &changes);
    const uint64_t new_stamp = cq_view_stamp(s->partner, now_of(s));
    assert_true(new_stamp != stamp || !changes.size);
    quiet += new_stamp == stamp;
    stamp = new_stamp;
    assert_true(cq_view_read(read, changes.data, changes.size));
    const cq_bytes a = whole(written);
    const cq_bytes b = whole(read);
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
    free(a.data);
    free(b.data);
    free(changes.data);
  }
  assert_true(quiet > 100);
  free(written);
  free(read);
  session_free(s);
}

static size_t hear(const char* text, cq_ticks start, cq_heard* heard)
{
  cq_note notes[32];
  const size_t count = melody_read(text, (cq_metre){4, 4}, notes, CQ_COUNT(notes));
  for (size_t i = 0; i < count; ++i) {
    heard[i] = (cq_heard){.note = notes[i]};
    heard[i].note.onset += start;
  }
  return count;
}

TEST(an_echo_is_found_at_another_pitch_and_only_if_it_is_there)
{
  cq_heard played[32];
  const size_t count = hear(SEQUENCE, 0, played);
  cq_view* view = new_view();
  cq_shown_phrase* phrase = &view->offer;
  phrase->start = 4 * BAR;
  phrase->count = hear("C6*3 E5 D5/2 C5/2 A4 F#4 F#4*2", phrase->start, phrase->notes);
  const cq_echo echo = cq_find_echo(played, count, phrase);
  assert_int_equal(echo.count, 5);
  assert_true(echo.heard[0] == 5 && echo.offered[0] == 1);

  phrase->count = hear("C4*2 C5/4 C4/4 C5*3 C5 C4/3", phrase->start, phrase->notes);
  assert_int_equal(cq_find_echo(played, count, phrase).count, 0);
  free(view);
}

TEST(a_sketch_takes_the_place_of_the_context_and_yields_to_the_player)
{
  session* s = session_new();
  cq_view* view = new_view();
  session_play(s, SEQUENCE, 0.95);
  session_wait_until(s, 5 * BAR);
  const cq_placed_note notes[] = {{8, 8, 52}, {0, 4, 48}, {9, 0, 99}, {4, 4, 200}, {4, 4, 50}};
  for (size_t i = 0; i < CQ_COUNT(notes); ++i) {
    session_send(s, (cq_event){.type = CQ_EVENT_SKETCH, .sketch = {(uint8_t)(i + 1), notes[i]}});
  }
  session_command(s, CQ_COMMAND_PLAY_SKETCH, 0);
  session_wait_until(s, s->now + 10);
  const cq_cue* sketch = &s->cues[s->cue_count - 2];
  const cq_cue* answer = &s->cues[s->cue_count - 1];
  assert_true(sketch->count == 3 && sketch->notes[0].pitch == 48 && sketch->notes[2].pitch == 52);
  assert_true(answer->count && llabs(answer->start - sketch->end) <= 1);
  assert_in_range(answer->notes[0].pitch, 40, 60);
  assert_true(sketch->yields_from <= s->now && answer->yields_from <= s->now);
  cq_view_update(view, s->partner, now_of(s), 0);
  assert_int_equal(view->heard_count, 3);

  session_play(s, "G4 A4", 0.95);
  cq_view_update(view, s->partner, now_of(s), 0);
  assert_int_equal(view->heard[view->heard_count - 1].note.pitch, 69);
  assert_int_equal(cq_partner_report(s->partner).notes_learnt, 20);
  free(view);
  session_free(s);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_shows_the_playing_its_motifs_and_the_answer_before_it_sounds),
      cmocka_unit_test(changes_alone_keep_a_reader_whole_and_the_stamp_misses_none),
      cmocka_unit_test(an_echo_is_found_at_another_pitch_and_only_if_it_is_there),
      cmocka_unit_test(a_sketch_takes_the_place_of_the_context_and_yields_to_the_player),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
