// A library with one marked function for each component.

extern "C" int LLVMParseBitcode(int n) {
  if (n == 1)
    return 10;
  if (n == 2)
    asm volatile("int3");
  if (n == 3)
    return *(volatile int *)nullptr;
  return 20;
}

extern "C" int LLVMWriteBitcodeToFile(int n) { return n; }

namespace llvm {
int verifyModule(int n) { return n; }
#ifndef NO_PARSER
int parseAssembly(int n) { return n; }
#endif
} // namespace llvm
