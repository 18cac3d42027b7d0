#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

#define TRAIN                                                                                      \
  "consequent ensemble train --encoder 1x8 --context 1x8 --decoder 1x16 --head-units 32 "          \
  "--latent 4 --rate 0.02 --transpose 0 "
#define TEN_TUNES                                                                                  \
  "mkdir -p ten && for i in 0 1 2 3 4 5 6 7 8 9; do cp \"$TUNE\" ten/$i.mid; done && "
#define NOTES(file) "consequent analyze " file " | cut -f3"

static double pitch_accuracy(const char* line)
{
  const char* row = strstr(cq_expect(0, "", line), "\npitch\t");
  assert_non_null(row);
  return strtod(strchr(row + strlen("\npitch\t"), '\t'), NULL);
}

TEST(a_trained_network_is_measured_and_reconstructs_its_tune)
{
  cq_expect(0, "epoch 60 of 60: loss",
            TEN_TUNES TRAIN "--epochs 60 --patience 60 --beta 0.01 --batch 16 ten -o a.net 2>log; "
                            "cat log >&2; grep -q 'validation' log && ! test -e a.net.checkpoint");
  assert_true(
      pitch_accuracy(
          "consequent ensemble eval --network a.net --kept-out --encoded --free-running ten") >
      0.99);
  cq_expect(
      0, "",
      "consequent ensemble generate --network a.net --reconstruct --temperatures 0,0,0,0 \"$TUNE\" "
      "-o a.mid && " NOTES("a.mid") " >a.txt && " NOTES("\"$TUNE\"") " | cmp - a.txt");
}

TEST(a_killed_run_resumes_and_ends_with_the_same_bytes)
{
  cq_expect(
      0, "resuming at step",
      TEN_TUNES
      "run='" TRAIN "--epochs 150 --patience 150 --batch 16 --threads 2 ten -o'; $run whole.net && "
      ": >log && { $run cut.net 2>log & p=$!; until grep -q 'epoch 2 ' log; do sleep 0.002; done; "
      "kill -9 "
      "$p; wait $p; } ;"
      "cp cut.net.checkpoint kept && $run cut.net 2>log; head -3 log >&2; cmp whole.net cut.net");
  cq_expect(1, "other.net.checkpoint: it is from a run with other settings",
            "cp kept other.net.checkpoint && " TRAIN "ten -o other.net");
  cq_expect(1, "cut.net.checkpoint: it is damaged",
            "head -c 9000 kept >cut.net.checkpoint && " TRAIN
            "--epochs 150 --patience 150 --batch 16 ten -o cut.net");
}

TEST(training_stops_early_when_validation_no_longer_gains)
{
  cq_expect(0, "",
            TEN_TUNES "consequent ensemble generate -o ten/9.mid && " TRAIN
                      "--epochs 500 --patience 2 --steady ten -o e.net 2>log && best=$(sed -n "
                      "'s/.*network of epoch //p' log) && "
                      "test $(grep -c ^epoch log) = $((best + 2))");
}

TEST(a_file_that_is_named_twice_in_any_way_stays_on_its_side)
{
  const char* line = TEN_TUNES "bars() { " TRAIN "--epochs 1 \"$@\" -o t.net 2>&1 | sed -n "
                               "'s/.*; \\([0-9]*\\) bars.* and \\([0-9]*\\) kept.*/\\1 \\2/p'; }; "
                               "bars ten; bars ten ./ten/9.mid ten/9.mid";
  char* counts = NULL;
  const long learnt = strtol(cq_expect(0, "", line), &counts, 10);
  const long kept_out = strtol(counts, &counts, 10);
  assert_true(kept_out > 0 && learnt == 9 * kept_out);
  assert_int_equal(strtol(counts, &counts, 10), learnt);
  assert_int_equal(strtol(counts, &counts, 10), 3 * kept_out);
}

TEST(the_shipped_network_starts_continues_and_interpolates_by_its_seed)
{
  cq_expect(
      0, "",
      "for n in 1 2 3; do consequent ensemble generate --metre 6/8 --bars 4 --seed $((n / 3)) -o "
      "$n.mid; done"
      " && cmp 1.mid 2.mid && ! cmp -s 1.mid 3.mid && test $(" NOTES("1.mid") " | wc -l) -gt 8");
  cq_expect(0, "",
            "consequent ensemble generate \"$TUNE\" -o on.mid && " NOTES(
                "\"$TUNE\"") " >tune.txt && " NOTES("on.mid") " >on.txt && ! cmp -s on.txt "
                                                              "tune.txt && head -$(wc -l "
                                                              "<tune.txt) on.txt | cmp - tune.txt");
  cq_expect(
      0, "",
      "consequent ensemble generate --interpolate 1,2 --bars 5 \"$TUNE\" -o i.mid && test $(" NOTES(
          "i.mid") " | wc -l) -gt 5");
  assert_true(pitch_accuracy("consequent ensemble eval \"$TUNE\"") > 0.1);
}

TEST(continue_plays_a_users_network_or_says_why_not)
{
  cq_expect(
      0, "",
      TRAIN
      "--epochs 1 \"$TUNE\" -o own.net && consequent continue --set texture=Ensemble \"$TUNE\" -o "
      "shipped.mid && "
      "consequent continue --network own.net \"$TUNE\" -o own.mid && ! cmp -s own.mid shipped.mid");
  cq_expect(1, "cannot use the network p.net: it knows only pitch",
            TRAIN "--epochs 1 --traits pitch-only \"$TUNE\" -o p.net && consequent continue "
                  "--network p.net \"$TUNE\" -o p.mid");
  cq_expect(
      0, "",
      "mkdir -p saved.lv2 && cp own.net saved.lv2 && echo '<urn:test:saved> a "
      "<http://lv2plug.in/ns/ext/presets#Preset> ;"
      "<http://lv2plug.in/ns/lv2core#appliesTo> <urn:consequent:plugin> ; "
      "<http://www.w3.org/2000/01/rdf-schema#seeAlso> <state.ttl> .' >saved.lv2/manifest.ttl && "
      "echo '<urn:test:saved> <http://lv2plug.in/ns/ext/state#state> "
      "[ <urn:consequent:plugin#network> <own.net> ] .' >saved.lv2/state.ttl && "
      "consequent continue --preset saved.lv2 --set texture=2 \"$TUNE\" -o saved.mid && cmp "
      "saved.mid own.mid");
}

TEST(mistakes_are_explained)
{
  cq_expect(2, "--batch takes a whole number from 1 to 1024", TRAIN "--batch 0 a -o b");
  cq_expect(2, "such as 2x128", TRAIN "--decoder 128 a -o b");
  cq_expect(2, "1 to 4 layers", TRAIN "--decoder 9x8 a -o b");
  cq_expect(2, "--traits", TRAIN "--traits gru,tuba a -o b");
  cq_expect(2, "neither conditioning nor", TRAIN "--linear-sampling 9 a -o b");
  cq_expect(2, "--metre is", "consequent ensemble generate --metre 5/4 -o b");
  cq_expect(2, "--metre is", "consequent ensemble generate --metre 3.5/4 -o b");
  cq_expect(2, "--interpolate takes", "consequent ensemble generate --interpolate 1,2.5 a -o b");
  cq_expect(1, "no bar that the network can read", "mkdir -p none && " TRAIN "none -o b");
  cq_expect(1, "No such file", TRAIN "\"$TUNE\" -o nowhere/b");
  cq_expect(1, "it is damaged, or not a network",
            "consequent ensemble eval --network \"$TUNE\" \"$TUNE\"");
  cq_expect(1, "it is damaged, or not a network",
            "truncate -s 10G huge.net && ulimit -t 2 && consequent ensemble eval --network "
            "huge.net \"$TUNE\"");
  cq_expect(1, "not so many bars",
            "consequent ensemble generate --interpolate 1,99 \"$TUNE\" -o b");
}

TEST(no_input_is_overwritten)
{
  cq_expect(0, "",
            "cp \"$TUNE\" in.mid && " TRAIN "--epochs 1 in.mid -o in.net && cp in.net kept.net");
  cq_expect(1, "in.mid: it is an input", "consequent ensemble generate in.mid -o ./in.mid");
  cq_expect(1, "in.net: it is an input", "consequent ensemble generate --network in.net -o in.net");
  cq_expect(1, "in.mid: it is an input", TRAIN "in.mid -o in.mid");
  cq_expect(0, "", "cmp \"$TUNE\" in.mid && cmp in.net kept.net");
}

TEST(only_training_loads_openblas)
{
  cq_expect(
      0, "",
      "ldd \"$BUILD/bin/consequent\" >libraries && grep sord libraries && ! grep blas libraries");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_trained_network_is_measured_and_reconstructs_its_tune),
      cmocka_unit_test(a_killed_run_resumes_and_ends_with_the_same_bytes),
      cmocka_unit_test(training_stops_early_when_validation_no_longer_gains),
      cmocka_unit_test(a_file_that_is_named_twice_in_any_way_stays_on_its_side),
      cmocka_unit_test(the_shipped_network_starts_continues_and_interpolates_by_its_seed),
      cmocka_unit_test(continue_plays_a_users_network_or_says_why_not),
      cmocka_unit_test(mistakes_are_explained),
      cmocka_unit_test(no_input_is_overwritten),
      cmocka_unit_test(only_training_loads_openblas),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
