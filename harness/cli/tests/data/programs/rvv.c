// Scalable vectors and their tuples.
#include <riscv_vector.h>

void add(int *to, const int *pairs, size_t count) {
  for (size_t step; count; count -= step, to += step, pairs += 2 * step) {
    step = __riscv_vsetvl_e32m1(count);
    vint32m1x2_t both = __riscv_vlseg2e32_v_i32m1x2(pairs, step);
    vint32m1_t sum = __riscv_vadd(__riscv_vget_i32m1(both, 0), __riscv_vget_i32m1(both, 1), step);
    __riscv_vse32(to, sum, step);
  }
}
