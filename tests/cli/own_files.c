// No command writes over or into what it reads, or loses what a host has saved.

#include "lv2/names.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include "consequent/base.h"

#include <stdlib.h>

#define OVER "it is an input, and the output would overwrite it"
#define INTO "it lies inside a bundle that this command reads"
#define QUICKLY "--epochs 1 --threads 1 --encoder 1x8 --context 1x8 --decoder 1x8 --head-units 0"

// The folder `w` holds every kind of input, and links of each kind to them. `kept` is its copy.
static void make_inputs(void)
{
  cq_expect(0, "",
            "rm -rf w kept && mkdir -p w/songs w/out w/twin.lv2 && cd w && cp \"$TUNE\" a.mid && "
            "cp a.mid songs/b.mid && cp a.mid run.checkpoint && "
            "cp \"$SOURCE/engine/ensemble/shipped.net\" my.net && "
            "consequent train a.mid -o L.lv2 && "
            "sed -i 's|state:state \\[|& <" CQ_NETWORK_URI "> <../my.net> ;|' L.lv2/state.ttl && "
            "ln -s a.mid soft.mid && ln a.mid hard.mid && ln -s L.lv2 link && "
            "ln L.lv2/state.ttl hard.ttl && ln -s ../songs/b.mid out/a.mid && "
            "cp L.lv2/manifest.ttl twin.lv2 && ln -s ../L.lv2/state.ttl twin.lv2 && "
            "cp -a . ../kept");
}

TEST(no_output_replaces_an_input_or_enters_its_bundle)
{
  static const char* const cases[][2] = {
      {OVER, "export L.lv2 -o L.lv2/state.ttl"},
      {OVER, "export link -o L.lv2/manifest.ttl"},
      {OVER, "export L.lv2 -o hard.ttl"},
      {OVER, "export twin.lv2 -o L.lv2/state.ttl"},
      {OVER, "export L.lv2 -o my.net"},
      {INTO, "export L.lv2 -o link/takes.mid"},
      {OVER, "continue a.mid -o soft.mid"},
      {OVER, "continue a.mid -o hard.mid"},
      {OVER, "continue a.mid -o ."},
      {OVER, "continue a.mid songs/b.mid -o gone/../songs/../gone/../a.mid"},
      {OVER, "continue --network my.net a.mid -o my.net"},
      {OVER, "continue --preset L.lv2 a.mid -o L.lv2/"},
      {INTO, "continue --preset L.lv2 a.mid -o new/../link/deep/er/"},
      {INTO, "continue a.mid -o \"$BUILD/lib/lv2/consequent.lv2/stray.mid\""},
      {OVER, "accompany --as chorale a.mid -o songs/../soft.mid"},
      {OVER, "accompany --as chorale --preset L.lv2 a.mid -o L.lv2/state.ttl"},
      {OVER, "analyze --svg hard.mid a.mid"},
      {OVER, "motifs --turtle soft.mid a.mid"},
      {OVER, "train L.lv2/state.ttl a.mid -o L.lv2"},
      {OVER, "train --preset L.lv2 a.mid -o twin.lv2"},
      {INTO, "train --preset L.lv2 a.mid -o link/sub/inner.lv2"},
      {OVER, "ensemble generate --network my.net -o my.net"},
      {OVER, "ensemble train " QUICKLY " songs -o songs/b.mid"},
      {"run.checkpoint: ", "ensemble train " QUICKLY " run.checkpoint -o run"},
  };
  make_inputs();
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    assert_int_equal(setenv("LINE", cases[i][1], 1), 0);
    cq_expect(1, cases[i][0], "cd w; echo \"$LINE\" >&2; eval \"consequent $LINE\"");
    cq_expect(0, "", "diff -r w kept >&2");
  }
  // One file's result must not land on a later input, and the other is written all the same.
  cq_expect(1, "out/a.mid: " OVER, "cd w; consequent continue --bars 1 a.mid songs/b.mid -o out");
  cq_expect(0, "", "rm w/out/b.mid && diff -r w kept");
}

TEST(a_folder_that_is_only_searched_may_hold_the_output)
{
  make_inputs();
  cq_expect(0, "",
            "cd w/songs && consequent train . -o Mine.lv2 && consequent train . -o Mine.lv2 && "
            "consequent ensemble train " QUICKLY " . -o my.net && "
            "consequent train --preset ../link . -o ../L.lv2/ && "
            "consequent export Mine.lv2 -o Mine.lv2.mid && "
            "consequent continue --bars 1 /dev/stdin -o /dev/stdout <b.mid | cat >longer.mid && "
            "test -s longer.mid");
}

// As lilv saves one: named by its own file, with a file in the bundle and keys of every type.
static void save_as_host(void)
{
  cq_expect(
      0, "",
      "rm -rf H.lv2; consequent train \"$TUNE\" -o H.lv2 && "
      "sed -i 's|urn:consequent:preset:user:H|state.ttl|; s|\"H\"|\"My set\"|' H.lv2/*.ttl && "
      "sed -i 's|ownStyle|memory|; s|pset:value 1.0|pset:value 0.0|; s|state:state \\[|"
      "lv2:port [ lv2:symbol \"seed\" ; pset:value 7.0 ] ; & "
      "<" CQ_NETWORK_URI "> <my%20own.net> ; <" CQ_GESTURE_URI "> \"60 62\" ; "
      "<urn:later:chunk> \"AAEC\"^^xsd:base64Binary ; <urn:later:float> \"1.5\"^^xsd:float ; "
      "<urn:later:object> [ <urn:later:list> ( 1 2 ) ] ;|' H.lv2/state.ttl");
}

// The statements of a file, in order and with no names for blank nodes.
#define STATEMENTS(path)                                                                           \
  "sordi -o ntriples " path " file:///h/state.ttl | sed 's/_:[a-z0-9_]*/_/g' | sort"

TEST(training_onto_a_preset_changes_only_its_style)
{
  save_as_host();
  cq_expect(0, "", STATEMENTS("H.lv2/state.ttl") " >before");
  cq_expect(0, "", "for i in 1 2; do consequent train \"$TUNE\" \"$TUNE\" -o H.lv2 || exit; done");
  assert_string_equal(cq_expect(0, "", "consequent inspect H.lv2 | tail -n +2 | cut -f 2-4"),
                      "memory\t1\t39\nstyle\t2\t78\n");
  assert_string_equal(
      cq_expect(0, "",
                STATEMENTS("H.lv2/state.ttl") " | diff before - | grep '^[<>]' | "
                                              "sed 's/ _ <[^#]*#//; s/> \"[^\"]\\{9,\\}.*//; "
                                              "s/\\^.*//' | LC_ALL=C sort"),
      "<value> \"0.0\"\n>ownStyle\n>value> \"1.0\"\n");
  cq_expect(1, "", "grep -e file: -e \"$SCRATCH\" H.lv2/*.ttl"); // So the bundle can still be moved
}

TEST(adding_to_a_preset_moves_its_memory_into_the_style_and_keeps_the_rest)
{
  save_as_host();
  assert_string_equal(cq_expect(0, "",
                                "consequent train --preset H.lv2 \"$TUNE\" -o H.lv2 && "
                                "consequent inspect H.lv2 | tail -n +2 | cut -f 2-4 && "
                                "grep -c -e later: -e '60 62' -e '<my%20own.net>' H.lv2/state.ttl"),
                      "style\t2\t78\n6\n");
}

TEST(a_preset_that_cannot_be_read_is_left_as_it_is)
{
  save_as_host();
  cq_expect(1, "the bundle is damaged",
            "truncate -s -9 H.lv2/state.ttl; cp H.lv2/state.ttl cut; consequent train \"$TUNE\" -o "
            "H.lv2");
  cq_expect(0, "", "cmp cut H.lv2/state.ttl");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_output_replaces_an_input_or_enters_its_bundle),
      cmocka_unit_test(a_folder_that_is_only_searched_may_hold_the_output),
      cmocka_unit_test(training_onto_a_preset_changes_only_its_style),
      cmocka_unit_test(adding_to_a_preset_moves_its_memory_into_the_style_and_keeps_the_rest),
      cmocka_unit_test(a_preset_that_cannot_be_read_is_left_as_it_is),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
