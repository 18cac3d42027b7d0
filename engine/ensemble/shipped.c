#include "ensemble/network_file.h"

// The file is part of the library, so it cannot go missing, and costs no memory until it is read.
__asm__(".pushsection .rodata\n"
        ".hidden cq_shipped_start, cq_shipped_end\n"
        ".globl cq_shipped_start, cq_shipped_end\n"
        "cq_shipped_start: .incbin \"" CQ_SHIPPED_NETWORK "\"\n"
        "cq_shipped_end:\n"
        ".popsection");

extern const uint8_t cq_shipped_start[];
extern const uint8_t cq_shipped_end[];

const uint8_t* cq_shipped_net_bytes(void)
{
  return cq_shipped_start;
}

size_t cq_shipped_net_size(void)
{
  return (uintptr_t)cq_shipped_end - (uintptr_t)cq_shipped_start;
}

cq_status cq_net_read_shipped(cq_net** net)
{
  return cq_net_read(cq_shipped_net_bytes(), cq_shipped_net_size(), net);
}
