// Whether the files in presets/ are what the present engine would learn.

#include "files/files.h"
#include "tests/support/factory.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

TEST(the_engine_learns_as_it_did_when_the_styles_were_made)
{
  cq_bytes stored = {0};
  assert_null(cq_read_file(CQ_SOURCE_DIR "/presets/" FACTORY_FINGERPRINT, &stored));
  char* present = factory_fingerprint();
  const bool same = stored.size == strlen(present) && !memcmp(stored.data, present, stored.size);
  free(present);
  free(stored.data);
  if (!same) {
    fail_msg("The factory styles are stale. Run: " FACTORY_REBUILD);
  }
}

// Another zlib may pack the same body otherwise.
static cq_bytes body_of(cq_bytes file)
{
  cq_bytes body = {0};
  assert_in_range(file.size, 1, CQ_LARGEST_STYLE - 1);
  assert_int_equal(cq_envelope_open(&cq_style_envelope, file.data, file.size, &body), CQ_OK);
  free(file.data);
  return body;
}

TEST(each_style_is_what_its_set_teaches)
{
#ifdef CQ_SANITIZED
  skip();
#endif
  NEED_CORPORA();
  for (int style = 0; style < CQ_FACTORY_STYLES; ++style) {
    const cq_bytes fresh = body_of(factory_make(style, true));
    const cq_bytes stored = body_of(factory_file(style));
    const bool same = fresh.size == stored.size && !memcmp(fresh.data, stored.data, fresh.size);
    free(stored.data);
    free(fresh.data);
    if (!same) {
      fail_msg("The style %s is stale. Run: " FACTORY_REBUILD, cq_style_names[style]);
    }
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_engine_learns_as_it_did_when_the_styles_were_made),
      cmocka_unit_test(each_style_is_what_its_set_teaches),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
