#include "memory/journal/journal.h"

#include "consequent/base.h"
#include "memory/journal/takes.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

#include <zlib.h>

enum {
  MOST = 256
};

static const char tune[] = "C4 D4 E4 F4 G4 A4 G4 E4 F4 D4 B3 G3 C4/2 E4/2 D4 C4*2";
static const char other_tune[] = "C4 E4 G4 F4 E4 D4 G4 F4 F4 E4 D4 B3 C4*4";

typedef struct {
  cq_note notes[MOST];
  size_t count;
} part;

static part typed(const char* text)
{
  part music = {0};
  music.count = melody_read(text, (cq_metre){4, 4}, music.notes, MOST);
  return music;
}

static void record(cq_journal* journal, const part* music, size_t from, size_t to, cq_ticks song)
{
  for (size_t i = from; i < to; ++i) {
    const cq_note* note = &music->notes[i];
    const cq_played played = {*note, song == CQ_NOWHERE ? song : song + cq_note_start(note), 0.0,
                              0};
    assert_int_equal(cq_journal_record(journal, &played), CQ_OK);
  }
}

static size_t pass(cq_journal* journal, const part* music, size_t from, size_t to, cq_ticks song)
{
  const size_t before = cq_journal_note_count(journal);
  record(journal, music, from, to, song);
  assert_int_equal(cq_journal_end_take(journal), CQ_OK);
  return cq_journal_note_count(journal) - before;
}

static cq_bytes saved(const cq_journal* journal)
{
  cq_bytes bytes = {0};
  assert_int_equal(cq_journal_write(journal, &bytes), CQ_OK);
  return bytes;
}

static void assert_same_and_free(cq_bytes a, cq_bytes b)
{
  assert_int_equal(a.size, b.size);
  assert_memory_equal(a.data, b.data, a.size);
  free(a.data);
  free(b.data);
}

static part random_part(cq_random* random, size_t count, bool human)
{
  static const cq_metre metres[] = {{4, 4}, {6, 8}, {7, 16}};
  part music = {.count = count};
  cq_note note = {.metre = metres[0], .tempo = 100.0F, .velocity = 80};
  for (size_t i = 0; i < count; ++i) {
    const int32_t gap = (1 + (int32_t)cq_random_below(random, 4)) * CQ_QUARTER / 4;
    note.onset += gap;
    note.in_bar = (note.in_bar + gap) % cq_metre_bar(note.metre);
    note.pitch = (uint8_t)(55 + cq_random_below(random, 24));
    note.length = gap;
    if (human) {
      note.deviation = (10 + (int32_t)cq_random_below(random, 40)) * (i % 2 ? 1 : -1);
      note.length += (int32_t)cq_random_below(random, 200);
      note.velocity = (uint8_t)(1 + cq_random_below(random, 127));
      if (!cq_random_below(random, 20)) {
        note.metre = metres[cq_random_below(random, CQ_COUNT(metres))];
        note.tempo = 60.0F + 100.0F * (float)cq_random_unit(random);
        note.in_bar = 0;
      }
    }
    music.notes[i] = note;
  }
  return music;
}

TEST(every_field_survives_saving)
{
  cq_random random = {1};
  cq_journal* journal = cq_journal_new();
  part parts[20];
  for (size_t t = 0; t < CQ_COUNT(parts); ++t) {
    parts[t] = random_part(&random, 1 + cq_random_below(&random, MOST), true);
    pass(journal, &parts[t], 0, parts[t].count, t % 2 ? CQ_NOWHERE : (cq_ticks)t * 999999 - 5000);
  }
  const cq_bytes bytes = saved(journal);
  cq_journal* restored = NULL;
  assert_int_equal(cq_journal_read(bytes.data, bytes.size, &restored), CQ_OK);
  assert_int_equal(cq_journal_take_count(restored), CQ_COUNT(parts));
  for (size_t t = 0; t < CQ_COUNT(parts); ++t) {
    const cq_take take = cq_journal_take(restored, t);
    const cq_note* given = parts[t].notes;
    assert_int_equal(take.count, parts[t].count);
    assert_int_equal(take.song, cq_journal_take(journal, t).song);
    for (size_t i = 0; i < take.count; ++i) {
      const cq_note* note = &take.notes[i];
      assert_int_equal(note->onset, given[i].onset - given[0].onset + given[0].in_bar);
      assert_true(note->deviation == given[i].deviation && note->length == given[i].length &&
                  note->in_bar == given[i].in_bar && note->tempo == given[i].tempo &&
                  cq_metre_equals(note->metre, given[i].metre) && note->pitch == given[i].pitch &&
                  note->velocity == given[i].velocity);
    }
  }
  assert_same_and_free(bytes, saved(restored));
  cq_journal_free(restored);
  cq_journal_free(journal);
}

TEST(quantised_music_takes_under_eight_bytes_a_note)
{
  cq_random random = {2};
  cq_journal* journal = cq_journal_new();
  const part music = random_part(&random, 32, false);
  pass(journal, &music, 0, music.count, 0);
  const cq_bytes bytes = saved(journal);
  assert_in_range(bytes.size, 1, 8 * music.count);
  free(bytes.data);
  cq_journal_free(journal);
}

TEST(an_open_take_is_saved_as_if_closed)
{
  const part music = typed(tune);
  cq_journal* journal = cq_journal_new();
  record(journal, &music, 0, music.count - 1, 0);
  const cq_note* last = &music.notes[music.count - 1];
  cq_journal* open = cq_journal_snapshot(journal, &(cq_played){*last, last->onset, 0.0, 0}, 1);
  assert_false(cq_takes_equal(cq_journal_takes(open), cq_journal_takes(journal)));
  assert_int_equal(pass(journal, &music, music.count - 1, music.count, 0), 1);
  assert_true(cq_takes_equal(cq_journal_takes(open), cq_journal_takes(journal)));
  assert_same_and_free(saved(open), saved(journal));
  cq_journal_free(open);
  cq_journal_free(journal);
}

TEST(a_snapshot_outlives_its_journal_unchanged)
{
  const part music = typed(tune);
  cq_journal* journal = cq_journal_new();
  pass(journal, &music, 0, music.count, CQ_NOWHERE);
  record(journal, &music, 0, 5, CQ_NOWHERE);
  cq_journal* copy = cq_journal_snapshot(journal, NULL, 0);
  const cq_bytes before = saved(copy);
  pass(journal, &music, 5, music.count, CQ_NOWHERE);
  cq_journal_free(journal);
  assert_int_equal(cq_journal_note_count(copy), music.count + 5);
  assert_same_and_free(before, saved(copy));
  cq_journal_free(copy);
}

// Each take is the tune from one of its notes on, at a place of its own in the song.
static cq_journal* journal_of(const size_t* takes, size_t count)
{
  const part music = typed(tune);
  cq_journal* journal = cq_journal_new();
  for (size_t t = 0; t < count; ++t) {
    for (size_t i = takes[t] % music.count; i < music.count; ++i) {
      const cq_played played = {music.notes[i], music.notes[i].onset + (cq_ticks)takes[t] * 100000,
                                0, 0};
      assert_int_equal(cq_journal_record(journal, &played), CQ_OK);
    }
    assert_int_equal(cq_journal_end_take(journal), CQ_OK);
  }
  return journal;
}

TEST(spliced_takes_are_as_if_recorded_there)
{
  enum {
    POOL = 24
  };
  const part music = typed(tune);
  const cq_note* last = &music.notes[music.count - 1];
  cq_random random = {1};
  for (int round = 0; round < 200; ++round) {
    size_t pool[POOL];
    size_t wanted[POOL];
    const size_t own = cq_random_below(&random, POOL / 2);
    const size_t given = cq_random_below(&random, POOL / 2);
    const size_t first = cq_random_below(&random, own + 1);
    const size_t end = first + cq_random_below(&random, own - first + 1);
    const size_t count = own - (end - first) + given;
    for (size_t t = 0; t < POOL; ++t) {
      pool[t] = t;
      wanted[t] = t < first ? t : t < first + given ? own + t - first : end + t - first - given;
    }
    cq_journal* journals[] = {journal_of(pool, own), journal_of(pool + own, given),
                              journal_of(wanted, count), journal_of(pool + first, end - first)};
    cq_takes takes = cq_takes_copy(cq_journal_takes(journals[0]));
    cq_takes removed = {0};
    cq_takes_append(&removed, &takes, first, end);
    cq_takes_splice(&takes, first, end, cq_journal_takes(journals[1]));
    cq_journal_free(journals[0]);
    journals[0] = cq_journal_of_takes(&takes);
    assert_same_and_free(saved(journals[0]), saved(journals[2]));
    assert_true(cq_takes_equal(&removed, cq_journal_takes(journals[3])));
    cq_takes_free(&takes);
    cq_takes_free(&removed);
    for (size_t t = 0; t < POOL; ++t) {
      const cq_played played = {*last, last->onset + (cq_ticks)t * 100000, 0, 0};
      assert_int_equal(cq_journal_holds(journals[0], &played),
                       t < first || (t >= end && t < own + given));
    }
    for (size_t n = 0; n < CQ_COUNT(journals); ++n) {
      cq_journal_free(journals[n]);
    }
  }
}

TEST(any_part_of_a_region_is_learnt_once)
{
  const part music = typed(tune);
  cq_journal* first = cq_journal_new();
  assert_int_equal(pass(first, &music, 0, music.count, 0), music.count);
  const cq_bytes bytes = saved(first);
  cq_journal* journal = NULL;
  assert_int_equal(cq_journal_read(bytes.data, bytes.size, &journal), CQ_OK);
  for (size_t from = 0; from < music.count; ++from) {
    for (size_t to = from + 1; to <= music.count; ++to) {
      part cut_short = music;
      cut_short.notes[to - 1].length = 100;
      assert_int_equal(pass(journal, &cut_short, from, to, (cq_ticks)(to % 3) - 1), 0);
    }
  }
  assert_same_and_free(bytes, saved(journal));
  cq_journal_free(first);
  cq_journal_free(journal);
}

TEST(playing_further_learns_only_the_rest)
{
  const part music = typed(tune);
  cq_journal* journal = cq_journal_new();
  assert_int_equal(pass(journal, &music, 0, 9, 0), 9);
  assert_int_equal(pass(journal, &music, 0, 11, 0), 2);
  assert_int_equal(pass(journal, &music, 0, music.count, 0), music.count - 11);
  assert_int_equal(pass(journal, &music, 0, music.count, 0), 0);
  cq_journal_free(journal);
}

TEST(new_playing_is_learnt_whole_where_notes_coincide)
{
  const part music = typed(tune);
  const part other = typed(other_tune);
  cq_journal* journal = cq_journal_new();
  pass(journal, &music, 0, music.count, 0);
  assert_int_equal(pass(journal, &other, 0, other.count, 0), other.count);
  assert_int_equal(pass(journal, &music, 0, music.count, 16 * CQ_QUARTER), music.count);
  assert_int_equal(pass(journal, &music, 0, music.count, CQ_NOWHERE), music.count);
  assert_int_equal(pass(journal, &music, 0, music.count, CQ_NOWHERE), music.count);

  cq_random random = {3};
  for (int lap = 0; lap < 200; ++lap) {
    const part improvised = random_part(&random, 24, false);
    assert_int_equal(pass(journal, &improvised, 0, improvised.count, 0), improvised.count);
    assert_int_equal(pass(journal, &improvised, 0, improvised.count, 0), 0);
  }
  cq_journal_free(journal);
}

static int by_onset_then_pitch(const void* a, const void* b)
{
  const cq_note* x = a;
  const cq_note* y = b;
  return x->onset != y->onset ? (x->onset > y->onset) - (x->onset < y->onset) : x->pitch - y->pitch;
}

TEST(a_player_over_a_looped_region_is_learnt_without_it)
{
  const part region = typed("C2 G2 E2 G2 F2 A2 G2 B2 C2 E2 F2 G2 C2 G2 C2*2");
  cq_random random = {4};
  cq_journal* journal = cq_journal_new();
  for (int lap = 0; lap < 10; ++lap) {
    part both = random_part(&random, 20, true);
    memcpy(both.notes + both.count, region.notes, region.count * sizeof(cq_note));
    both.count += region.count;
    qsort(both.notes, both.count, sizeof(cq_note), by_onset_then_pitch);
    assert_int_equal(pass(journal, &both, 0, both.count, 0), lap ? 20 : both.count);
  }
  cq_journal_free(journal);
}

static cq_status read_status(const uint8_t* data, size_t size)
{
  cq_journal* journal = NULL;
  const cq_status status = cq_journal_read(data, size, &journal);
  assert_true((status == CQ_OK) == (journal != NULL));
  cq_journal_free(journal);
  return status;
}

static void reseal(cq_bytes* bytes)
{
  const uLong crc = crc32_z(0, bytes->data, bytes->size - 4);
  for (unsigned i = 0; i < 4; ++i) {
    bytes->data[bytes->size - 4 + i] = (uint8_t)(crc >> (8 * i));
  }
}

TEST(damage_and_newer_versions_are_told_apart)
{
  const part music = typed(tune);
  cq_journal* journal = cq_journal_new();
  pass(journal, &music, 0, music.count, 0);
  cq_bytes bytes = saved(journal);
  for (size_t i = 0; i < bytes.size; ++i) {
    assert_int_equal(read_status(bytes.data, i), CQ_DAMAGED);
    bytes.data[i] ^= 0x10U;
    assert_int_equal(read_status(bytes.data, bytes.size), CQ_DAMAGED);
    bytes.data[i] ^= 0x10U;
  }
  ++bytes.data[4];
  reseal(&bytes);
  assert_int_equal(read_status(bytes.data, bytes.size), CQ_TOO_NEW);
  free(bytes.data);
  cq_journal_free(journal);
}

TEST(a_full_journal_refuses_and_loses_nothing)
{
  const part music = typed(tune);
  cq_journal* journal = cq_journal_new();
  while (cq_journal_add_take(journal, music.notes, 15, CQ_ORIGIN_PLAYED) == CQ_OK) {
  }
  assert_int_equal(cq_journal_note_count(journal), CQ_MOST_JOURNAL_NOTES / 15 * 15);
  record(journal, &music, 0, CQ_MOST_JOURNAL_NOTES % 15, 0);
  assert_int_equal(cq_journal_record(journal, &(cq_played){music.notes[9], 9999, 0.0, 0}), CQ_FULL);
  const cq_bytes bytes = saved(journal);
  cq_journal_free(journal);
  assert_int_equal(cq_journal_read(bytes.data, bytes.size, &journal), CQ_OK);
  assert_int_equal(cq_journal_note_count(journal), CQ_MOST_JOURNAL_NOTES);
  free(bytes.data);
  cq_journal_free(journal);
}

// So many notes to a beat for as long as the region lasts, above it or among its notes.
static part solo_over(const part* region, cq_random* random, int per_beat, bool human, int lowest)
{
  const cq_note* last = &region->notes[region->count - 1];
  const int32_t step = CQ_QUARTER / per_beat;
  part solo = {0};
  for (cq_ticks onset = 0; onset < last->onset + last->length; onset += step) {
    cq_note* note = &solo.notes[solo.count++];
    *note = *last;
    note->onset = onset;
    note->in_bar = (int32_t)(onset % (4 * CQ_QUARTER));
    note->pitch = (uint8_t)(lowest + (int)cq_random_below(random, 20));
    note->length = step / 2 + (int32_t)cq_random_below(random, (size_t)step / 2);
    note->deviation = human ? (int32_t)cq_random_below(random, 81) - 40 : 0;
  }
  return solo;
}

TEST(a_loop_is_learnt_once_however_short_it_is_and_however_fast_the_solo)
{
  static const char* const loops[] = {"C2*4",
                                      "C2*2 G2*2",
                                      "C2 G2 A2 F2",
                                      "C3+E3+G3*4",
                                      "C3+E3+G3*4 G2+B2+D3*4 A2+C3+E3*4 F2+A2+C3*4",
                                      "C2*8 F2*8"};
  cq_random random = {5};
  size_t lost = 0;
  for (size_t n = 0; n < 8 * CQ_COUNT(loops); ++n) {
    const part region = typed(loops[n / 8]);
    // A solo that is quantised too can only be told from a loop of three notes or more.
    const bool human = n % 2 || region.count < 3;
    cq_journal* journal = cq_journal_new();
    for (int lap = 0; lap < 20; ++lap) {
      part both = solo_over(&region, &random, n & 2U ? 12 : 1, human, n & 4U ? 56 : 72);
      const size_t solo = both.count;
      memcpy(both.notes + solo, region.notes, region.count * sizeof(cq_note));
      both.count += region.count;
      qsort(both.notes, both.count, sizeof(cq_note), by_onset_then_pitch);
      const size_t wanted = lap ? solo : both.count;
      const size_t learnt = pass(journal, &both, 0, both.count, 0);
      assert_in_range(learnt, 0, wanted);
      lost += wanted - learnt;
    }
    cq_journal_free(journal);
  }
  // Of some 60,000 notes of the solos, a few are the very same as in an earlier lap.
  assert_in_range(lost, 0, 30);
}

TEST(a_tune_that_is_practised_lap_after_lap_is_learnt_every_time)
{
  cq_random random = {6};
  for (int quantised = 0; quantised < 2; ++quantised) {
    cq_journal* journal = cq_journal_new();
    size_t lost = 0;
    for (int lap = 0; lap < 50; ++lap) {
      // Either the keyboard has one velocity, or the host quantises what comes in.
      part music = typed(tune);
      for (cq_note* note = music.notes; note < music.notes + music.count; ++note) {
        note->length -= 150 + (int32_t)(60 * cq_random_normal(&random));
        note->deviation = quantised ? 0 : (int32_t)(40 * cq_random_normal(&random));
        note->velocity = quantised ? (uint8_t)(80 + 10 * cq_random_normal(&random)) : 80;
      }
      lost += music.count - pass(journal, &music, 0, music.count, 0);
    }
    assert_in_range(lost, 0, cq_journal_note_count(journal) / 100);
    cq_journal_free(journal);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_field_survives_saving),
      cmocka_unit_test(quantised_music_takes_under_eight_bytes_a_note),
      cmocka_unit_test(an_open_take_is_saved_as_if_closed),
      cmocka_unit_test(a_snapshot_outlives_its_journal_unchanged),
      cmocka_unit_test(spliced_takes_are_as_if_recorded_there),
      cmocka_unit_test(any_part_of_a_region_is_learnt_once),
      cmocka_unit_test(playing_further_learns_only_the_rest),
      cmocka_unit_test(new_playing_is_learnt_whole_where_notes_coincide),
      cmocka_unit_test(a_player_over_a_looped_region_is_learnt_without_it),
      cmocka_unit_test(damage_and_newer_versions_are_told_apart),
      cmocka_unit_test(a_full_journal_refuses_and_loses_nothing),
      cmocka_unit_test(a_loop_is_learnt_once_however_short_it_is_and_however_fast_the_solo),
      cmocka_unit_test(a_tune_that_is_practised_lap_after_lap_is_learnt_every_time),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
