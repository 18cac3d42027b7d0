#include "hosting/rewriting.h"

const cq_command cq_vary_command = {
    .name = "vary",
    .summary = "Write a variation of some bars in their place",
    .help = "Usage: consequent vary --from BAR --to BAR [OPTION]... IN.mid -o OUT.mid\n"
            "\n"
            "Writes a variation of those bars, with their chords and outline. All else stays\n"
            "as it is. With --set fidelity=0 it departs furthest, and with 1 least.\n"
            "\n" CQ_REWRITING_OPTIONS_HELP,
    .run = cq_rewrite_bars,
    .choices = {{"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
