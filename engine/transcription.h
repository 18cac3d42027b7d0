// The transcriber by itself, for writing down a whole performance just as the plugin would.

#ifndef CQ_TRANSCRIPTION_H
#define CQ_TRANSCRIPTION_H

#include "engine/perception/transcriber.h"

#endif
