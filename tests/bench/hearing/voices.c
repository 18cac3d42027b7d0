#include "tests/bench/hearing/hearing.h"

void hearing_voices(void)
{
}
