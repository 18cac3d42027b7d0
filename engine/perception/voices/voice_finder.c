#include "perception/voices/voice_finder.h"

#include "consequent/base.h"

#include <string.h>

static const float fitted_weights[CQ_STRAND_WEIGHTS] = {
#include "perception/voices/strand_weights.generated.inc"
};

// All in milliseconds.
enum {
  GROUP_WINDOW = 40,         // The thesis's, from one note to the next
  LONGEST_ROLL = 160,        // From a rolled chord's first note to its last
  REVISION_WINDOW = 2000,    // How long a choice stays open
  LONGEST_SILENCE = 1 << 24, // Longer than any note, and far short of the clock's wrap
};

static const cq_note* note_at(const cq_voice_finder* finder, uint32_t number)
{
  return &finder->queue.notes[number % CQ_HEARD_QUEUE_SIZE].note;
}

static double milliseconds(cq_ticks ticks, const cq_note* note)
{
  return 1000 * (double)ticks * cq_seconds_per_tick(note->tempo);
}

// The fingers that the best reading gives to a group's notes.
static void fingers_of(const cq_voice_player* player, const cq_waiting_group* waiting,
                       uint8_t* fingers)
{
  for (unsigned i = 0; i < waiting->group.count; ++i) {
    fingers[i] = cq_strand_search_choice(&player->search, waiting->number + i).finger;
  }
}

// What will be known of a channel's chords once all of its waiting groups have been heard.
static cq_hand_chords look_ahead(const cq_voice_finder* finder, unsigned channel)
{
  cq_hand_chords ahead = finder->players[channel].chords;
  for (uint32_t n = finder->oldest_group; n != finder->next_group; ++n) {
    const cq_waiting_group* waiting = &finder->groups[n % CQ_HEARD_QUEUE_SIZE];
    if (waiting->channel == channel) {
      uint8_t fingers[CQ_STRANDS];
      fingers_of(&finder->players[channel], waiting, fingers);
      cq_hand_chords_hear(&ahead, &waiting->group, fingers);
    }
  }
  return ahead;
}

// Takes the number of the voice that has been silent longest. Returns it plus one.
static uint8_t new_voice(cq_voice_finder* finder)
{
  unsigned oldest = 0;
  for (unsigned voice = 1; voice < CQ_MOST_VOICES; ++voice) {
    oldest = finder->voice_used[voice] < finder->voice_used[oldest] ? voice : oldest;
  }
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    uint8_t* former = memchr(finder->players[channel].voices, (int)oldest + 1, CQ_STRANDS);
    if (former) {
      *former = 0;
    }
  }
  return (uint8_t)(oldest + 1);
}

// A chord keeps its voice when another finger comes to the top.
static void inherit_voice(cq_voice_player* player, const cq_onset_group* group,
                          const uint8_t* fingers, const uint8_t* tops, unsigned top)
{
  const uint8_t finger = fingers[top];
  if (player->voices[finger] && player->tops[finger] == finger) {
    return;
  }
  for (unsigned i = top; i < group->count && tops[i] == top; ++i) {
    const uint8_t old = player->tops[fingers[i]];
    const uint8_t* found = memchr(fingers, old, group->count);
    const bool free = found
                          ? tops[found - fingers] == top
                          : cq_since(player->chords.releases[old], group->strikes[0].onset) >= 0 &&
                                (player->chords.in_chord >> old & 1U);
    if (old != finger && player->voices[old] && free) {
      const uint8_t ended = player->voices[finger];
      player->voices[finger] = player->voices[old];
      player->starting[finger] = player->starting[old];
      player->voices[old] = ended;
      player->starting[old] = true;
      return;
    }
  }
}

static void give_voices(cq_voice_finder* finder, const cq_waiting_group* waiting,
                        const uint8_t* fingers, const uint8_t* tops)
{
  cq_voice_player* player = &finder->players[waiting->channel];
  for (unsigned i = 0; i < waiting->group.count; ++i) {
    cq_heard* heard = &finder->queue.notes[waiting->places[i]];
    uint8_t* voice = &player->voices[fingers[tops[i]]];
    heard->under_chord = tops[i] != i;
    if (!heard->under_chord) {
      inherit_voice(player, &waiting->group, fingers, tops, i);
    }
    heard->voice_start = !heard->under_chord && (!*voice || player->starting[fingers[i]]);
    player->starting[fingers[i]] &= heard->under_chord;
    *voice = *voice ? *voice : new_voice(finder);
    heard->voice = *voice - 1;
    finder->voice_used[heard->voice] = ++finder->uses;
    player->tops[fingers[i]] = fingers[tops[i]];
  }
}

static void settle_oldest_group(cq_voice_finder* finder)
{
  const cq_waiting_group* waiting = &finder->groups[finder->oldest_group % CQ_HEARD_QUEUE_SIZE];
  cq_voice_player* player = &finder->players[waiting->channel];
  uint8_t fingers[CQ_STRANDS] = {0};
  uint8_t tops[CQ_STRANDS] = {0};
  fingers_of(player, waiting, fingers);
  const cq_hand_chords ahead = cq_hand_chords_possible(&player->chords, &waiting->group)
                                   ? look_ahead(finder, waiting->channel)
                                   : player->chords;
  cq_hand_chords_hear(&player->chords, &waiting->group, fingers);
  cq_hand_chords_find(&player->chords, &ahead, &waiting->group, fingers, tops);
  for (unsigned i = 0; i < waiting->group.count; ++i) {
    if (cq_strand_search_choice(&player->search, player->settled).starts) {
      player->starting[fingers[i]] = true;
      player->tops[fingers[i]] = fingers[i];
    }
    cq_strand_search_settle(&player->search, player->settled++);
  }
  give_voices(finder, waiting, fingers, tops);
  ++finder->oldest_group;

  cq_heard_queue* queue = &finder->queue;
  for (; queue->settled != waiting->settles; ++queue->settled) {
    cq_heard* heard = cq_heard_queue_at(queue, queue->settled);
    const cq_heard* leader = &queue->notes[finder->leaders[queue->settled % CQ_HEARD_QUEUE_SIZE]];
    if (leader != heard) {
      heard->voice = leader->voice;
      heard->voice_start = false;
      heard->under_chord = true;
    }
  }
}

// Whether one key was up before the other went down, as with a grace note.
static bool in_turn(const cq_note* a, const cq_note* b)
{
  return cq_note_start(a) + a->length * 2 / 3 < cq_note_start(b) ||
         cq_note_start(b) + b->length * 2 / 3 < cq_note_start(a);
}

// Lists the places of a channel's notes at the latest onset from the top down, and counts them.
static unsigned sort_onset(const cq_voice_finder* finder, unsigned channel, uint8_t* places)
{
  unsigned count = 0;
  for (uint32_t n = finder->queue.heard; n-- != finder->grouped;) {
    if (note_at(finder, n)->channel == channel) {
      unsigned i = count++;
      for (; i && note_at(finder, places[i - 1])->pitch < note_at(finder, n)->pitch; --i) {
        places[i] = places[i - 1];
      }
      places[i] = n % CQ_HEARD_QUEUE_SIZE;
    }
  }
  return count;
}

// Makes an onset group of a channel's latest notes. Drums, grace notes, doublings and notes beyond
// `most` get no strand, but take the voice of the note above.
static void gather_group(cq_voice_finder* finder, unsigned most, cq_waiting_group* waiting)
{
  uint8_t places[CQ_HEARD_QUEUE_SIZE];
  const unsigned count = sort_onset(finder, waiting->channel, places);
  cq_onset_group* group = &waiting->group;
  group->count = 0;
  const cq_note* above = NULL;
  for (unsigned i = 0; i < count; ++i) {
    const cq_note* note = note_at(finder, places[i]);
    if (!above || (!cq_note_is_drum(note) && group->count < most && note->pitch != above->pitch &&
                   !in_turn(note, above))) {
      cq_strike strike = cq_strike_of(note, finder->onset);
      strike.release = cq_note_is_drum(note) ? finder->onset + 1 : strike.release;
      group->strikes[group->count] = strike;
      waiting->places[group->count++] = places[i];
      above = note;
    }
    finder->leaders[places[i]] = waiting->places[group->count - 1];
  }
}

static void search_group(cq_voice_finder* finder, cq_waiting_group* waiting)
{
  cq_voice_player* player = &finder->players[waiting->channel];
  cq_onset_group* group = &waiting->group;
  waiting->number = player->search.notes;
  while (waiting->number + group->count - player->settled > CQ_OPEN_CHOICES) {
    settle_oldest_group(finder);
  }
  cq_strand_search_begin(&player->search, group);
  for (group->index = 0; group->index < group->count; ++group->index) {
    cq_strand_scores scores;
    cq_strand_search_score(&player->search, group, &finder->figures, fitted_weights, &scores);
    cq_strand_search_advance(&player->search, group, &finder->figures, &scores);
  }
}

static void close_onset(cq_voice_finder* finder)
{
  const uint32_t end = finder->queue.heard;
  unsigned channels = 0;
  for (uint32_t n = finder->grouped; n != end; ++n) {
    channels |= 1U << note_at(finder, n)->channel;
  }
  // With more notes than there are voices, every channel gets an equal share.
  const unsigned most = end - finder->grouped > CQ_MOST_VOICES
                            ? CQ_MOST_VOICES / (unsigned)__builtin_popcount(channels)
                            : CQ_STRANDS;
  for (; channels; channels &= channels - 1) {
    cq_waiting_group* waiting = &finder->groups[finder->next_group % CQ_HEARD_QUEUE_SIZE];
    waiting->channel = (uint8_t)__builtin_ctz(channels);
    waiting->settles = channels & (channels - 1) ? finder->grouped : end;
    gather_group(finder, CQ_MIN(most, CQ_STRANDS), waiting);
    search_group(finder, waiting);
    ++finder->next_group;
  }
  finder->grouped = end;
}

static bool joins_onset(const cq_voice_finder* finder, const cq_note* note)
{
  const cq_note* first = note_at(finder, finder->grouped);
  const cq_note* last = note_at(finder, finder->queue.heard - 1);
  const bool rolled =
      milliseconds(cq_note_start(note) - cq_note_start(last), note) <= GROUP_WINDOW &&
      last->channel == note->channel && !in_turn(last, note) &&
      milliseconds(note->onset - first->onset, note) <= LONGEST_ROLL;
  return (note->onset == last->onset || rolled) &&
         finder->queue.heard - finder->grouped < CQ_HEARD_QUEUE_SIZE - 1;
}

// Whether the oldest unsettled group has nothing to wait for.
static bool is_due(const cq_voice_finder* finder)
{
  const cq_waiting_group* waiting = &finder->groups[finder->oldest_group % CQ_HEARD_QUEUE_SIZE];
  return cq_heard_queue_is_full(&finder->queue) ||
         cq_since(waiting->group.strikes[0].onset, finder->onset) >= REVISION_WINDOW ||
         (waiting->group.count == 1 && finder->players[waiting->channel].search.count == 1);
}

void cq_voice_finder_hear(cq_voice_finder* finder, const cq_heard* heard)
{
  cq_heard_queue* queue = &finder->queue;
  if (queue->heard != finder->grouped && !joins_onset(finder, &heard->note)) {
    close_onset(finder);
  }
  if (queue->heard) {
    const cq_note* last = note_at(finder, queue->heard - 1);
    const double passed = milliseconds(heard->note.onset - last->onset, last);
    finder->clock += CQ_CLAMP(passed, 0, LONGEST_SILENCE);
  }
  if (queue->heard == finder->grouped) {
    // No two groups share a time, however fast the tempo.
    const int32_t passed = cq_since(finder->onset, (uint32_t)llround(finder->clock));
    finder->onset += (uint32_t)CQ_MAX(passed, 1);
  }
  cq_heard_queue_push(queue, heard);
  while (finder->oldest_group != finder->next_group && is_due(finder)) {
    settle_oldest_group(finder);
  }
}

void cq_voice_finder_flush(cq_voice_finder* finder)
{
  close_onset(finder);
  while (finder->oldest_group != finder->next_group) {
    settle_oldest_group(finder);
  }
}
