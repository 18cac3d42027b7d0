#include "files/files.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <sord/sord.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUGUE "\"" CQ_CORPORA "/fugues/wtc1f02.mid\""
#define GRAMMAR "urn:consequent:grammar#"

// A canon in E flat: an upbeat, a tie, a chord and a fermata, and a clarinet in B flat.
static const char CANON[] =
    "\n\n\n01/01/26\nWK#:1 MV#:1\nNone\nCanon\n\nFlute\n\nGroup memberships: score\nscore: part 1 "
    "of 2\n"
    "$  K:-3  Q:2  T:3/4  C:4\n"
    "Bf4    2        q\nmeasure 1\nEf5    3        q.\nD5     1        e\nG5     2-       q\n"
    "measure 2\nG5     1        e\n&\nA comment\n&\ngA5    6        e\nF#5    1        e\nCf6    2 "
    "       q\n"
    "Af5    2        q              F\n F4    2        q\n/END\n"
    "Group memberships: score\r\nscore: part 2 of 2\r\n$  K:-1  Q:4  T:3/4  X:-6\r\n"
    "rest   4\r\nmeasure 1\r\nrest   8\r\nC4     4        q\r\nmeasure 2\r\nF4     6        "
    "q.\r\nE4     2        e\r\n"
    "A4     4-       q\r\nmeasure 3\r\nA4     2        e\r\nG#4    2        e\r\nDf5    4        "
    "q\r\nBf4    4        q\r\n/END\r\n";

static void write_canon(void)
{
  assert_null(cq_write_file("canon.md", CANON, strlen(CANON)));
}

TEST(the_subjects_and_answers_of_the_fugue_in_c_minor_are_its_first_motif)
{
  NEED_CORPORA();
  const char* rows =
      cq_expect(0, "",
                "consequent motifs --svg a.svg " FUGUE " >a.tsv && head -1 a.tsv | cut -f1-5 && "
                "awk -F'\t' '$1 == 1 && !notes[$2]++ {print int($3 / 1920) + 1, $5} "
                "END {for (i in notes) if (notes[i] != 20) exit 1}' a.tsv");
  assert_string_equal(
      rows, "pattern\toccurrence\tonset_ticks\tpitch\ttransformation\n"
            "1 original\n3 varied transposition\n7 transposition\n11 diatonic transposition\n"
            "15 varied transposition\n20 repetition\n26 transposition\n29 varied repetition\n");
  cq_expect(
      0, "",
      "consequent analyze --svg b.svg " FUGUE " && ! grep -q 'linejoin.*round' b.svg && "
      "[ $(grep -c 'linejoin.*round' a.svg) -ge $(cut -f1,2 a.tsv | uniq | tail -n +2 | wc -l) ]");
}

TEST(most_of_a_fugues_entries_are_found_through_a_pianists_rubato)
{
  NEED_CORPORA();
  const char* count = cq_expect(0, "",
                                "consequent motifs --runs 0 --most 1 \"" CQ_CORPORA
                                "/performed/bach-fugue-bwv-846.mid\" | tail -1 | cut -f2");
  assert_in_range(strtol(count, NULL, 10), 15, 26); // Two in three of the score's 22
}

static SordNode* term(SordWorld* world, const char* uri)
{
  return sord_new_uri(world, (const uint8_t*)uri);
}

static long number_of(SordModel* model, const SordNode* subject, const char* property)
{
  SordWorld* world = sord_get_world(model);
  SordNode* predicate = term(world, property);
  SordNode* object = sord_get(model, subject, predicate, NULL, NULL);
  const long value = object ? strtol((const char*)sord_node_get_string(object), NULL, 10) : -1;
  sord_node_free(world, object);
  sord_node_free(world, predicate);
  return value;
}

static void expand(SordModel* model, const SordNode* symbol, long onset, FILE* notes)
{
  SordNode* member = term(sord_get_world(model), GRAMMAR "member");
  const long pitch = number_of(model, symbol, GRAMMAR "pitch");
  if (pitch >= 0) {
    fprintf(notes, "%ld\t%ld\t%ld\n", onset, number_of(model, symbol, GRAMMAR "length"), pitch);
  }
  SordIter* members = sord_search(model, symbol, member, NULL, NULL);
  for (; !sord_iter_end(members); sord_iter_next(members)) {
    const SordNode* next = sord_iter_get_node(members, SORD_OBJECT);
    expand(model, next, onset + number_of(model, next, GRAMMAR "offset"), notes);
  }
  sord_iter_free(members);
  sord_node_free(sord_get_world(model), member);
}

// Writes the notes of a.ttl to notes.tsv, and checks its label.
static void expand_turtle(const char* label)
{
  SordWorld* world = sord_world_new();
  SordModel* model = sord_new(world, SORD_SPO | SORD_PSO, false);
  SerdEnv* env = serd_env_new(NULL);
  SerdReader* reader = sord_new_reader(model, env, SERD_TURTLE, NULL);
  serd_reader_set_strict(reader, true);
  assert_int_equal(serd_reader_read_file(reader, (const uint8_t*)"a.ttl"), SERD_SUCCESS);
  SordNode* title = term(world, "http://www.w3.org/2000/01/rdf-schema#label");
  SordIter* start = sord_search(model, NULL, title, NULL, NULL);
  assert_false(sord_iter_end(start));
  assert_string_equal((const char*)sord_node_get_string(sord_iter_get_node(start, SORD_OBJECT)),
                      label);
  FILE* notes = fopen("notes.tsv", "w");
  assert_non_null(notes);
  expand(model, sord_iter_get_node(start, SORD_SUBJECT), 0, notes);
  fclose(notes);
  sord_iter_free(start);
  sord_node_free(world, title);
  serd_reader_free(reader);
  serd_env_free(env);
  sord_free(model);
  sord_world_free(world);
}

TEST(expanding_the_turtle_gives_back_the_file_exactly)
{
  NEED_CORPORA();
  cq_expect(0, "",
            "consequent motifs --segment --turtle a.ttl " FUGUE " && grep -q 'cq:context' a.ttl");
  expand_turtle("wtc1f02.mid");
  cq_expect(0, "",
            "sort -k1,1n -k3,3n notes.tsv >a.tsv && "
            "tail -n +2 \"" CQ_CORPORA "/fugues/wtc1f02.tsv\" | cut -f1-3 | cmp - a.tsv");
}

TEST(a_file_name_stays_text_in_turtle)
{
  cq_expect(
      0, "",
      "cp \"$TUNE\" 'a\"\"\" .\n<é\\\"' && consequent motifs --segment --turtle a.ttl a\\\"*");
  expand_turtle("a\"\"\" .\n<é\\\"");
  cq_expect(0, "",
            "cp \"$TUNE\" 'b\377c' && consequent motifs --segment --turtle a.ttl b?c 2>&1 "
            ">/dev/null | cmp - /dev/null");
  expand_turtle("b\uFFFDc");
}

TEST(musedata_gives_its_own_spelling_ties_chords_and_transpositions)
{
  write_canon();
  assert_string_equal(cq_expect(0, "",
                                "consequent motifs --turtle a.ttl --svg a.svg canon.md | awk 'NR > "
                                "1 {printf \"%s:%s \", $3, $4}'"),
                      "0:70 960:75 2400:74 2880:79 4320:78 4800:83 5760:80 "
                      "2880:58 3840:63 5280:62 5760:67 7200:66 7680:71 8640:68 ");
  assert_string_equal(cq_expect(0, "", "grep -o '\"[A-G][#b]*[0-9]\"' a.ttl | tr -d '\"' | xargs"),
                      "Bb4 Eb5 D5 Bb3 G5 Eb4 F#5 Cb6 D4 F4 G4 Ab5 F#4 Cb5 Ab4\n");
  cq_expect(1, "no valid pitch", "sed 's/^D5/Dx/' canon.md >bad.md && consequent motifs bad.md");
  cq_expect(1, "(Q:)", "sed 's/Q:2//' canon.md >bad.md && consequent motifs bad.md");
}

TEST(every_family_of_measures_and_either_search_can_be_chosen)
{
  write_canon();
  cq_expect(0, "",
            "for m in seqDC_PSAL seqMD_PILI nonSeqEdge_DIAL nonSeqBagIR_PI; do "
            "consequent motifs --measure seqDC_APAL_Rev --measure $m --across-voices --generations "
            "30 --gamma 0.5 canon.md | "
            "grep -q $m || exit; done");
  cq_expect(0, "", "consequent motifs --genetic --generations 30 canon.md | grep -q seqDC_PIALGrp");
  cq_expect(0, "",
            "sed 's/X:-6/X:34/' canon.md >unison.md && "
            "consequent motifs --measure nonSeqVertex_PLIOS unison.md | grep -q PLIOS");
}

TEST(the_same_seed_gives_the_same_table_and_most_cuts_it_short)
{
  cq_expect(0, "",
            "consequent motifs --seed 3 --most 9 --similarity a.png \"$TUNE\" >a.tsv && "
            "consequent motifs --seed 3 --most 9 \"$TUNE\" | cmp - a.tsv && grep -q PNG a.png");
  assert_string_equal(
      cq_expect(0, "", "consequent motifs --most 1 \"$TUNE\" | cut -f1 | uniq | xargs"),
      "pattern 1\n");
}

TEST(a_file_with_no_notes_has_no_motifs)
{
  cq_expect(0, "",
            "printf 'MThd\\0\\0\\0\\6\\0\\0\\0\\1\\1\\0MTrk\\0\\0\\0\\4\\0\\377/\\0' >empty.mid && "
            "[ $(consequent motifs --svg a.svg --turtle a.ttl --similarity a.png empty.mid | wc "
            "-l) = 1 ]");
}

TEST(mistakes_are_explained)
{
  cq_expect(2, "one file, not 2", "consequent motifs a.mid b.mid");
  cq_expect(2, "--measure takes", "consequent motifs --measure seqDC \"$TUNE\"");
  cq_expect(2, "--most takes a whole number from 1", "consequent motifs --most 0 \"$TUNE\"");
  cq_expect(2, "--gamma takes", "consequent motifs --gamma 0 \"$TUNE\"");
  cq_expect(1, "none.mid: No such file", "consequent motifs none.mid");
  assert_string_equal(
      cq_expect(1, "words.txt: ", "echo words >words.txt && consequent motifs words.txt"), "");
  cq_expect(1, "long.md: longer than 1,000,000 quarter notes",
            "{ printf '\\n$ Q:1\\n'; yes 'C4   999' | head -n 1002; } >long.md && "
            "consequent motifs long.md");
  cq_expect(1, "no/a.ttl: No such file", "consequent motifs --turtle no/a.ttl \"$TUNE\"");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_subjects_and_answers_of_the_fugue_in_c_minor_are_its_first_motif),
      cmocka_unit_test(most_of_a_fugues_entries_are_found_through_a_pianists_rubato),
      cmocka_unit_test(expanding_the_turtle_gives_back_the_file_exactly),
      cmocka_unit_test(a_file_name_stays_text_in_turtle),
      cmocka_unit_test(musedata_gives_its_own_spelling_ties_chords_and_transpositions),
      cmocka_unit_test(every_family_of_measures_and_either_search_can_be_chosen),
      cmocka_unit_test(the_same_seed_gives_the_same_table_and_most_cuts_it_short),
      cmocka_unit_test(a_file_with_no_notes_has_no_motifs),
      cmocka_unit_test(mistakes_are_explained),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
