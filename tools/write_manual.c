// Writes the man page and the completion for bash from the table of commands.
// Usage: write_manual MAN-PAGE COMPLETION

#include "consequent/base.h"
#include "terminal/console.h"

#include <errno.h>
#include <string.h>

static const char* next_line(const char* line)
{
  const char* end = strchrnul(line, '\n');
  return *end ? end + 1 : end;
}

static bool is_option(const char* line)
{
  return line[0] == ' ' && line[strspn(line, " ")] == '-';
}

// Where an option and its value end, and what it does begins.
static const char* option_end(const char* option)
{
  const char* gap = strstr(option, "  ");
  const char* end = strchrnul(option, '\n');
  return gap && gap < end ? gap : end;
}

static void print_roff(FILE* page, const char* text, const char* end)
{
  fputs("\\&", page);
  for (text += strspn(text, " "); text < end; ++text) {
    if (*text == '\\' || *text == '-') {
      fputs(*text == '-' ? "\\-" : "\\e", page);
    } else {
      putc(*text, page);
    }
  }
  putc('\n', page);
}

static void print_section(FILE* page, const cq_command* command)
{
  fprintf(page, ".SS %s\n", command->name);
  bool in_usage = true;
  for (const char* line = command->help; *line; line = next_line(line)) {
    const char* text = line + strspn(line, " ");
    const char* end = strchrnul(line, '\n');
    if (text == end) {
      in_usage = false;
      fputs(is_option(next_line(line)) ? "" : ".PP\n", page);
      continue;
    }
    if (is_option(line)) {
      fputs(".TP\n.B ", page);
      print_roff(page, text, option_end(text));
      text = option_end(text);
    } else if (in_usage) {
      const char* name = strstr(text, "consequent ");
      const bool starts_form = name && name < end;
      fputs(starts_form ? ".br\n.B " : ".B ", page);
      text = starts_form ? name : text;
    }
    print_roff(page, text, end);
  }
}

static void print_page(FILE* page)
{
  fputs(".TH CONSEQUENT 1 \"\" \"Consequent " CQ_VERSION "\"\n.nh\n.ad l\n"
        ".SH NAME\nconsequent \\- learn the style of MIDI files and continue them\n"
        ".SH SYNOPSIS\n.B consequent\n.I COMMAND\n.RI [ ARGUMENT ]...\n"
        ".SH DESCRIPTION\nWorks on MIDI files with the engine of the Consequent LV2 plugin.\n"
        "Tables go to standard output, tab-separated with a header, and messages to standard "
        "error.\nFiles are written whole or not at all.\n"
        "Every command takes\n.B \\-\\-help\nand\n.BR \\-\\-version .\n"
        ".SH COMMANDS\n",
        page);
  for (const cq_command* const* command = cq_commands; *command; ++command) {
    print_section(page, *command);
  }
  fputs(
      ".SH EXIT STATUS\n0 on success, 1 for bad input, 2 for bad usage.\n"
      ".SH EXAMPLES\n"
      ".TP\n.B consequent continue \\-\\-bars 8 idea.mid \\-o longer.mid\nAdd eight bars.\n"
      ".TP\n.B consequent train reels/ \\-o \\(ti/.lv2/Reels.lv2\nMake a preset that hosts list.\n"
      ".TP\n.B consequent accompany \\-\\-as chorale tune.mid \\-o hymn.mid\nHarmonise a tune.\n"
      ".SH FILES\nUnder the prefix that holds\n.IR bin/consequent :\n"
      ".TP\n.I lib/lv2/consequent.lv2/\nThe plugin and its factory styles.\n"
      ".TP\n.I share/doc/consequent/\nThe manual. Its\n.I docs/controls.md\nlists the controls "
      "for\n"
      ".BR \\-\\-set .\n",
      page);
}

// The lower-case word that follows a command's name in each form of its usage, if there is one.
static void print_actions(FILE* script, const cq_command* command)
{
  for (const char* line = command->help; *line != '\n'; line = next_line(line)) {
    char action[16];
    if (sscanf(line + strlen("Usage: "), "consequent %*s %15[a-z]", action) == 1) {
      fprintf(script, "      '%s %s') words+='%s ' ;;&\n", command->name, command->name, action);
    }
  }
}

static void print_choices(FILE* script, const cq_command* command)
{
  for (size_t i = 0; i < CQ_COUNT(command->choices) && command->choices[i].option; ++i) {
    const cq_choices* choices = &command->choices[i];
    fprintf(script, "      '%s %s') words='", command->name, choices->option);
    for (size_t word = 0; word < choices->count; ++word) {
      fprintf(script, "%s ", choices->words[word]);
    }
    fputs("' ;;\n", script);
  }
}

static void print_completion(FILE* script)
{
  fputs("_consequent() {\n  local current=${COMP_WORDS[COMP_CWORD]} words=\n"
        "  if ((COMP_CWORD == 1)); then\n    words='--help --version",
        script);
  for (const cq_command* const* command = cq_commands; *command; ++command) {
    fprintf(script, " %s", (*command)->name);
  }
  fputs("'\n  elif [[ $current == -* ]]; then\n    case ${COMP_WORDS[1]} in\n", script);
  for (const cq_command* const* command = cq_commands; *command; ++command) {
    fprintf(script, "      %s) words='", (*command)->name);
    for (const char* line = (*command)->help; *line; line = next_line(line)) {
      const char* option = line + strspn(line, " ");
      const char* name = is_option(line) ? strstr(option, "--") : NULL;
      if (name && name < option_end(option)) {
        fprintf(script, "%.*s ", (int)strcspn(name, " =\n"), name);
      }
    }
    fputs("--help' ;;\n", script);
  }
  fputs("    esac\n  else\n    case \"${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]}\" in\n",
        script);
  for (const cq_command* const* command = cq_commands; *command; ++command) {
    print_actions(script, *command);
    print_choices(script, *command);
  }
  fputs("    esac\n  fi\n"
        "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
        "}\ncomplete -o default -F _consequent consequent\n",
        script);
}

static int write_with(void (*print)(FILE*), const char* path)
{
  FILE* stream = fopen(path, "w");
  if (stream) {
    print(stream);
  }
  return stream && !fclose(stream) ? CQ_EXIT_OK : cq_fail(path, strerror(errno));
}

int main(int argc, char** argv)
{
  if (argc != 3) {
    return CQ_EXIT_BAD_USAGE;
  }
  return write_with(print_page, argv[1]) || write_with(print_completion, argv[2]);
}
