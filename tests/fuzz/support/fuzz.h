// What the fuzz targets share. A target aborts if a promise of the product is broken.

#ifndef CQ_TESTS_FUZZ_SUPPORT_FUZZ_H
#define CQ_TESTS_FUZZ_SUPPORT_FUZZ_H

#include "consequent/partner.h"

// Each target defines this. It returns 0.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char* file, int line, const char* condition);

// Takes the input's next bytes. Past its end they are zero.
void fuzz_take(cq_reader* input, void* bytes, size_t size);
uint8_t fuzz_byte(cq_reader* input);

// Requires that a note is one that a journal can hold.
void fuzz_check_note(const cq_note* note);

// A cq_cue_sink that requires notes in order, in range and within the cue.
void fuzz_check_cue(void* handle, const cq_cue* cue);

// Has a partner play on for a phrase from what it knows, and frees it. The bits of `choices` pick
// the texture, and whether it is first played to.
void fuzz_play_on(cq_partner* partner, int style, unsigned choices);

#endif
