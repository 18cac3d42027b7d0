#include "hosting/factory_style.h"

#include "files/files.h"
#include "hosting/controls.h"
#include "terminal/console.h"

#include <stdlib.h>

static int read_style(const char* name, cq_model** model)
{
  char* bundle = cq_bundle_path();
  char* path = bundle ? cq_format("%s%s" CQ_STYLE_SUFFIX, bundle, name) : NULL;
  cq_bytes bytes = {0};
  const char* fault = path ? cq_read_file(path, &bytes) : cq_status_text(CQ_NO_MEMORY);
  if (!fault) {
    const cq_status status = cq_style_read(bytes.data, bytes.size, model);
    fault = status == CQ_OK ? NULL : cq_status_text(status);
  }
  const int exit_status = cq_fail_if(path ? path : name, fault);
  free(bytes.data);
  free(path);
  free(bundle);
  return exit_status;
}

int cq_read_factory_style(const cq_command* command, const char* name, cq_model** model, int* style)
{
  cq_host* host = cq_host_new();
  if (!host) {
    return CQ_EXIT_BAD_INPUT;
  }
  const int status = cq_set_control(command, host, "style", name);
  *style = (int)cq_host_get(host, "style");
  cq_host_free(host);
  return status || *style < CQ_STYLE_FIRST_FACTORY
             ? status
             : read_style(cq_style_names[*style - CQ_STYLE_FIRST_FACTORY], model);
}
