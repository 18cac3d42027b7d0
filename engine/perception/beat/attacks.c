#include "perception/beat/attacks.h"

#include "consequent/base.h"

// By General MIDI's map.
static uint8_t drum_kind(uint8_t pitch)
{
  if (pitch == 35 || pitch == 36) {
    return CQ_ATTACK_KICK;
  }
  if (pitch >= 37 && pitch <= 40) {
    return CQ_ATTACK_SNARE;
  }
  return pitch == 49 || pitch == 52 || pitch == 55 || pitch == 57 ? CQ_ATTACK_CRASH
                                                                  : CQ_ATTACK_OTHER_DRUM;
}

static cq_attack* last_attack(cq_attacks* attacks)
{
  return &attacks->ring[(attacks->count - 1) % CQ_ATTACKS];
}

static uint8_t one_more(uint8_t count)
{
  return (uint8_t)(count + (count < UINT8_MAX));
}

bool cq_attacks_joins(const cq_attacks* attacks, double seconds)
{
  return attacks->count > 0 && cq_struck_together(seconds, attacks->last_key_seconds,
                                                  cq_attack_back(attacks, 0)->seconds);
}

void cq_attacks_key_down(cq_attacks* attacks, double seconds, uint8_t pitch, uint8_t velocity,
                         bool drum)
{
  if (!cq_attacks_joins(attacks, seconds)) {
    attacks->ring[attacks->count++ % CQ_ATTACKS] = (cq_attack){.seconds = seconds, .low = pitch};
  }
  attacks->last_key_seconds = seconds;
  cq_attack* attack = last_attack(attacks);
  attack->size = one_more(attack->size);
  if (pitch <= attack->low) {
    attack->low = pitch;
    attack->low_velocity = velocity;
  }
  attack->top = CQ_MAX(pitch, attack->top);
  attack->velocity = CQ_MAX(velocity, attack->velocity);
  if (drum) {
    attack->drums |= drum_kind(pitch);
  } else {
    attack->classes |= (uint16_t)cq_class_bit(pitch);
    cq_pitch_set_add(&attack->held, pitch);
  }
}

void cq_attacks_key_up(cq_attacks* attacks, double seconds, uint8_t pitch)
{
  for (size_t n = attacks->count; n > cq_attacks_oldest(attacks); --n) {
    cq_attack* attack = &attacks->ring[(n - 1) % CQ_ATTACKS];
    if (cq_pitch_set_has(&attack->held, pitch)) {
      cq_pitch_set_remove(&attack->held, pitch);
      attack->length_seconds = (float)(seconds - attack->seconds);
      last_attack(attacks)->releases = one_more(last_attack(attacks)->releases);
      return;
    }
  }
}

void cq_attacks_pedal(cq_attacks* attacks, double seconds, bool down)
{
  if (attacks->count > 0 && down != attacks->pedal_down) {
    cq_attack* attack = last_attack(attacks);
    if (down) {
      attack->pedal_pressed = true;
    } else {
      attack->pedal_lifted = true;
      attack->lift_seconds = (float)(seconds - attack->seconds);
    }
  }
  attacks->pedal_down = down;
}
