// Much of C, with no header, so that it compiles for any target.
typedef struct node { struct node *next; unsigned low : 3, high : 21; union { float f; int i; }; char tail[]; } node;
typedef float four __attribute__((vector_size(16)));
enum colour { red = -1, green, blue = 1 << 30 };
void *malloc(__SIZE_TYPE__);
int printf(const char *, ...);
_Thread_local int own = 3;
static const char *const names[] = {"one", "tw\377", 0};
const long double precise = 1.0L / 3;
const short wide[] = {1, -2, 3};
int table[8], *middle = &table[3];
__attribute__((weak, visibility("hidden"), aligned(64))) double weights[3] = {0.1, -0.0, 1e300};
__attribute__((constructor(200))) static void start(void) { table[1] = printf("%s\n", names[own & 1]); }

node *push(node *restrict list, enum colour colour) {
  node *made = malloc(sizeof *made + 4);
  *made = (node){.next = list, .low = colour, .i = colour};
  return made;
}

int sum(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  int room[count], total = 0;
  for (int i = 0; i < count; i++) room[i] = __builtin_va_arg(list, int);
  while (count--) total += room[count] / (count + 1) % 7 >> 1;
  __builtin_va_end(list);
  return total;
}

int interpret(const unsigned char *code) {
  static void *const steps[] = {&&add, &&twice, &&end};
  int value = 0;
add: value++; goto *steps[*code++ % 3];
twice: value *= 2; goto *steps[*code++ % 3];
end:
  switch (value) { case 1: return 7; case 2 ... 5: return sum(1, value); case 900: __builtin_trap(); }
  return __builtin_expect(value > 9, 0) ? -value : __builtin_popcount(value);
}

int share(_Atomic int *cell, volatile short *port) {
  int old = *port;
  __c11_atomic_compare_exchange_weak(cell, &old, 2, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
  __c11_atomic_thread_fence(__ATOMIC_SEQ_CST);
  __c11_atomic_signal_fence(__ATOMIC_ACQUIRE);
  __asm__ volatile("" : "+r"(old) : : "memory");
  *cell = old;
  return (*cell)++ + *cell;
}

four mix(four a, four b, float *out, int n) {
  for (int i = 0; i < n; i++) out[i] = -out[i] * a[1] + (unsigned)b[i & 3];
  return __builtin_shufflevector(a / b, b, 0, 5, -1, 7);
}

_Complex double square(_Complex double z, _BitInt(37) *odd) { return z * z + (double)++*odd; }
