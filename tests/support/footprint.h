// How much memory this process holds.

#ifndef CQ_TESTS_SUPPORT_FOOTPRINT_H
#define CQ_TESTS_SUPPORT_FOOTPRINT_H

double resident_bytes(void);
double allocated_bytes(void);

#endif
