// MIDI files typed out byte by byte, so that tests do not rest on the writer that they test.

#ifndef CQ_TESTS_SUPPORT_SMF_TEXT_H
#define CQ_TESTS_SUPPORT_SMF_TEXT_H

#include "consequent/base.h"

// `tracks` is the events in hex, with a bar between tracks: "00 90 3C 40 60 3C 00 | 00 FF 2F 00".
// The caller frees the data.
cq_bytes cq_smf_of_text(uint8_t format, uint16_t division, const char* tracks);

// Writes the same to a file.
void cq_write_smf_text(const char* path, uint8_t format, uint16_t division, const char* tracks);

#endif
