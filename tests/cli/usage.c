#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

#define EACH_COMMAND "for c in $(ls \"$SOURCE/cli/commands\" | sed 's/\\.c$//'); do "

TEST(help_and_version_go_to_standard_output)
{
  assert_non_null(strstr(cq_expect(0, "", "consequent --help"), "\n  train "));
  cq_expect(0, "",
            "consequent help >a && consequent --help | cmp - a && consequent help train >a && "
            "consequent train -h | cmp - a");
  cq_expect(0, "", "consequent --version | grep -Ex 'consequent [0-9]+\\.[0-9]+\\.[0-9]+'");
  cq_expect(0, "",
            EACH_COMMAND "consequent $c --help | grep \"^Usage: consequent $c \" || exit; done");
}

TEST(bad_usage_exits_with_2_and_says_why)
{
  assert_string_equal(cq_expect(2, "Usage:", "consequent"), "");
  cq_expect(2, "sing: no such command", "consequent sing");
  cq_expect(2, "unknown option --fast", "consequent train --fast");
  cq_expect(2, "unknown option -x", "consequent train -xy");
  cq_expect(2, "--svg needs a value", "consequent analyze --svg --summary \"$TUNE\"");
  cq_expect(2, "/dev/stdout", "consequent continue \"$TUNE\" -o -");
  cq_expect(2, "-o needs a value", "consequent train a.mid -o");
  cq_expect(0, "", EACH_COMMAND "consequent $c; [ $? = 2 ] || exit; done");
}

TEST(output_that_cannot_be_written_is_a_failure)
{
  cq_expect(1, "standard output: No space left", "consequent --help >/dev/full");
}

TEST(a_file_name_cannot_break_a_message_or_steer_the_terminal)
{
  cq_expect(1, "a\\tb\\x1b\\nc: No such file", "consequent beats 'a\tb\033\nc'");
}

TEST(a_file_name_that_looks_like_an_option_is_blamed_itself)
{
  cq_expect(2, "unknown option -x.mid; for a file of that name, write ./-x.mid",
            "consequent analyze --summary -x.mid");
  cq_expect(2, "--summary takes no value", "consequent analyze a.mid --summary=yes");
  static const char* const lines[] = {"accompany --explain",
                                      "beats a.mid",
                                      "continue --bars=1",
                                      "ensemble eval --encoded",
                                      "ensemble generate --reconstruct",
                                      "ensemble train --steady",
                                      "export --journal=style",
                                      "inspect --takes",
                                      "motifs --segment",
                                      "predict --distribution",
                                      "train --output=a"};
  for (size_t i = 0; i < sizeof(lines) / sizeof(*lines); ++i) {
    assert_non_null(strstr(cq_shell("consequent %s -x.mid", lines[i]).err, "option -x.mid;"));
  }
}

TEST(any_file_name_is_written_as_text)
{
  // Latin-1, a surrogate, a long form of '/', a noncharacter, and a character that is cut short.
  assert_int_equal(setenv("NAME", "caf\xE9 \xED\xA0\x80\xC0\xAF\xEF\xBF\xBE é \"\"\"<&\xF0\x9F", 1),
                   0);
  cq_expect(0, "",
            "cp \"$TUNE\" \"$NAME.mid\" && { consequent train \"$NAME.mid\" -o \"$NAME.lv2\" && "
            "consequent train --preset \"$NAME.lv2\" \"$TUNE\" -o \"$NAME.lv2\" && "
            "consequent inspect \"$NAME.lv2\" && consequent predict \"$NAME.mid\" && "
            "consequent analyze --svg a.svg \"$NAME.mid\" && ! consequent beats \"--$NAME\" && "
            "consequent motifs --turtle a.ttl --svg b.svg \"$NAME.mid\"; } >all 2>&1 && "
            "iconv -f UTF-8 -t UTF-16 all a.ttl a.svg b.svg \"$NAME.lv2\"/* >/dev/null && "
            "grep -F 'caf\\xe9 \\xed' all && "
            "for t in a.ttl \"$NAME.lv2\"/*; do sordi -o turtle - <\"$t\" | grep 'caf\xEF\xBF\xBD "
            ".* é' || exit; done");
}

TEST(a_spreadsheet_takes_no_file_name_for_a_formula)
{
  assert_string_equal(cq_expect(0, "",
                                "cp \"$TUNE\" =1+1 && cp \"$TUNE\" '\"a' && cp \"$TUNE\" a=1 && "
                                "consequent analyze --summary =1+1 '\"a' a=1 | cut -f 1"),
                      "file\n./=1+1\n./\"a\na=1\n");
}

TEST(an_installed_copy_finds_its_own_plugin_wherever_it_is_moved)
{
  cq_expect(0, "",
            "cmake --install \"$BUILD\" --prefix \"$PWD/usr\" && mv usr 'my usr é' && "
            "ln -s 'my usr é/bin/consequent' link && env -i ./link continue \"$TUNE\" -o a.mid && "
            "consequent continue \"$TUNE\" -o b.mid && cmp a.mid b.mid && "
            "cd my*/share && ls man/man1/consequent.1 bash-completion/completions/consequent");
  cq_expect(1, "my usr é/lib/lv2/consequent.lv2/: the plugin is not installed",
            "rm -r my*/lib && ./link continue \"$TUNE\" -o a.mid");
}

TEST(the_man_page_has_every_command_and_its_options)
{
  cq_expect(0, "", EACH_COMMAND "grep -x \".SS $c\" \"$BUILD/cli/consequent.1\" || exit; done");
  cq_expect(0, "", "grep -Fx '.B \\&\\-\\-bars N' \"$BUILD/cli/consequent.1\"");
}

static const char* completions(const char* words, int last)
{
  return cq_shell("bash -c '. \"$BUILD/cli/consequent.bash\"; COMP_WORDS=(consequent %s); "
                  "COMP_CWORD=%d; _consequent; echo ${COMPREPLY[*]}'",
                  words, last)
      .out;
}

TEST(the_shell_completes_commands_and_their_own_options)
{
  assert_string_equal(completions("tr", 1), "train\n");
  assert_string_equal(completions("continue --se", 2), "--seed --set\n");
  assert_string_equal(completions("train --", 2), "--preset --output --help\n");
  assert_string_equal(completions("train tu", 2), "\n");
  assert_string_equal(completions("accompany --as f", 3),
                      "first-species fourth-species fifth-species\n");
  assert_string_equal(completions("continue --style h", 3), "hymns\n");
  assert_string_equal(completions("ensemble \"\"", 2), "train eval generate\n");
}

TEST(no_slip_of_the_hand_destroys_a_midi_file)
{
  cq_expect(
      0, "",
      "mkdir songs && cp \"$TUNE\" songs/a.mid && cp \"$TUNE\" songs/b.mid && cp -r songs kept");
  cq_expect(1, "a.mid: it is a MIDI file", "consequent analyze --svg songs/*");
  cq_expect(1, "a.mid: it is a MIDI file", "consequent motifs --turtle songs/*");
  cq_expect(1, "would overwrite it", "consequent motifs --similarity songs/a.mid songs/a.mid");
  cq_expect(1, "would overwrite it",
            "consequent accompany --as chorale songs/a.mid -o ./songs/a.mid");
  cq_expect(0, "", "diff -r songs kept");
}

TEST(help_fits_a_terminal_of_80_columns)
{
  assert_string_equal(cq_expect(0, "",
                                "{ consequent --help; " EACH_COMMAND
                                "consequent help $c; done; } | awk 'length > 80'"),
                      "");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(help_and_version_go_to_standard_output),
      cmocka_unit_test(bad_usage_exits_with_2_and_says_why),
      cmocka_unit_test(output_that_cannot_be_written_is_a_failure),
      cmocka_unit_test(a_file_name_cannot_break_a_message_or_steer_the_terminal),
      cmocka_unit_test(a_file_name_that_looks_like_an_option_is_blamed_itself),
      cmocka_unit_test(any_file_name_is_written_as_text),
      cmocka_unit_test(a_spreadsheet_takes_no_file_name_for_a_formula),
      cmocka_unit_test(an_installed_copy_finds_its_own_plugin_wherever_it_is_moved),
      cmocka_unit_test(the_man_page_has_every_command_and_its_options),
      cmocka_unit_test(the_shell_completes_commands_and_their_own_options),
      cmocka_unit_test(no_slip_of_the_hand_destroys_a_midi_file),
      cmocka_unit_test(help_fits_a_terminal_of_80_columns),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
