// What `consequent ensemble` does. Each takes its own name in argv[0], and returns the exit status.

#ifndef CQ_NETWORK_ACTIONS_H
#define CQ_NETWORK_ACTIONS_H

#include "command.h"

int cq_ensemble_train(const cq_command* command, int argc, char** argv);
int cq_ensemble_eval(const cq_command* command, int argc, char** argv);
int cq_ensemble_generate(const cq_command* command, int argc, char** argv);

#endif
