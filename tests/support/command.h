// Runs the real command, and other programs, in a temporary folder.

#ifndef CQ_TESTS_SUPPORT_COMMAND_H
#define CQ_TESTS_SUPPORT_COMMAND_H

// A cmocka group's setup and teardown: they enter a new, empty folder and remove it again.
int cq_enter_scratch(void** state);
int cq_leave_scratch(void** state);

// The texts are good until the next run.
typedef struct {
  int status;
  const char* out;
  const char* err;
} cq_outcome;

// Runs a line of shell, in which `consequent` is the one that was built, $SOURCE and $BUILD are
// the project's folders, and $TUNE is the example tune.
__attribute__((format(printf, 1, 2))) cq_outcome cq_shell(const char* format, ...);

// Runs a line of shell, and fails the test unless it exits with `status` and has `message` among
// what it prints to standard error. Returns its standard output.
const char* cq_expect(int status, const char* message, const char* line);

#endif
