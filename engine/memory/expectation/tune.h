#include <stdlib.h>
#include <stdio.h>
static inline float tune_get(int n, float d){static float v[64];static char s[64];if(!s[n]){char b[9];sprintf(b,"T%d",n);const char*e=getenv(b);v[n]=e?(float)atof(e):d;s[n]=1;}return v[n];}
#ifdef TUNING
#define TUNE(n,d) tune_get(n,d)
#else
#define TUNE(n,d) (d)
#endif
