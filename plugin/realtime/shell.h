// All that the audio thread needs of a plugin format. plugin/lv2/audio is such a shell.

#ifndef CQ_REALTIME_SHELL_H
#define CQ_REALTIME_SHELL_H

#include <stdbool.h>
#include <stdint.h>

// Both are called on the audio thread, and return false if the host has no room.
typedef struct {
  void* handle;

  // `time` counts frames from the start of the block, and never runs backwards.
  bool (*send_midi)(void* handle, uint32_t time, const uint8_t* bytes, uint32_t size);

  // Asks for one job on another thread, which hears the link's events. It may run at once.
  bool (*call_worker)(void* handle);
} cq_shell;

#endif
