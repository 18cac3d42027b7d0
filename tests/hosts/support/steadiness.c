#include "tests/hosts/support/steadiness.h"

#include "consequent/event.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

#include <math.h>

static note_means listen(host* h, double seconds)
{
  const double step = 10; // Short enough for `own_notes` to hold all that is played
  const double end = host_seconds(h) + seconds;
  note_means sums = {0};
  while (host_seconds(h) < end) {
    host_run_to(h, host_seconds(h) + step);
    const own_notes notes = notes_all(h);
    for (size_t i = 0; i < notes.count; ++i) {
      sums.pitch += notes.items[i].pitch;
      sums.velocity += notes.items[i].velocity;
      ++sums.density;
    }
    host_forget_messages(h);
  }
  assert_true(sums.density > 0);
  return (note_means){sums.pitch / sums.density, sums.velocity / sums.density,
                      sums.density / seconds};
}

steadiness assert_style_holds(int style, int stretches, double seconds)
{
  host* h =
      host_new((host_options){.kind = HOST_SPARE, .rate = 22050, .block = 2048, .exporting = true});
  host_set(h, "style", (float)style);
  host_set(h, "blend", 0.9F);
  host_set(h, "mode", CQ_MODE_CONTINUE);
  host_roll(h, 1);
  steadiness found = {.first = listen(h, seconds)};
  for (int i = 1; i < stretches; ++i) {
    found.last = listen(h, seconds);
    assert_float_equal(found.last.pitch, found.first.pitch, 3);
    assert_float_equal(found.last.velocity, found.first.velocity, 5);
    assert_float_equal(log2(found.last.density / found.first.density), 0, 0.4);
  }
  host_free(h);
  return found;
}
