// LLVM's side of the benchmark of whole modules. `modules.rs` declares these.

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <malloc.h>

using namespace llvm;

struct bench_module {
  LLVMContext context;
  std::unique_ptr<Module> module;
};

extern "C" {

// The reader would otherwise verify a module that has debug information.
void bench_without_verifier() {
  const char *arguments[] = {"bench", "-disable-auto-upgrade-debug-info"};
  cl::ParseCommandLineOptions(2, arguments);
}

bench_module *bench_read(const char *file, size_t size) {
  auto read = std::make_unique<bench_module>();
  auto module = parseBitcodeFile(MemoryBufferRef(StringRef(file, size), ""), read->context);
  if (errorToBool(module.takeError()))
    return nullptr;
  read->module = std::move(*module);
  return read.release();
}

bool bench_write(const bench_module *read, const char *expected, size_t size) {
  SmallVector<char, 0> file;
  raw_svector_ostream out(file);
  WriteBitcodeToFile(*read->module, out);
  return out.str() == StringRef(expected, size);
}

void bench_free(bench_module *read) { delete read; }

size_t bench_heap() {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}
}
