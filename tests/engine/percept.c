#include "memory/journal/percept.h"

#include "consequent/base.h"
#include "memory/journal/journal.h"
#include "perception/listener.h"
#include "support/envelope.h"
#include "tests/support/test.h"

#include <stdlib.h>

#include <zlib.h>

enum {
  NOTES = 3000,
  SECTION = 125, // Notes in one key and texture
  STAMPS = 1 << 21,
  STAMP_SIZE = 3, // Saved
};

static const cq_envelope envelope = {{'C', 'Q', 'J', 'N'}, 3, 1 << 20, 1, false};
static cq_note piece[NOTES];

// Melody, counterpoint, chords and drums, in every mode.
static int compose_piece(void** state)
{
  (void)state;
  cq_random random = {1};
  cq_ticks onset = 0;
  for (size_t n = 0; n < NOTES;) {
    const size_t section = n / SECTION;
    const cq_key key = cq_key_of_mode((uint8_t)(section * 5 % 12), (cq_church_mode)(section % 7));
    const cq_metre metre = {section % 3 ? 4 : 3, 4};
    const int32_t gap = (1 << cq_random_below(&random, 3)) * CQ_QUARTER / 2;
    const size_t parts = 1 + section % 4;
    for (size_t part = 0; part < parts && n < NOTES; ++part) {
      const size_t step = 32 + part * (section % 8 < 4 ? 5 : 2) + cq_random_below(&random, 2) +
                          (parts == 1 ? cq_random_below(&random, 6) : 0);
      if (part == 0 || section % 8 >= 4 || cq_random_below(&random, 3)) {
        piece[n++] = (cq_note){.onset = onset,
                               .length = gap,
                               .in_bar = (int32_t)(onset % cq_metre_bar(metre)),
                               .tempo = CQ_DEFAULT_TEMPO,
                               .metre = metre,
                               .channel = section == 9 && !part ? CQ_DRUM_CHANNEL : 0,
                               .kind = section == 9 && !part ? CQ_NOTE_DRUM : CQ_NOTE_PITCHED,
                               .pitch = (uint8_t)cq_key_pitch(key, (int)step),
                               .velocity = 80};
      }
    }
    onset += gap + (cq_random_below(&random, 12) ? 0 : CQ_QUARTER);
  }
  return 0;
}

static cq_journal* journal_of_piece(void)
{
  cq_journal* journal = cq_journal_new();
  assert_int_equal(cq_journal_add_take(journal, piece, NOTES, CQ_ORIGIN_PLAYED), CQ_OK);
  return journal;
}

static cq_bytes body_of(cq_journal* journal)
{
  cq_bytes saved = {0};
  cq_bytes body = {0};
  assert_int_equal(cq_journal_write(journal, &saved), CQ_OK);
  assert_int_equal(cq_envelope_open(&envelope, saved.data, saved.size, &body), CQ_OK);
  free(saved.data);
  cq_journal_free(journal);
  return body;
}

static cq_status open_body(const cq_bytes* body, cq_journal** journal)
{
  cq_bytes saved = {0};
  assert_int_equal(cq_envelope_seal(&envelope, body, &saved), CQ_OK);
  const cq_status status = cq_journal_read(saved.data, saved.size, journal);
  free(saved.data);
  return status;
}

static uint8_t* percepts_in(const cq_bytes* body)
{
  return body->data + body->size - (size_t)CQ_PERCEPT_SIZE * NOTES;
}

TEST(the_stamp_is_this_listeners)
{
  const cq_bytes body = body_of(journal_of_piece());
  // If this fails, the listener hears otherwise: give CQ_LISTENER_STAMP the first number.
  assert_int_equal(crc32(0, percepts_in(&body), CQ_PERCEPT_SIZE * NOTES) % STAMPS,
                   CQ_LISTENER_STAMP);
  free(body.data);
}

TEST(a_restored_journal_has_what_a_listener_hears)
{
  const cq_bytes body = body_of(journal_of_piece());
  cq_journal* journal = NULL;
  assert_int_equal(open_body(&body, &journal), CQ_OK);
  cq_listener* listener = cq_listener_new();
  size_t count = 0;
  size_t under_chords = 0;
  size_t phrases = 0;
  for (size_t n = 0; n <= NOTES; ++n) {
    (n < NOTES ? cq_listener_hear(listener, &piece[n], 0, NULL)
               : cq_listener_flush(listener, NULL));
    for (cq_heard heard; cq_listener_next(listener, &heard);) {
      const cq_heard kept = cq_journal_heard(journal, 0, count++);
      assert_true(kept.note.onset == heard.note.onset && kept.voice == heard.voice &&
                  kept.voice_start == heard.voice_start && kept.under_chord == heard.under_chord &&
                  kept.phrase_start == heard.phrase_start);
      assert_true(kept.key.tonic == heard.key.tonic && kept.key.minor == heard.key.minor &&
                  kept.key.mode == heard.key.mode && kept.key.scale == heard.key.scale);
      assert_float_equal(kept.key.confidence, heard.key.confidence - 0.025F, 0.0251F);
      under_chords += kept.under_chord;
      phrases += kept.phrase_start;
    }
  }
  assert_true(count == NOTES && under_chords > 100 && phrases > 100);
  cq_listener_free(listener);
  cq_journal_free(journal);
  free(body.data);
}

TEST(saved_percepts_count_only_with_this_stamp)
{
  const cq_bytes right = body_of(journal_of_piece());
  cq_bytes body = body_of(journal_of_piece());
  cq_journal* journal = NULL;
  percepts_in(&body)[0] ^= 7U;
  assert_int_equal(open_body(&body, &journal), CQ_OK);
  assert_int_equal(cq_journal_heard(journal, 0, 0).voice, 7);
  cq_journal_free(journal);

  // Another stamp, and then none, as in version 1.
  percepts_in(&body)[-STAMP_SIZE] ^= 1U;
  for (int round = 0; round < 2; ++round) {
    assert_int_equal(open_body(&body, &journal), CQ_OK);
    const cq_bytes again = body_of(journal);
    assert_int_equal(again.size, right.size);
    assert_memory_equal(again.data, right.data, right.size);
    free(again.data);
    body.size = (size_t)(percepts_in(&right) - right.data) - STAMP_SIZE;
  }
  free(body.data);
  free(right.data);
}

TEST(percepts_that_no_listener_could_have_are_damage)
{
  cq_bytes body = body_of(journal_of_piece());
  cq_journal* journal = NULL;
  for (size_t byte = 0; byte < 3; ++byte) {
    uint8_t* field = percepts_in(&body) + byte * NOTES;
    const uint8_t before = *field;
    *field = UINT8_MAX;
    assert_int_equal(open_body(&body, &journal), CQ_DAMAGED);
    *field = before;
  }
  --body.size;
  assert_int_equal(open_body(&body, &journal), CQ_DAMAGED);
  free(body.data);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_stamp_is_this_listeners),
      cmocka_unit_test(a_restored_journal_has_what_a_listener_hears),
      cmocka_unit_test(saved_percepts_count_only_with_this_stamp),
      cmocka_unit_test(percepts_that_no_listener_could_have_are_damage),
  };
  return cmocka_run_group_tests(tests, compose_piece, NULL);
}
