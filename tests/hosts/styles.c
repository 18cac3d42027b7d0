// The factory styles and their presets, through the real plugin.

#include "consequent/base.h"
#include "files/files.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/steadiness.h"
#include "tests/support/command.h"
#include "tests/support/factory.h"
#include "tests/support/test.h"

#include <lv2/presets/presets.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float value_of(const char* name)
{
  int style = 0;
  while (strcmp(cq_style_names[style], name) != 0) {
    ++style;
  }
  return (float)(CQ_STYLE_FIRST_FACTORY + style);
}

static void set_port(const char* symbol, void* handle, const void* value, uint32_t size,
                     uint32_t type)
{
  host* h = handle;
  char word[64];
  snprintf(word, sizeof(word), " %s ", symbol);
  assert_non_null(strstr(
      " style blend texture surprise density fidelity ritard pitch_link rhythm_link ", word));
  assert_true(size == sizeof(float) && type == h->forge.Float);
  host_set(h, symbol, *(const float*)value);
}

static void assert_style_label(host* h, const char* label)
{
  LilvNode* symbol = lilv_new_string(h->world, "style");
  LilvScalePoints* points =
      lilv_port_get_scale_points(h->plugin, lilv_plugin_get_port_by_symbol(h->plugin, symbol));
  const char* found = "";
  assert_int_equal(lilv_scale_points_size(points), CQ_STYLE_FIRST_FACTORY + CQ_FACTORY_STYLES);
  LILV_FOREACH(scale_points, i, points)
  {
    const LilvScalePoint* point = lilv_scale_points_get(points, i);
    if (lilv_node_as_float(lilv_scale_point_get_value(point)) == host_get(h, "style")) {
      found = lilv_node_as_string(lilv_scale_point_get_label(point));
    }
  }
  assert_string_equal(found, label);
  lilv_scale_points_free(points);
  lilv_node_free(symbol);
}

TEST(each_preset_chooses_its_style_and_leaves_the_memory_and_the_switches)
{
  host* h = host_playing(TUNE);
  host_run_to(h, TUNE_SECONDS + 4);
  LilvNode* kind = lilv_new_uri(h->world, LV2_PRESETS__Preset);
  LilvNodes* presets = lilv_plugin_get_related(h->plugin, kind);
  assert_int_equal(lilv_nodes_size(presets), CQ_FACTORY_STYLES);
  LILV_FOREACH(nodes, i, presets)
  {
    const LilvNode* preset = lilv_nodes_get(presets, i);
    lilv_world_load_resource(h->world, preset);
    LilvState* saved = lilv_state_new_from_world(h->world, &h->map, preset);
    assert_int_equal(lilv_state_get_num_properties(saved), 0);
    lilv_state_restore(saved, h->instance, set_port, h, 0, NULL);
    host_run_to(h, host_seconds(h) + 0.1);
    assert_true(host_get(h, "style") ==
                value_of(lilv_node_as_uri(preset) + strlen("urn:consequent:preset:")));
    assert_style_label(h, lilv_state_get_label(saved));
    assert_int_equal(host_get(h, "status"), CQ_OK);
    assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES);
    lilv_state_free(saved);
  }
  assert_string_equal(h->log, "");
  lilv_nodes_free(presets);
  lilv_node_free(kind);
  host_free(h);
}

static host* continuing(host_options options, const char* style)
{
  options.block = 1024;
  host* h = host_new(options);
  host_set(h, "mode", CQ_MODE_CONTINUE);
  host_set(h, "style", value_of(style));
  host_set(h, "bars", 2);
  host_roll(h, 1);
  return h;
}

TEST(automating_the_style_never_leaves_a_bar_silent)
{
  host* h = continuing((host_options){0}, "ragtime");
  // Out of step with the phrases, so that changes fall early and late in them, and on their edge.
  const double step = 1.49;
  for (int change = 1; change <= 2 * CQ_FACTORY_STYLES; ++change) {
    host_run_to(h, change * step);
    host_set(h, "style", (float)(CQ_STYLE_FIRST_FACTORY + change * 5 % CQ_FACTORY_STYLES));
  }
  for (int phrase = 1; 4 * phrase + 4 < host_seconds(h); ++phrase) {
    assert_true(notes_between(h, 4 * phrase - 0.5, 4 * phrase + 1.5).count > 0);
    assert_true(notes_between(h, 4 * phrase, 4 * phrase + 4).count > 1);
  }
  host_roll(h, 0);
  host_run_to(h, host_seconds(h) + 1);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
}

static size_t drum_count(const own_notes* notes)
{
  size_t count = 0;
  for (size_t i = 0; i < notes->count; ++i) {
    count += notes->items[i].channel == CQ_DRUM_CHANNEL;
  }
  return count;
}

TEST(a_new_style_lets_the_phrase_finish_and_takes_the_next)
{
  host* steady = continuing((host_options){0}, "hymns");
  host* h = continuing((host_options){0}, "hymns");
  host_run_to(h, 6);
  host_set(h, "style", value_of("drums"));
  host_run_to(h, 14);
  host_set(h, "style", value_of("guitar"));
  host_run_to(h, 22);
  host_run_to(steady, 22);

  const own_notes all = notes_all(h);
  size_t first_drum = 0;
  while (first_drum + 1 < all.count && all.items[first_drum].channel != CQ_DRUM_CHANNEL) {
    ++first_drum;
  }
  const double change = (double)all.items[first_drum].on / h->options.rate;
  assert_true(change > 6 && change < 10);
  const own_notes before = notes_between(h, 0, change - 0.01);
  const own_notes unchanged = notes_between(steady, 0, change - 0.01);
  const own_notes drums = notes_between(h, change, change + 7.9);
  const own_notes guitar = notes_between(h, change + 8.1, 22);
  notes_assert_equal(&before, &unchanged);
  assert_true(drums.count > 16 && drum_count(&drums) == drums.count);
  assert_true(guitar.count > 8 && !drum_count(&guitar));
  host_free(steady);
  host_free(h);
}

TEST(no_preset_takes_an_answer_off_the_hosts_grid_or_sets_triplets_against_eighths)
{
  for (int style = 0; style < CQ_FACTORY_STYLES; ++style) {
    host* h = host_new((host_options){.block = 2048, .exporting = true});
    char* uri = cq_format("urn:consequent:preset:%s", cq_style_names[style]);
    LilvNode* preset = lilv_new_uri(h->world, uri);
    lilv_world_load_resource(h->world, preset);
    LilvState* saved = lilv_state_new_from_world(h->world, &h->map, preset);
    lilv_state_restore(saved, h->instance, set_port, h, 0, NULL);
    host_roll(h, 1);
    host_run_to(h, host_melody(h, 0, TUNE) + 12);
    const own_notes answer = notes_all(h);
    assert_true(answer.count > 4);
    for (size_t i = 0; i < answer.count; ++i) {
      const double thirty_seconds = (double)answer.items[i].on / h->options.rate * 16;
      assert_true(answer.items[i].channel == CQ_DRUM_CHANNEL ||
                  fabs(thirty_seconds - round(thirty_seconds)) < 0.05);
    }
    lilv_state_free(saved);
    lilv_node_free(preset);
    free(uri);
    host_free(h);
  }
}

TEST(left_to_itself_a_style_keeps_its_register_loudness_and_density)
{
  assert_style_holds((int)value_of("ragtime"), 3, 300);
}

static const LV2_Descriptor* real_plugin;

static LV2_Handle instantiate_here(const LV2_Descriptor* descriptor, double rate,
                                   const char* bundle, const LV2_Feature* const* features)
{
  (void)bundle;
  return real_plugin->instantiate(descriptor, rate, "./", features);
}

TEST(a_missing_or_damaged_style_is_reported_and_it_plays_on)
{
  host* lender = host_new((host_options){0});
  real_plugin = lilv_instance_get_descriptor(lender->instance);
  LV2_Descriptor moved = *real_plugin;
  moved.instantiate = instantiate_here;
  const cq_bytes file = factory_file(0);
  assert_null(cq_write_file("baroque" CQ_STYLE_SUFFIX, file.data, file.size));
  assert_null(cq_write_file("guitar" CQ_STYLE_SUFFIX, file.data, file.size / 2));
  free(file.data);

  static const char* const faults[][2] = {{"hymns", "hymns.style: No such file"},
                                          {"guitar", "guitar.style: the saved data is damaged"}};
  for (size_t i = 0; i < CQ_COUNT(faults); ++i) {
    host* h = host_new((host_options){.descriptor = &moved, .block = 1024});
    host_set(h, "style", value_of(faults[i][0]));
    host_roll(h, 1);
    host_run_to(h, host_melody(h, 0, TUNE) + 8);
    assert_non_null(strstr(h->log, faults[i][1]));
    assert_int_equal(host_get(h, "status"), CQ_NO_STYLE);
    assert_true(notes_all(h).count > 4);
    host_set(h, "style", i ? CQ_STYLE_NONE : value_of("baroque"));
    host_run_to(h, host_seconds(h) + 0.2);
    assert_int_equal(host_get(h, "status"), CQ_OK);
    host_free(h);
  }
  host_free(lender);
}

static own_notes longest_hymn(host_options options)
{
  host* h = host_new(options);
  host_set(h, "style", value_of("hymns"));
  host_set(h, "blend", 1);
  host_set(h, "bars", 8);
  host_set(h, "mode", 1);
  host_roll(h, 1);
  host_run_to(h, 6);
  const own_notes notes = notes_all(h);
  host_free(h);
  return notes;
}

TEST(eight_bars_in_parts_take_many_jobs_and_still_come_on_time)
{
  const own_notes exported = longest_hymn((host_options){.block = 1024, .exporting = true});
  assert_true(exported.count > 20);
  static const uint32_t blocks[] = {64, 512, 1024};
  for (size_t i = 0; i < CQ_COUNT(blocks); ++i) {
    const own_notes polled = longest_hymn((host_options){.kind = HOST_CARLA, .block = blocks[i]});
    notes_assert_equal(&polled, &exported);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(eight_bars_in_parts_take_many_jobs_and_still_come_on_time),
      cmocka_unit_test(each_preset_chooses_its_style_and_leaves_the_memory_and_the_switches),
      cmocka_unit_test(
          no_preset_takes_an_answer_off_the_hosts_grid_or_sets_triplets_against_eighths),
      cmocka_unit_test(left_to_itself_a_style_keeps_its_register_loudness_and_density),
      cmocka_unit_test(automating_the_style_never_leaves_a_bar_silent),
      cmocka_unit_test(a_new_style_lets_the_phrase_finish_and_takes_the_next),
      cmocka_unit_test(a_missing_or_damaged_style_is_reported_and_it_plays_on),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
