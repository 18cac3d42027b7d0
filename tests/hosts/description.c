// What hosts and readers are told of the plugin is true, and the test host can tell.

#include "consequent/base.h"
#include "files/files.h"
#include "lv2/names.h"
#include "tests/hosts/support/guard.h"
#include "tests/hosts/support/host.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

static char* read_text(const char* path)
{
  cq_bytes bytes = {0};
  assert_null(cq_read_file(path, &bytes));
  cq_put(&bytes, "", 1);
  return (char*)bytes.data;
}

TEST(the_manual_has_the_present_table_of_ports)
{
  char* manual = read_text(CQ_SOURCE_DIR "/docs/controls.md");
  char* table = read_text(CQ_BINARY_DIR "/plugin/ports.md");
  const char* found = strstr(manual, table);
  if (!found || found[strlen(table)] == '|') {
    fail_msg("Replace the table in docs/controls.md with %s", CQ_BINARY_DIR "/plugin/ports.md");
  }
  free(table);
  free(manual);
}

TEST(each_status_has_its_label)
{
  static const char* const labels[] = {[CQ_OK] = "Fine",
                                       [CQ_NO_MEMORY] = "Out of memory",
                                       [CQ_DAMAGED] = "State damaged",
                                       [CQ_TOO_NEW] = "State too new",
                                       [CQ_FULL] = "Memory full",
                                       [CQ_NO_STYLE] = "Style unreadable",
                                       [CQ_NO_NETWORK] = "Network unusable"};
  host* h = host_new((host_options){0});
  LilvNode* symbol = lilv_new_string(h->world, "status");
  LilvScalePoints* points =
      lilv_port_get_scale_points(h->plugin, lilv_plugin_get_port_by_symbol(h->plugin, symbol));
  assert_int_equal(lilv_scale_points_size(points), sizeof(labels) / sizeof(labels[0]));
  LILV_FOREACH(scale_points, i, points)
  {
    const LilvScalePoint* point = lilv_scale_points_get(points, i);
    assert_string_equal(lilv_node_as_string(lilv_scale_point_get_label(point)),
                        labels[lilv_node_as_int(lilv_scale_point_get_value(point))]);
  }
  lilv_scale_points_free(points);
  lilv_node_free(symbol);
  host_free(h);
}

TEST(names_its_maintainer_and_declares_continue)
{
  host* h = host_new((host_options){0});
  LilvNode* author = lilv_plugin_get_author_name(h->plugin);
  assert_string_equal(lilv_node_as_string(author), "The Consequent project");
  LilvNode* property = lilv_new_uri(h->world, CQ_CONTINUE_URI);
  LilvNode* type = lilv_new_uri(h->world, LILV_NS_RDF "type");
  LilvNode* parameter = lilv_new_uri(h->world, LV2_CORE_PREFIX "Parameter");
  assert_true(lilv_world_ask(h->world, property, type, parameter));
  lilv_node_free(parameter);
  lilv_node_free(type);
  lilv_node_free(property);
  lilv_node_free(author);
  host_free(h);
}

TEST(needs_a_map_and_a_worker_and_nothing_else)
{
  host* h = host_new((host_options){0});
  const LV2_Feature* features[] = {&(LV2_Feature){LV2_WORKER__schedule, &h->schedule},
                                   &(LV2_Feature){LV2_URID__map, &h->map}, NULL};
  LilvNodes* required = lilv_plugin_get_required_features(h->plugin);
  assert_int_equal(lilv_nodes_size(required), 2);
  LilvInstance* instance = lilv_plugin_instantiate(h->plugin, 48000, features);
  assert_non_null(instance);
  assert_null(lilv_plugin_instantiate(h->plugin, 48000, features + 1));
  lilv_instance_free(instance);
  lilv_nodes_free(required);
  host_free(h);
}

TEST(the_guard_catches_the_plugin_allocating_and_locking)
{
  host* h = host_new((host_options){0});
  h->calls = 1;
  guard_set(true);
  host_work(h);
  guard_set(false);
  assert_int_equal(guard_take_offences(), 1);

  h->worker = WORKER_STALLED;
  host_run_to(h, host_melody(h, 0, "C4 D4 E4") + 10);
  // Each job locks once, and these are enough to hear it all.
  const unsigned jobs = 200;
  h->calls = jobs;
  guard_set(true);
  host_work(h);
  guard_set(false);
  assert_true(guard_take_offences() > jobs);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_manual_has_the_present_table_of_ports),
      cmocka_unit_test(each_status_has_its_label),
      cmocka_unit_test(names_its_maintainer_and_declares_continue),
      cmocka_unit_test(needs_a_map_and_a_worker_and_nothing_else),
      cmocka_unit_test(the_guard_catches_the_plugin_allocating_and_locking),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
