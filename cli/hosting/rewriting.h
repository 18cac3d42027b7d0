// What `fill` and `vary` do: play a file to the plugin twice, and have it take over for some bars.

#ifndef CQ_HOSTING_REWRITING_H
#define CQ_HOSTING_REWRITING_H

#include "hosting/recording.h"

// Runs either command, and passes its name on to the plugin. Returns the exit status.
int cq_rewrite_bars(const cq_command* command, int argc, char** argv);

#define CQ_REWRITING_OPTIONS_HELP                                                                  \
  "  --from BAR          The first bar, counting from 1\n"                                         \
  "  --to BAR            The last bar; up to 32 are written at once\n"                             \
  "  --track N           Only this track, counting from 1; the others "                            \
  "stay\n" CQ_RECORDER_OPTIONS_HELP "  -o, --output OUT    The file to write\n"

#endif
