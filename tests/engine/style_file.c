// A style as bytes, whole and damaged.

#include "consequent/base.h"
#include "tests/support/composing.h"
#include "tests/support/factory.h"
#include "tests/support/test.h"

#include <stdlib.h>

static cq_bytes file;

static int pack_typed_pieces(void** state)
{
  (void)state;
  cq_memory* memory = factory_learn_typed();
  file = factory_pack(memory);
  cq_memory_free(memory);
  return 0;
}

static int free_file(void** state)
{
  (void)state;
  free(file.data);
  return 0;
}

static void assert_refused(const void* data, size_t size)
{
  cq_model* model = NULL;
  assert_int_equal(cq_style_read(data, size, &model), CQ_DAMAGED);
  assert_null(model);
}

TEST(a_file_cut_short_or_with_a_bit_changed_is_refused)
{
  cq_model* model = NULL;
  assert_int_equal(cq_style_read(file.data, file.size, &model), CQ_OK);
  assert_true(model->factory && model->notes > 1000);
  cq_model_free(model);
  for (size_t at = 0; at < file.size; at += 1 + at / 64) {
    assert_refused(file.data, at);
    file.data[at] ^= (uint8_t)(1U << at % 8);
    assert_refused(file.data, file.size);
    file.data[at] ^= (uint8_t)(1U << at % 8);
  }
}

TEST(a_journal_is_no_style)
{
  cq_memory* memory = factory_learn_typed();
  cq_bytes journal = {0};
  assert_int_equal(cq_journal_write(cq_memory_journal(memory), &journal), CQ_OK);
  assert_refused(journal.data, journal.size);
  free(journal.data);
  cq_memory_free(memory);
}

TEST(damage_within_the_checksum_is_refused_or_still_plays)
{
  cq_bytes body = {0};
  assert_int_equal(cq_envelope_open(&cq_style_envelope, file.data, file.size, &body), CQ_OK);
  lesson* l = lesson_new("C5 E5 D5*2", (cq_metre){4, 4});
  cq_random random = {1};
  int refused = 0;
  enum {
    TRIALS = 150
  };
  for (uint64_t trial = 0; trial < TRIALS; ++trial) {
    uint8_t* byte = &body.data[cq_random_below(&random, body.size)];
    const uint8_t old = *byte;
    *byte = (uint8_t)cq_random_next(&random);
    cq_model* model = NULL;
    cq_bytes sealed = {0};
    assert_int_equal(cq_envelope_seal(&cq_style_envelope, &body, &sealed), CQ_OK);
    if (cq_style_read(sealed.data, sealed.size, &model) == CQ_OK) {
      l->request.layers = (cq_layers){.style = model, .blend = 1};
      l->request.context_count = trial % 2 ? l->count : 0;
      lesson_compose(l, trial);
    }
    refused += !model;
    cq_model_free(model);
    free(sealed.data);
    *byte = old;
  }
  assert_in_range(refused, 1, TRIALS - 1);
  lesson_free(l);
  free(body.data);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_file_cut_short_or_with_a_bit_changed_is_refused),
      cmocka_unit_test(a_journal_is_no_style),
      cmocka_unit_test(damage_within_the_checksum_is_refused_or_still_plays),
  };
  return cmocka_run_group_tests(tests, pack_typed_pieces, free_file);
}
