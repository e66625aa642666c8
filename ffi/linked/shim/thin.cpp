// Takes a module the way that ThinLTO takes it, which the C API cannot.

#include "shim.h"

#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>

using namespace llvm;

// A summary knows symbols by their names, and needs the target's assembler for `module asm`.
static bool has_summary(Module &module) {
  return module.getModuleInlineAsm().empty() &&
         all_of(module.global_values(), [](GlobalValue &value) { return value.hasName(); });
}

static Error rewrite(StringRef file, bool is_imported, std::string &written) {
  LLVMContext context;
  auto lazy = getLazyBitcodeModule({file, ""}, context, true, is_imported);
  if (!lazy)
    return lazy.takeError();
  Module &module = **lazy;
  // An importer takes functions in any order.
  for (Function &function : reverse(module))
    if (Error error = function.materialize())
      return error;
  if (Error error = module.materializeAll())
    return error;

  ProfileSummaryInfo profile(module);
  std::optional<ModuleSummaryIndex> summary;
  if (has_summary(module))
    summary.emplace(buildModuleSummaryIndex(module, nullptr, &profile));
  raw_string_ostream out(written);
  WriteBitcodeToFile(module, out, true, summary ? &*summary : nullptr, summary.has_value());
  return summary ? getModuleSummaryIndex({written, ""}).takeError() : Error::success();
}

void bp_thin(const uint8_t *file, size_t size, bool is_imported, void *self,
             void (*give)(void *, bool, const uint8_t *, size_t)) noexcept {
  std::string answer;
  Error error = rewrite({reinterpret_cast<const char *>(file), size}, is_imported, answer);
  bool is_file = !error;
  if (error)
    answer = toString(std::move(error));
  give(self, is_file, reinterpret_cast<const uint8_t *>(answer.data()), answer.size());
}
