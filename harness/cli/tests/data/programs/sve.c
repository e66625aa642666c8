// Scalable vectors and predicates.
#include <arm_sve.h>

void scale(float *to, const float *from, long count, float by) {
  for (long i = 0; i < count; i += svcntw()) {
    svbool_t lanes = svwhilelt_b32(i, count);
    svst1(lanes, to + i, svmul_x(lanes, svld1(lanes, from + i), by));
  }
}

svint8x2_t pairs(const signed char *from) { return svld2(svptrue_b8(), from); }
svcount_t keep(svcount_t counter) { return counter; }
