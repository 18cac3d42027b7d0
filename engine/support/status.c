#include "consequent/base.h"

const char* cq_status_text(cq_status status)
{
  switch (status) {
  case CQ_OK:
    return "no fault";
  case CQ_NO_MEMORY:
    return "the computer is out of memory";
  case CQ_DAMAGED:
    return "the saved data is damaged";
  case CQ_TOO_NEW:
    return "the saved data comes from a newer version of Consequent";
  case CQ_FULL:
    return "the memory is full";
  case CQ_NO_STYLE:
    return "the style's file cannot be read";
  case CQ_NO_NETWORK:
    return "the chosen network cannot be played";
  }
  return "unknown fault";
}
