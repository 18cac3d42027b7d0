// `train`, `inspect` and `export`.

#include "files/files.h"
#include "lv2/names.h"
#include "midi/midi_file.h"
#include "presets/preset.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <lilv/lilv.h>
#include <lv2/presets/presets.h>

#include <stdlib.h>
#include <string.h>

#define TAKES_AND_NOTES " | tail -n +2 | cut -f 2-4"

TEST(a_folder_is_searched_all_the_way_down_and_each_skip_is_explained)
{
  cq_write_smf_text("silent.mid", 0, 24, "60 FF 2F 00");
  const cq_outcome outcome = cq_shell(
      "mkdir -p in/deep/er && cp \"$TUNE\" in/A.MID && cp \"$TUNE\" in/deep/er/b.Midi && "
      "head -c 99 \"$TUNE\" >in/cut.mid && mv silent.mid in && touch in/read.me && mkfifo "
      "in/pipe.mid && "
      "ln -s .. in/deep/up && ln -s gone in/lost.mid && consequent train in -o new/folder/a.lv2/");
  assert_string_equal(
      outcome.err, "consequent: in/deep/up: skipped: a link to a folder that holds it\n"
                   "consequent: in/lost.mid: skipped: a broken link\n"
                   "consequent: in/pipe.mid: skipped: not a regular file\n"
                   "consequent: in/read.me: skipped: not named as a MIDI file\n"
                   "consequent: in/cut.mid: skipped: the file is truncated\n"
                   "consequent: in/silent.mid: skipped: it has no notes\n"
                   "new/folder/a.lv2/: learnt 2 files and skipped 6; the style holds 78 notes\n");
  assert_int_equal(outcome.status, 0);
  assert_string_equal(cq_expect(0, "", "consequent inspect new/folder/a.lv2 | cut -f 2-4,6"),
                      "journal\ttakes\tnotes\tkeys\nstyle\t2\t78\tG:major=2\n");
}

TEST(nothing_is_written_without_music_or_after_a_mistyped_name)
{
  cq_expect(1, "no MIDI file with notes", "mkdir none; consequent train none -o never.lv2");
  cq_expect(1, "control character", "consequent train \"$TUNE\" -o 'never.lv2/a\nb.lv2'");
  cq_expect(1, "a name of its own", "consequent train \"$TUNE\" -o never.lv2/.lv2/");
  cq_expect(1, "gone: No such file", "consequent train \"$TUNE\" gone -o never.lv2");
  cq_expect(1, "", "test -e never.lv2");
}

TEST(training_on_top_equals_training_all_at_once)
{
  cq_write_smf_text("b.mid", 0, 24, "00 90 3C 50 18 3C 00");
  cq_expect(
      0, "",
      "consequent train \"$TUNE\" b.mid -o once/s.lv2 && consequent train \"$TUNE\" -o s.lv2 && "
      "consequent train --preset s.lv2 b.mid -o s.lv2 && diff -r s.lv2 once/s.lv2");
}

TEST(a_style_past_the_limit_is_refused)
{
  cq_smf_writer* writer = cq_smf_writer_new(CQ_QUARTER);
  for (int64_t i = 0; i < CQ_MOST_JOURNAL_NOTES; ++i) {
    cq_smf_put(writer, 0, &(cq_smf_event){i, (const uint8_t[]){60, 64}, 2, CQ_SMF_NOTE_ON, 0});
  }
  cq_bytes bytes = cq_smf_finish(writer);
  assert_null(cq_write_bytes("huge.mid", &bytes));
  cq_expect(1, "huge.mid: the style would pass its limit of 500,000 notes",
            "consequent train \"$TUNE\" huge.mid -o never.lv2");
  cq_expect(1, "", "test -e never.lv2");
}

TEST(a_host_lists_the_preset_under_its_exact_name)
{
  static const char name[] = "Zoë's \"\"\"best\" <100%> #1 \\ ?\"";
  assert_int_equal(setenv("NAME", name, 1), 0);
  cq_expect(0, "",
            "consequent train \"$TUNE\" -o \"lv2/$NAME.lv2\" && "
            "consequent train --preset \"lv2/$NAME.lv2\" \"$TUNE\" -o \"lv2/$NAME.lv2\"");
  assert_string_equal(cq_expect(0, "", "consequent inspect lv2/*" TAKES_AND_NOTES),
                      "style\t2\t78\n");

  LilvWorld* world = lilv_world_new();
  char* path = cq_format("%s/lib/lv2:%s/lv2", CQ_BINARY_DIR, getenv("SCRATCH"));
  LilvNode* nodes[] = {lilv_new_string(world, path), lilv_new_uri(world, CQ_PLUGIN_URI),
                       lilv_new_uri(world, LV2_PRESETS__Preset),
                       lilv_new_uri(world, LILV_NS_RDFS "label")};
  lilv_world_set_option(world, LILV_OPTION_LV2_PATH, nodes[0]);
  lilv_world_load_all(world);
  LilvNodes* presets = lilv_plugin_get_related(
      lilv_plugins_get_by_uri(lilv_world_get_all_plugins(world), nodes[1]), nodes[2]);
  int found = 0;
  LILV_FOREACH(nodes, i, presets)
  {
    assert_int_equal(lilv_world_load_resource(world, lilv_nodes_get(presets, i)), 1);
    LilvNode* label = lilv_world_get(world, lilv_nodes_get(presets, i), nodes[3], NULL);
    found += !strcmp(lilv_node_as_string(label), name);
    lilv_node_free(label);
  }
  assert_int_equal(found, 1);
  lilv_nodes_free(presets);
  for (size_t i = 0; i < sizeof(nodes) / sizeof(LilvNode*); ++i) {
    lilv_node_free(nodes[i]);
  }
  lilv_world_free(world);
  free(path);
}

TEST(only_a_bundle_of_one_preset_is_ever_replaced)
{
  cq_expect(0, "",
            "mkdir -p safe/songs && echo mine | tee safe/songs/a >safe/file && "
            "cp -r \"$BUILD/lib/lv2/consequent.lv2\" safe && cp -r safe copy");
  cq_expect(
      0, "it exists, and is not a bundle of one Consequent preset",
      "for o in safe/*; do ! consequent train \"$TUNE\" -o $o || exit; done; diff -r safe copy");
}

TEST(a_failed_write_leaves_the_earlier_preset_or_nothing)
{
  cq_expect(0, "", "consequent train \"$TUNE\" -o full/a.lv2 && cp -r full before");
  cq_expect(
      0, "File too large",
      "ulimit -f 1; for o in a b; do "
      "! consequent train \"$TUNE\" \"$TUNE\" -o full/$o.lv2 || exit; done; diff -r full before");
}

// As Ardour does: every control, both journals, and a preset that is named by its own file.
static void save_as_host(void)
{
  cq_expect(0, "",
            "consequent train \"$TUNE\" -o t.lv2 && mkdir -p host.lv2 && "
            "sed 's|urn:consequent:preset:user:t|my%20set.ttl|; s|state.ttl|my%20set.ttl|' "
            "t.lv2/manifest.ttl >host.lv2/manifest.ttl && "
            "{ sed 's|urn:consequent:preset:user:t||; s|ownStyle|memory|; s|\"style\"|\"seed\"|' "
            "t.lv2/state.ttl; "
            "echo '<> lv2:port [ lv2:symbol \"generate\" ; pset:value 0.0 ] , [ lv2:symbol "
            "\"mode\" ; pset:value 1 ] ,"
            " [ lv2:symbol \"enabled\" ; pset:value 0 ] .'; } >'host.lv2/my set.ttl'");
}

TEST(a_preset_saved_by_a_host_serves_every_command)
{
  save_as_host();
  assert_string_equal(cq_expect(0, "", "consequent inspect --takes host.lv2 | tail -n 1"),
                      "host.lv2\tmemory\t1\t39\tG:major\t4/4\t104\tplayed\n");
  cq_expect(
      0, "",
      "consequent continue --preset host.lv2 \"$TUNE\" -o a.mid && "
      "consequent continue --preset host.lv2 --seed 1 \"$TUNE\" -o b.mid && cmp a.mid b.mid && "
      "[ $(wc -c <a.mid) -gt $(($(wc -c <\"$TUNE\") + 50)) ]");
  cq_expect(0, "", "consequent export --journal memory host.lv2 -o m.mid");
  cq_expect(1, "no notes to export", "consequent export --journal style host.lv2 -o m.mid");
  assert_string_equal(cq_expect(0, "",
                                "consequent train --preset host.lv2 \"$TUNE\" -o host.lv2 && "
                                "consequent inspect host.lv2" TAKES_AND_NOTES),
                      "style\t2\t78\n");
}

TEST(a_damaged_or_foreign_preset_is_named_with_the_cause)
{
  cq_expect(
      0, "",
      "consequent train \"$TUNE\" -o good && for b in cut flip other; do cp -r good $b; done && "
      "truncate -s -60 cut/state.ttl && sed -i '/ownStyle/y/ABCD/BCDA/' flip/state.ttl && "
      "sed -i s/consequent:plugin/another/ other/manifest.ttl");
  cq_expect(1, "hymns: no such folder; a preset is given by its path", "consequent inspect hymns");
  cq_expect(1, "cut: the bundle is damaged", "consequent inspect cut");
  cq_expect(1, cq_status_text(CQ_DAMAGED), "consequent continue --preset flip \"$TUNE\" -o never");
  cq_expect(1, "other: the bundle holds no preset for Consequent",
            "consequent export other -o never");
  cq_expect(1, ".: not a preset bundle", "consequent train --preset . \"$TUNE\" -o never");
}

TEST(export_gives_back_each_piece_as_played_from_a_bar_line)
{
  // In 3/4 at 60, with an upbeat that comes a little late, and a drum.
  cq_write_smf_text(
      "waltz.mid", 0, 96,
      "00 FF 58 04 03 02 18 08 00 FF 51 03 0F 42 40 81 43 92 3C 21 55 3C 00 08 99 24 7F 10 24 00");
  cq_expect(0, "",
            "consequent train \"$TUNE\" waltz.mid -o both && consequent export both -o both.mid");
  cq_midi_file both;
  assert_null(cq_midi_file_read("both.mid", &both));
  const char* const paths[] = {getenv("TUNE"), "waltz.mid"};
  const cq_midi_note* note = both.notes;
  for (size_t i = 0; i < 2; ++i) {
    const cq_ticks start = (cq_ticks)i * 32 * CQ_QUARTER;
    cq_midi_file piece;
    assert_null(cq_midi_file_read(paths[i], &piece));
    for (size_t j = 0; j < piece.note_count; ++j, ++note) {
      assert_int_equal(note->onset, start + piece.notes[j].onset);
      assert_int_equal(note->length, piece.notes[j].length);
      assert_int_equal(note->channel, piece.notes[j].channel);
      assert_int_equal(note->pitch, piece.notes[j].pitch);
      assert_int_equal(note->velocity, piece.notes[j].velocity);
    }
    const cq_midi_timing* timing = cq_midi_file_timing(&both, start);
    assert_true(cq_metre_equals(timing->metre, piece.timings[0].metre));
    assert_float_equal(timing->tempo, piece.timings[0].tempo, 1e-3);
    cq_midi_file_free(&piece);
  }
  assert_int_equal(note - both.notes, both.note_count);
  cq_midi_file_free(&both);
}

TEST(training_on_top_keeps_the_network_of_a_preset)
{
  cq_expect(0, "",
            "consequent train \"$TUNE\" -o n.lv2 && "
            "sed -i 's|state:state \\[|& <" CQ_NETWORK_URI
            "> <my%20own.net> ;|' n.lv2/state.ttl && "
            "consequent train --preset n.lv2 \"$TUNE\" -o more.lv2");
  cq_preset preset;
  assert_null(cq_preset_read("more.lv2", &preset));
  assert_string_equal(strstr(preset.network.text, "/n.lv2"), "/n.lv2/my own.net");
  cq_preset_free(&preset);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_folder_is_searched_all_the_way_down_and_each_skip_is_explained),
      cmocka_unit_test(nothing_is_written_without_music_or_after_a_mistyped_name),
      cmocka_unit_test(training_on_top_equals_training_all_at_once),
      cmocka_unit_test(a_style_past_the_limit_is_refused),
      cmocka_unit_test(a_host_lists_the_preset_under_its_exact_name),
      cmocka_unit_test(only_a_bundle_of_one_preset_is_ever_replaced),
      cmocka_unit_test(a_failed_write_leaves_the_earlier_preset_or_nothing),
      cmocka_unit_test(a_preset_saved_by_a_host_serves_every_command),
      cmocka_unit_test(a_damaged_or_foreign_preset_is_named_with_the_cause),
      cmocka_unit_test(export_gives_back_each_piece_as_played_from_a_bar_line),
      cmocka_unit_test(training_on_top_keeps_the_network_of_a_preset),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
