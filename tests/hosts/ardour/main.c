// The plugin in real Ardour. It plays on channel 2, to be told from the track's own notes.
// A loaded machine may hold the worker up in live passes, so those may lack a note or two.

#include "consequent/base.h"
#include "tests/hosts/ardour/session.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

static double quarters(const ardour_pass* pass, int64_t frame)
{
  return (double)frame / ARDOUR_RATE * pass->tempo / 60;
}

static void assert_on_grid(const ardour_pass* pass, const own_notes* notes, double step)
{
  for (size_t i = 0; i < notes->count; ++i) {
    assert_true(fabs(remainder(quarters(pass, notes->items[i].on), step)) < 0.002);
  }
}

TEST(answers_a_jig_records_it_and_exports_the_same)
{
  const cq_metre metre = {6, 8};
  cq_note tune[32];
  cq_midi_note notes[CQ_COUNT(tune)];
  cq_midi_file jig = {.notes = notes, .end = 4 * (cq_ticks)cq_metre_bar(metre)};
  jig.note_count = melody_read("G4/2 B4/2 D5/2 G5 D5/2 | E5/2 C5/2 A4/2 F#4 A4/2 | "
                               "G4/2 B4/2 D5/2 C5/2 B4/2 A4/2 | B4 G4/2 D4*1.5",
                               metre, tune, CQ_COUNT(tune));
  for (size_t i = 0; i < jig.note_count; ++i) {
    notes[i] = (cq_midi_note){
        .onset = tune[i].onset, .length = tune[i].length, .pitch = tune[i].pitch, .velocity = 80};
  }
  ardour_pass pass = {
      "jig", &jig, 167, metre, 11, ARDOUR_RECORD, {{CQ_PORT_CHANNEL, 2, 0}, {CQ_PORT_LEARN, 0, 0}},
      0};
  ardour_delete(pass.name);
  ardour_play(&pass);
  const own_notes live = ardour_notes(&pass, 1);
  assert_int_equal(ardour_notes(&pass, 0).count, jig.note_count);

  const cq_bytes recording = ardour_recording(&pass);
  assert_int_equal(recording.size, jig.note_count + live.count);
  for (size_t i = 0; i < live.count; ++i) {
    assert_int_equal(recording.data[jig.note_count + i], live.items[i].pitch);
  }
  free(recording.data);

  pass.way = ARDOUR_EXPORT;
  ardour_play(&pass);
  const own_notes exported = ardour_notes(&pass, 1);
  assert_true(exported.count >= 8 && notes_share(&exported, TUNE) == 1);
  assert_in_range(llround(quarters(&pass, exported.items[0].on)), 12, 15);
  assert_on_grid(&pass, &exported, 0.25);

  assert_in_range(live.count, exported.count / 2, exported.count);
  for (size_t i = 0; i < live.count; ++i) {
    const own_note* note = &exported.items[exported.count - live.count + i];
    assert_int_equal(live.items[i].pitch, note->pitch);
    assert_true(llabs(live.items[i].on - note->on) <= 1);
  }
}

TEST(learns_the_true_tempo_when_the_session_counts_half_notes)
{
  cq_midi_note notes[8];
  for (size_t i = 0; i < CQ_COUNT(notes); ++i) {
    notes[i] = (cq_midi_note){.onset = (cq_ticks)i * CQ_QUARTER,
                              .length = 900,
                              .pitch = (uint8_t)(60 + i),
                              .velocity = 80};
  }
  const cq_midi_file scale = {
      .notes = notes, .note_count = CQ_COUNT(notes), .end = 8 * (cq_ticks)CQ_QUARTER};
  const ardour_pass pass = {
      "halves", &scale, 120, {4, 4}, 5, ARDOUR_EXPORT, {{CQ_PORT_CHANNEL, 2, 0}}, 2};
  ardour_delete(pass.name);
  ardour_play(&pass);
  host* h = host_new((host_options){0});
  ardour_restore(&pass, h);
  snapshot_assert_tempo(h, 120);
  host_free(h);
}

// Running sixteenths in the flute's range, moving by the piece's own pairs of intervals.
static void assert_in_style(const ardour_pass* pass, const own_notes* notes,
                            const cq_midi_file* piece)
{
  size_t sixteenths = 0;
  size_t known_pairs = 0;
  assert_on_grid(pass, notes, 0.25);
  for (const own_note* note = notes->items; note + 2 < notes->items + notes->count; ++note) {
    assert_in_range(note->pitch, 59, 96);
    sixteenths += fabs(quarters(pass, note[1].on - note->on) - 0.25) < 0.01;
    bool known = false;
    for (const cq_midi_note* bach = piece->notes; bach + 2 < piece->notes + piece->note_count;
         ++bach) {
      known = known || (bach[1].pitch - bach->pitch == note[1].pitch - note->pitch &&
                        bach[2].pitch - bach->pitch == note[2].pitch - note->pitch);
    }
    known_pairs += known;
  }
  print_message("%zu notes, %zu sixteenths, %zu known pairs of intervals\n", notes->count,
                sixteenths, known_pairs);
  assert_true(notes->count >= 40);
  assert_true(10 * sixteenths >= 7 * notes->count);
  assert_true(10 * known_pairs >= 6 * notes->count);
}

TEST(learns_bwv_1013_continues_it_and_remembers_after_reopening)
{
  NEED_CORPORA();
  cq_midi_file allemande;
  assert_null(cq_midi_file_read(CQ_CORPORA "/named/bwv1013-1-allemande.mid", &allemande));
  const double tempo = 100;
  const double end =
      (double)cq_ceil_to(allemande.end, 4 * (cq_ticks)CQ_QUARTER) * cq_seconds_per_tick(tempo);
  const ardour_pass learning = {"bach",
                                &allemande,
                                tempo,
                                {4, 4},
                                end + 20,
                                ARDOUR_EXPORT,
                                {{CQ_PORT_CHANNEL, 2, 0},
                                 {CQ_PORT_MODE, CQ_MODE_CONTINUE, 0},
                                 {CQ_PORT_LEARN, 0, 0},
                                 {CQ_PORT_LEARN, 1, 0.001},
                                 {CQ_PORT_LEARN, 0, end},
                                 {CQ_PORT_GENERATE, 0, 0},
                                 {CQ_PORT_GENERATE, 1, end}},
                                0};
  ardour_delete(learning.name);
  ardour_play(&learning);
  const own_notes continuation = ardour_notes(&learning, 1);
  assert_int_equal(ardour_notes(&learning, 0).count, allemande.note_count);
  assert_in_style(&learning, &continuation, &allemande);
  assert_in_range(llround(quarters(&learning, continuation.items[0].on) - end * tempo / 60), 0, 1);

  const cq_midi_file silence = {.end = allemande.end};
  const ardour_pass reopened = {
      "bach", &silence, tempo, {4, 4}, 14, ARDOUR_PLAY, {{CQ_PORT_GENERATE, 1, 0}}, 0};
  ardour_play(&reopened);
  const own_notes remembered = ardour_notes(&reopened, 1);
  assert_int_equal(ardour_notes(&reopened, 0).count, 0);
  assert_in_style(&reopened, &remembered, &allemande);

  // Ardour stands at the start before it exports, so the first beat is there.
  ardour_pass exporting = reopened;
  exporting.way = ARDOUR_EXPORT;
  ardour_play(&exporting);
  const own_notes exported = ardour_notes(&exporting, 1);
  // Live, the transport rolls on a little before it stops, so only notes up to the end compare.
  size_t in_time = 0;
  for (size_t i = 0; i < remembered.count; ++i) {
    in_time += quarters(&reopened, remembered.items[i].on) < reopened.seconds * tempo / 60;
  }
  print_message("%zu exported, and %zu of %zu live in time\n", exported.count, in_time,
                remembered.count);
  assert_true(exported.count >= in_time);
  assert_int_equal(exported.items[0].on, 0);
  cq_midi_file_free(&allemande);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(answers_a_jig_records_it_and_exports_the_same),
      cmocka_unit_test(learns_the_true_tempo_when_the_session_counts_half_notes),
      cmocka_unit_test(learns_bwv_1013_continues_it_and_remembers_after_reopening),
  };
  return ardour_is_installed() ? cmocka_run_group_tests(tests, NULL, NULL) : TEST_SKIPPED;
}
