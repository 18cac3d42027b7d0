#include "hosting/rewriting.h"

extern const cq_command cq_fill_command;

static int run(int argc, char** argv)
{
  return cq_rewrite_bars(&cq_fill_command, false, argc, argv);
}

const cq_command cq_fill_command = {
    .name = "fill",
    .summary = "Write some bars anew, to fit what comes before and after",
    .help = "Usage: consequent fill --from BAR --to BAR [OPTION]... IN.mid -o OUT.mid\n"
            "\n"
            "Writes those bars anew, whether or not they have notes, so that they go on from\n"
            "the bars before and lead into the bars after. All else stays as it is.\n"
            "\n" CQ_REWRITING_OPTIONS_HELP,
    .run = run,
    .choices = {{"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
