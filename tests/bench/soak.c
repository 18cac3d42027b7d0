// soak [HOURS]: a day of music through the real plugin, with the resident memory at each hour.
//
// Folk songs and piano performances are played in phrases, with pauses for the answers. Between
// pieces the mode, texture and style change, buttons are pressed, and the host stops or saves.
// It fails if a note is left sounding or unheard or a pedal down, or if memory grows beyond what
// was learnt.
// First each factory style goes on alone for as long, up to two hours, and fails if it drifts.

#include "consequent/base.h"
#include "lv2/names.h"
#include "lv2/ports.h"
#include "memory/styles/style.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/hosts/support/steadiness.h"
#include "tests/support/corpus.h"
#include "tests/support/footprint.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
  RESET_ALL_CONTROLLERS = 121,
  HOUR = 3600,
  MOST_PIECE_SECONDS = 120,
  MOST_BYTES_A_NOTE = 1000,
  SLACK_BYTES = 20000000, // For a factory style, and a second model while one is rebuilt
};

static const double phrase_seconds = 12;
static const double pause_seconds = 8;

typedef struct {
  host* host;
  cq_random random;
  note_pairs notes;
  size_t pieces[2]; // Played so far, of each corpus
} session;

static void run_to(session* s, double seconds)
{
  host* h = s->host;
  host_run_to(h, seconds);
  notes_pair_up(h, &s->notes);
  host_forget_messages(h);
}

static void choose(session* s, cq_control id)
{
  const size_t values = (size_t)cq_control_info(id)->maximum + 1;
  s->host->ports[cq_control_ports[id]] = (float)cq_random_below(&s->random, values);
}

static double with_pauses(double seconds)
{
  return seconds + (int)(seconds / phrase_seconds) * pause_seconds;
}

static void play_piece(session* s, const cq_midi_file* file)
{
  host* h = s->host;
  transport_set_tempo(&h->transport, file->timings[0].tempo);
  transport_set_metre(&h->transport, file->timings[0].metre);
  const double start = host_seconds(h);
  double end = start;
  for (size_t i = 0; i < file->note_count; ++i) {
    const cq_midi_note* note = &file->notes[i];
    const double onset = cq_midi_file_seconds(file, note->onset);
    if (onset > MOST_PIECE_SECONDS) {
      break;
    }
    const double at = start + with_pauses(onset);
    const double off = at + 0.95 * (cq_midi_file_seconds(file, note->onset + note->length) - onset);
    host_midi(h, at, 0x90 + note->channel, note->pitch, note->velocity);
    host_midi(h, off, 0x80 + note->channel, note->pitch, 0);
    end = CQ_MAX(end, off);
  }
  for (size_t i = 0; i < file->control_count; ++i) {
    const cq_midi_control* control = &file->controls[i];
    const double at = start + with_pauses(cq_midi_file_seconds(file, control->onset));
    if (at < end && control->status && control->status < CQ_SMF_SYSEX && control->size == 2) {
      host_midi(h, at, control->status, control->data[0], control->data[1]);
    }
  }
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    host_midi(h, end, CQ_SMF_CONTROLLER | channel, RESET_ALL_CONTROLLERS, 0);
  }
  run_to(s, end + pause_seconds);
  h->ports[cq_trigger_ports[cq_random_below(&s->random, CQ_TRIGGER_COUNT)].index] = 1;
  h->ports[CQ_PORT_MAKE_STYLE] = 0; // It would double what is held
  run_to(s, end + 2 * pause_seconds);
  for (size_t i = 0; i < CQ_TRIGGER_COUNT; ++i) {
    h->ports[cq_trigger_ports[i].index] = 0;
  }
}

// Half of the pieces are answered, and the others have any mode.
static void between_pieces(session* s)
{
  host* h = s->host;
  host_set(h, "generate", 0);
  run_to(s, host_seconds(h) + 0.5);
  assert_int_equal(cq_keys_next(&s->notes.sounding, 0), CQ_KEY_IDS);
  assert_true(!s->notes.pedalled && !s->notes.bent);
  host_set(h, "generate", 1);
  choose(s, CQ_CONTROL_MODE);
  choose(s, CQ_CONTROL_TEXTURE);
  choose(s, CQ_CONTROL_ACCOMPANIMENT);
  if (cq_random_below(&s->random, 2)) {
    host_set(h, "mode", CQ_MODE_ANSWER);
  }
  if (!cq_random_below(&s->random, 8)) {
    choose(s, CQ_CONTROL_STYLE);
  }
  host_roll(h, cq_random_below(&s->random, 4) > 0);
}

static void report(session* s)
{
  host* h = s->host;
  snapshot saved = snapshot_save(h);
  const size_t size = snapshot_find(&saved, CQ_MEMORY_URI)->size;
  snapshot_free(&saved);
  printf("%.0f\t%zu\t%zu\t%.0f\t%.1f\t%.1f\t%.2f\t%.0f\n", host_seconds(h) / HOUR, s->notes.passed,
         s->notes.struck, host_get(h, "notes_learnt"), resident_bytes() / 1e6,
         allocated_bytes() / 1e6, (double)size / 1e6, (double)clock() / CLOCKS_PER_SEC);
  fflush(stdout);
  assert_true(host_get(h, "notes_unheard") == 0);
  assert_true(host_get(h, "status") == CQ_OK || host_get(h, "status") == CQ_FULL);
}

static host* new_host(void)
{
  return host_new(
      (host_options){.kind = HOST_SPARE, .rate = 22050, .block = 2048, .exporting = true});
}

static void play_until(session* s, const cq_corpus corpora[2], double seconds)
{
  while (host_seconds(s->host) < seconds) {
    const size_t set = cq_random_below(&s->random, 8) > 0;
    cq_midi_file file = cq_corpus_read(&corpora[set], s->pieces[set]++ % corpora[set].count);
    play_piece(s, &file);
    cq_midi_file_free(&file);
    between_pieces(s);
  }
}

int main(int argc, char** argv)
{
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  const long hours = argc > 1 ? strtol(argv[1], NULL, 10) : 24;
  puts("style\tpitch\tvelocity\tnotes_a_second\t(first and last quarter of an hour)");
  for (int style = 0; style < CQ_FACTORY_STYLES; ++style) {
    const steadiness found =
        assert_style_holds(CQ_STYLE_FIRST_FACTORY + style, 4 * (int)CQ_MIN(hours, 2), HOUR / 4.0);
    printf("%s\t%.1f %.1f\t%.1f %.1f\t%.1f %.1f\n", cq_style_names[style], found.first.pitch,
           found.last.pitch, found.first.velocity, found.last.velocity, found.first.density,
           found.last.density);
    fflush(stdout);
  }
  cq_corpus corpora[] = {cq_corpus_open("performed"), cq_corpus_open("essen")};
  session s = {.host = new_host(), .random = {1}};
  host* h = s.host;
  puts("hours\tplayed\tanswered\tlearnt\tresident_MB\tallocated_MB\tsaved_MB\tcpu_seconds");
  between_pieces(&s);
  report(&s);
  const double at_first = resident_bytes();
  for (long hour = 1; hour <= hours; ++hour) {
    play_until(&s, corpora, (double)(hour * HOUR));
    report(&s);
    assert_true(resident_bytes() - at_first <
                SLACK_BYTES + MOST_BYTES_A_NOTE * host_get(h, "notes_learnt"));
  }

  // What a new instance needs for the same memory is what was learnt. The rest would be growth.
  // It plays a while without learning, so that it too has the network and its working room.
  snapshot saved = snapshot_save(h);
  const float style = host_get(h, "style");
  const double lived = allocated_bytes();
  host_free(h);
  const double freed = allocated_bytes();
  s = (session){.host = h = new_host(), .random = {1}};
  assert_int_equal(snapshot_restore(h, &saved), LV2_STATE_SUCCESS);
  host_set(h, "learn", 0);
  between_pieces(&s);
  play_until(&s, corpora, HOUR / 2.0);
  host_set(h, "style", style);
  run_to(&s, host_seconds(h) + 1);
  const double restored = allocated_bytes();
  assert_true(snapshot_is_current(h, &saved));
  printf(
      "\nAllocated: %.1f MB after the soak, %.1f MB with the plugin freed, and %.1f MB with a new "
      "one that has the same memory\n",
      lived / 1e6, freed / 1e6, restored / 1e6);
  assert_true(lived < 1.02 * restored + 1e6);
  host_free(h);
  snapshot_free(&saved);
  for (size_t i = 0; i < CQ_COUNT(corpora); ++i) {
    cq_corpus_free(&corpora[i]);
  }
  return 0;
}
