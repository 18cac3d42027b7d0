#include "hosting/rewriting.h"

const cq_command cq_fill_command = {
    .name = "fill",
    .summary = "Write some bars anew, to fit what comes before and after",
    .help = "Usage: consequent fill --from BAR --to BAR [OPTION]... IN.mid -o OUT.mid\n"
            "\n"
            "Writes those bars anew, whether or not they have notes, so that they go on from\n"
            "the bars before and lead into the bars after. All else stays as it is.\n"
            "\n" CQ_REWRITING_OPTIONS_HELP,
    .run = cq_rewrite_bars,
    .choices = {{"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
