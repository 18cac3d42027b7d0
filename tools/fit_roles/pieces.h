// Real music with labelled roles, all from sets whose licences let what is learnt be shipped.

#ifndef CQ_TOOLS_FIT_ROLES_PIECES_H
#define CQ_TOOLS_FIT_ROLES_PIECES_H

#include "tools/fit_roles/excerpt.h"

// Reads the half of each set that is not held out.
void pieces_open(void);
void pieces_close(void);

// Some successive notes of one of them.
void pieces_cut(cq_random* random, excerpt* cut);

#endif
