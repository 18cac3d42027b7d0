// Keeps a command from writing over or into what it reads. The arguments, the search for MIDI
// files, presets and the host each note their inputs here, and every write asks first.

#ifndef CQ_FILES_INPUTS_H
#define CQ_FILES_INPUTS_H

// Protects a regular file, under all of its names. Any other path is ignored, so that output may go
// into a folder that is only searched.
void cq_protect_file(const char* path);

// Protects a bundle's folder, with all that is or would be inside it.
void cq_protect_bundle(const char* path);

// Lifts the protection from everything.
void cq_forget_inputs(void);

// NULL if the path may be written, and otherwise the cause. It need not exist, nor its folders.
const char* cq_check_output(const char* path);

#endif
