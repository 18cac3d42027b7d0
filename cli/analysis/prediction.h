// Plays a MIDI file to the engine's predictor. Each note is put on a grid by its own onset alone,
// as the transcriber would look ahead.

#ifndef CQ_ANALYSIS_PREDICTION_H
#define CQ_ANALYSIS_PREDICTION_H

#include "consequent/memory.h"
#include "midi/midi_file.h"

// Gives the distribution for a file's note, then lets the predictor hear it. Notes are taken in
// order, and the first restarts the predictor.
cq_status cq_predict_note(cq_predictor* predictor, const cq_midi_file* file, size_t index,
                          float probabilities[CQ_PITCHES]);

#endif
