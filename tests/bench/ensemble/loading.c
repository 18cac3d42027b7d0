// The worker's jobs while a network is loaded and first plays, in the real plugin. Nothing is freed
// before the end, so the system has to supply every page.

#include "consequent/base.h"
#include "lv2/names.h"
#include "tests/bench/ensemble/ensemble.h"
#include "tests/hosts/support/notes.h"

static void time_jobs(const char* what, host* h, double seconds)
{
  double longest = 0.0;
  double all = 0.0;
  for (const double end = host_seconds(h) + seconds; host_seconds(h) < end;) {
    host_run_block(h, h->options.block);
    for (unsigned calls = atomic_exchange(&h->calls, 0); calls; --calls) {
      h->calls = 1;
      const double before = processor_seconds();
      host_work(h);
      const double spent = processor_seconds() - before;
      longest = CQ_MAX(longest, spent);
      all += spent;
    }
  }
  need(host_get(h, "status") == CQ_OK);
  row(what, "ms in the longest job", 1e3 * longest);
  row(what, "ms in all", 1e3 * all);
}

void bench_loading(void)
{
  host* hosts[2];
  for (size_t own = 0; own < CQ_COUNT(hosts); ++own) {
    host* h = hosts[own] = host_new((host_options){.block = 256});
    host_run_to(h, 0.1);
    h->worker = WORKER_STALLED;
    if (own) {
      host_set_path(h, host_seconds(h), CQ_NETWORK_URI,
                    CQ_SOURCE_DIR "/engine/ensemble/shipped.net");
    }
    host_set(h, "texture", 2);
    time_jobs(own ? "choosing a file" : "choosing the texture", h, 1);
    host_melody(h, host_seconds(h), TUNE);
    time_jobs("the first answer", h, 2 * TUNE_SECONDS);
    need(notes_all(h).count > 0);
  }
  host_free(hosts[0]);
  host_free(hosts[1]);
}
