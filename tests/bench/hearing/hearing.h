// The hearing benchmark: one table, to which each task adds its rows.

#ifndef CQ_TESTS_BENCH_HEARING_HEARING_H
#define CQ_TESTS_BENCH_HEARING_HEARING_H

// Prints a row, such as ("voices", "fugues", "listener", "link F1", 0.96).
void hearing_row(const char* task, const char* data, const char* method, const char* measure,
                 double value);

void hearing_voices(void);
void hearing_roles(void);
void hearing_phrases(void);
void hearing_chords(void);
void hearing_key(void);
void hearing_form(void);
void hearing_beats(void);

#endif
