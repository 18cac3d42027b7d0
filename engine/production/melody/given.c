#include "production/melody/given.h"

#include <math.h>
#include <string.h>

// Adds the tune of some notes. They go to their places in `bar`, or keep their onsets if it is
// NULL.
static void add_tune(cq_given* given, const cq_melody_task* task, const cq_heard* notes,
                     size_t count, const cq_chart_bar* bar, cq_pitch_binding binding)
{
  const cq_draft* draft = task->draft;
  for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
    const int32_t at =
        cq_task_place(task, bar ? bar->start + heard->note.in_bar : heard->note.onset);
    const bool fits =
        !bar || (heard->note.in_bar < bar->length && at >= given->free_beat * draft->tune.beat &&
                 at < given->stop_beat * draft->tune.beat);
    if (heard->role != CQ_ROLE_MELODY || heard->note.kind != CQ_NOTE_PITCHED || !fits ||
        at < draft->form.start || at >= draft->form.end) {
      continue;
    }
    given->count -= given->count && given->tones[given->count - 1].at == at;
    if (given->count < CQ_MOST_NEW_TONES &&
        (!given->count || given->tones[given->count - 1].at < at)) {
      given->tones[given->count++] =
          (cq_given_tone){at, heard->note.pitch, binding, heard, {.notes = notes, .count = count}};
    }
  }
}

static void take_original(cq_given* given, const cq_melody_task* task)
{
  const cq_frame* frame = task->frame;
  const cq_draft* draft = task->draft;
  const int32_t from = cq_task_place(task, CQ_CLAMP(frame->from, frame->entry, frame->end));
  const cq_pitch_binding later = frame->revision == CQ_REVISE_PITCHES  ? CQ_PITCH_FREE
                                 : frame->revision == CQ_REVISE_TO_FIT ? CQ_PITCH_WANTED
                                                                       : CQ_PITCH_FIXED;
  add_tune(given, task, frame->original->notes, frame->original->count, NULL, CQ_PITCH_FIXED);
  for (cq_given_tone* tone = given->tones; tone < given->tones + given->count; ++tone) {
    tone->binding = (uint8_t)(tone->at < from ? CQ_PITCH_FIXED : later);
  }
  given->reordered = frame->revision == CQ_REVISE_RHYTHM;
  given->free_beat = ((given->reordered ? from : draft->form.end) - 1) / draft->tune.beat + 1;
}

// Moves the tones from `first` on by the octaves that leave the fewest outside the range, so that
// they keep their shape. With no range set, the range that the player has shown is used.
static void move_into_range(cq_given* given, int first, const cq_melody_task* task)
{
  const cq_steering* steering = &task->frame->request->steering;
  const cq_past* past = &task->draft->past;
  const bool known = past->played >= CQ_COMPASS_TONES && !steering->lowest && !steering->headroom &&
                     !task->sheet->harmonised;
  const int lowest = known ? past->lowest - CQ_BEYOND_COMPASS : steering->lowest;
  const int highest = known ? past->highest + CQ_BEYOND_COMPASS : cq_highest_pitch(steering);
  int best = 0;
  int fewest = INT32_MAX;
  for (int i = 0; i < 2 * CQ_PITCHES / 12; ++i) {
    const int shift = 12 * (i % 2 ? (i + 1) / 2 : -i / 2);
    int outside = 0;
    for (int tone = first; tone < given->count; ++tone) {
      outside +=
          given->tones[tone].pitch + shift < lowest || given->tones[tone].pitch + shift > highest;
    }
    best = outside < fewest ? shift : best;
    fewest = CQ_MIN(outside, fewest);
  }
  for (cq_given_tone* tone = given->tones + first; tone < given->tones + given->count; ++tone) {
    tone->pitch = (uint8_t)cq_octave_within(tone->pitch + best, 0, CQ_PITCHES - 1);
  }
}

static void take_quotation(cq_given* given, const cq_melody_task* task)
{
  const cq_quotation* quotation = &task->frame->quotation;
  const int32_t beat = task->draft->tune.beat;
  int32_t at = task->draft->form.start;
  for (int i = 0; i < quotation->count; at += quotation->tones[i++].gap) {
    given->tones[given->count++] =
        (cq_given_tone){.at = at, .pitch = quotation->tones[i].pitch, .binding = CQ_PITCH_WANTED};
    // A last note that the player let go a little late takes no further beat.
    given->free_beat =
        CQ_MAX((at + quotation->tones[i].gap + beat * 3 / 4 - 1) / beat, at / beat + 1);
  }
  given->quoted = given->count;
  move_into_range(given, 0, task);
}

static void take_bars(cq_given* given, const cq_melody_task* task, bool loose)
{
  const cq_sheet* sheet = task->sheet;
  const cq_frame* frame = task->frame;
  for (int i = 0; i < sheet->count; ++i) {
    const cq_sheet_bar* bar = &sheet->bars[i];
    const int before = given->count;
    if (bar->tune != CQ_TUNE_NEW) {
      add_tune(given, task, bar->motif.notes, bar->motif.count, &bar->chart,
               bar->tune == CQ_TUNE_KEPT && !loose ? CQ_PITCH_WANTED : CQ_PITCH_FREE);
    }
    // A tune that plays alone must come in on time, and cannot rest as long as it did.
    const bool late =
        !before && given->count && cq_task_time(task, given->tones->at) > frame->latest;
    const bool lacking = !frame->figures && (late || given->count == before);
    given->bars[i] = bar->tune != CQ_TUNE_NEW && !lacking;
    given->count = given->bars[i] ? given->count : before;
  }
  move_into_range(given, given->quoted, task);
}

void cq_find_given(cq_given* given, const cq_melody_task* task, bool loose)
{
  const cq_draft* draft = task->draft;
  const int32_t stop = cq_task_place(task, task->sheet->stop);
  given->count = given->quoted = given->free_beat = 0;
  given->stop_beat =
      (stop + (stop == draft->form.end ? draft->tune.beat - 1 : 0)) / draft->tune.beat;
  given->reordered = false;
  given->pitches = 0;
  memset(given->bars, 0, sizeof given->bars);
  if (task->sheet->finished) {
    take_original(given, task);
    return;
  }
  if (!loose) {
    take_quotation(given, task);
  }
  take_bars(given, task, loose);
  for (int i = 0; i < given->count; ++i) {
    given->pitches += given->tones[i].binding != CQ_PITCH_FREE;
  }
}

bool cq_is_given(const cq_given* given, const cq_draft* draft, int beat)
{
  return beat < given->free_beat ||
         (beat < given->stop_beat && given->bars[beat / draft->tune.beats - draft->form.first_bar]);
}

cq_bar_plan cq_plan_given_bar(const cq_melody_task* task, int index)
{
  const cq_draft* draft = task->draft;
  const cq_sheet_bar* bar = &task->sheet->bars[index];
  if (bar->source < 0 || !bar->motif.count || bar->departs) {
    return (cq_bar_plan){0};
  }
  const cq_ticks bar_line = bar->motif.notes->note.onset - bar->motif.notes->note.in_bar;
  // All drafts must make the same choice, or those that restate would win by agreeing.
  const bool restates = cq_mix(task->frame->seed, (uint64_t)index) % 2;
  for (int source = 0; source < draft->past.bar_count; ++source) {
    const cq_bar* heard = &draft->past.bars[source];
    const cq_note* note =
        heard->count ? &task->frame->notes[draft->tune.tones[heard->first].origin].note : NULL;
    if (note && note->onset - note->in_bar == bar_line) {
      return (cq_bar_plan){.kind = restates ? CQ_BAR_RESTATES : CQ_BAR_VARIES, .source = source};
    }
  }
  return (cq_bar_plan){0};
}

void cq_depart_from_given(const cq_given* given, const cq_melody_task* task, int tone,
                          cq_choice* choice)
{
  const cq_draft* draft = task->draft;
  const cq_tune_tone* at = &draft->tune.tones[tone];
  if (at->origin >= 0 &&
      task->sheet->bars[at->at / draft->tune.bar - draft->form.first_bar].departs) {
    cq_choice_favour(choice, given->tones[at->origin].pitch, -CQ_MILD);
  }
}

void cq_revise_cell(const cq_given* given, const cq_draft* draft, int beat, cq_choice* choice)
{
  const cq_form* form = &draft->form;
  const int last = form->close ? form->close_beat : (form->end - 1) / draft->tune.beat;
  const int left = given->count - (draft->tune.count - draft->past.count);
  const int closing = form->close && beat < last;
  const float wanted = (float)(left - closing) / (float)(last + 1 - closing - beat);
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int count = draft->cells.of[option->value].count;
    const float off = (float)count - wanted;
    option->score -=
        count > left - closing || (beat + closing == last && off != 0) ? CQ_RULE / 2 : 0;
    option->score -= CQ_MILD * off * off / fmaxf(wanted, 1);
  }
}

float cq_revise_draft(const cq_given* given, const cq_draft* draft)
{
  const cq_tune_tone* tones = &draft->tune.tones[draft->past.count];
  const int count = draft->tune.count - draft->past.count;
  int open = 0;
  int same = 0;
  for (int i = 0; i < CQ_MIN(count, given->count); ++i) {
    const cq_given_tone* old = &given->tones[i];
    if (given->reordered ? old->at >= given->free_beat * draft->tune.beat
                         : old->binding == CQ_PITCH_FREE) {
      ++open;
      same += given->reordered ? tones[i].at == old->at : tones[i].pitch == old->pitch;
    }
  }
  const float share = (float)same / (float)CQ_MAX(open, 1);
  return -CQ_RULE * (float)abs(count - given->count) - CQ_RULE / 2 * fmaxf(share - 0.5F, 0);
}
