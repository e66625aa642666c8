// The C++ functions through which `bitparity-capi` reads users' files. An opened library gives them
// by mangled name; here the compiler checks them, and the sizes of their types, against the headers.

#include "roles.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Object/IRSymtab.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

static_assert(sizeof(MemoryBufferRef) == 32 && sizeof(BitcodeModule) == 64);
static_assert(sizeof(BitcodeFileContents) == 56 && sizeof(BitcodeLTOInfo) <= 8);
static_assert(sizeof(irsymtab::FileContents) == 160 && sizeof(ParserCallbacks) <= 512);

const void *file_function(const char *role) {
  ROLE(file_contents, getBitcodeFileContents);
  ROLE(lazy_module, [](BitcodeModule *module, LLVMContext *context, bool lazy, bool imported,
                       void *) { return module->getLazyModule(*context, lazy, imported); });
  ROLE(materialize_all, [](Module *module) { return module->materializeAll(); });
  ROLE(print_module, [](Module *module, raw_ostream *out, AssemblyAnnotationWriter *notes,
                        bool order, bool debug) { module->print(*out, notes, order, debug); });
  ROLE(lto_info, [](BitcodeModule *module) { return module->getLTOInfo(); });
  ROLE(summary, [](BitcodeModule *module) { return module->getSummary(); });
  ROLE(print_summary,
       [](ModuleSummaryIndex *index, raw_ostream *out, bool debug) { index->print(*out, debug); });
  ROLE(read_symbol_table, irsymtab::readBitcode);
  ROLE(null_stream, nulls);
  return nullptr;
}
