// What habits are made of: for each trait that an option may have, how much it counts in favour.
// Each table is filled in by the question of the same name in questions.h, which tells its axes.

#ifndef CQ_MEMORY_HABITS_WEIGHTS_H
#define CQ_MEMORY_HABITS_WEIGHTS_H

#include "memory/habits/draft.h"

enum {
  CQ_TO_END = 5,     // Bars left: 0 to 3, or more
  CQ_SHARES = 7,     // Classes of cq_share
  CQ_AMOUNTS = 3,    // Classes of cq_amount
  CQ_BEAT_TYPES = 4, // Short, quarter, compound, long
  CQ_SHAPES = CQ_COMMON_CELLS + 1,
};

typedef struct {
  struct {
    float lag[CQ_BAR_KINDS][2][18];
    float run[CQ_BAR_KINDS][CQ_BAR_KINDS + 1][2];
    float lead_in[CQ_BAR_KINDS][2][7];
    float leads_to[CQ_BAR_KINDS][CQ_TO_END][5];
    float position[CQ_BAR_KINDS][CQ_TO_END][6];
    float recurrence[CQ_BAR_KINDS][4][4];
    float join[CQ_BAR_KINDS][7];
    float choice[CQ_BAR_KINDS][6];
    float used[CQ_BAR_KINDS][2];
    float home[CQ_BAR_KINDS][3][9];
    float fullness[CQ_BAR_KINDS][CQ_TO_END][5];
  } source;
  struct {
    float size[3][9];
    float again[2];
    float top[9];
    float join[7];
  } shift;
  struct {
    float source[CQ_BAR_KINDS][2];
    float before[2][2][2][2];
    float to_end[CQ_TO_END];
    float bar_length[4];
  } breath;
  struct {
    float place[CQ_BEAT_TYPES][5][5];
    float source[CQ_BAR_KINDS][2];
    float parallel[CQ_SHARES];
    float room[2][7];
  } close_beat;
  struct {
    float degree[2][3][12];
    float centre[17];
    float share[CQ_AMOUNTS][CQ_SHARES];
    float rests[4];
    float triad[12];
    float scale[8];
  } close_pitch;
  struct {
    float room[2][7];
    float beats[CQ_BEAT_TYPES][10];
    float parallel[CQ_SHARES];
  } hold;
  struct {
    float place[CQ_BEAT_TYPES][4][CQ_SHAPES];
    float pair[2][CQ_SHAPES][CQ_SHAPES];
    float share_here[CQ_AMOUNTS][2][CQ_SHARES];
    float share[CQ_AMOUNTS][3][CQ_SHARES];
    float follows[CQ_AMOUNTS][CQ_SHARES];
    float continues[CQ_BAR_KINDS][3][CQ_SHARES];
    float source[CQ_BAR_KINDS][3][4];
    float lead_in[CQ_BAR_KINDS][3][2];
    float back[2][2][2][2];
    float to_close[2][5][CQ_SHAPES];
    float breath[2][4][4];
    float pace[CQ_AMOUNTS][11];
    float silence[4][4][3];
    float stride[2][7][5];
  } cell;
  struct {
    float odds[CQ_BAR_KINDS][9];
    float length[2][4][12];
    float leap[4][5];
    float range[CQ_AMOUNTS][13];
    float fresh[2][4];
    float source[CQ_BAR_KINDS][3][2][8];
    float parallel[CQ_BAR_KINDS][3][4];
    float lead_in[CQ_BAR_KINDS][3][3];
    float goal[4][13];
    float close[7][25];
  } pitch;
} cq_traits;

enum {
  CQ_WEIGHTS = sizeof(cq_traits) / sizeof(float),
  CQ_ROOM_FOR_WEIGHTS = (CQ_WEIGHTS + 7) / 8 * 8, // Whole vectors of them
  CQ_WEIGHT_STEPS = 32,                           // In a nat, where weights are stored
};

typedef union {
  cq_traits of;
  float all[CQ_ROOM_FOR_WEIGHTS];
} cq_weights;

#endif
