// The types of MLIR's SPIR-V dialect, which its C API does not have. `src/spirv/dialect.rs`
// declares the same.

#include <string>

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/Utils/LayoutUtils.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/SPIRV/Serialization.h"

using namespace mlir;

struct bp_dialect {
  MLIRContext context{MLIRContext::Threading::DISABLED};
  // What the last call printed or serialized, or its first error.
  std::string output;
};

extern "C" {

bp_dialect *bp_dialect_new() {
  auto *self = new bp_dialect;
  self->context.loadDialect<spirv::SPIRVDialect>();
  self->context.getDiagEngine().registerHandler([self](Diagnostic &diagnostic) {
    if (self->output.empty() && diagnostic.getSeverity() == DiagnosticSeverity::Error)
      self->output = diagnostic.str();
  });
  return self;
}

void bp_dialect_free(bp_dialect *self) { delete self; }

const char *bp_dialect_output(bp_dialect *self, size_t *size) {
  *size = self->output.size();
  return self->output.data();
}

static const void *printed(bp_dialect *self, Type type) {
  if (type) {
    self->output.clear();
    llvm::raw_string_ostream out(self->output);
    type.print(out);
  }
  return type.getAsOpaquePointer();
}

// Reads a type and prints it. Null if it is refused.
const void *bp_dialect_parse(bp_dialect *self, const char *text, size_t size) {
  self->output.clear();
  return printed(self, parseType(StringRef(text, size), &self->context));
}

// Lays out a struct and prints it. Null if that cannot be done.
const void *bp_dialect_lay_out(bp_dialect *self, const void *type) {
  self->output.clear();
  auto block = dyn_cast<spirv::StructType>(Type::getFromOpaquePointer(type));
  return printed(self, block ? VulkanLayoutUtils::decorateType(block) : Type());
}

// Reads, verifies and serializes a `spirv.module`.
bool bp_dialect_serialize(bp_dialect *self, const char *text, size_t size) {
  self->output.clear();
  std::string source(text, size);
  auto module = parseSourceString<spirv::ModuleOp>(source, ParserConfig(&self->context));
  SmallVector<uint32_t> words;
  if (!module || failed(spirv::serialize(*module, words)))
    return false;
  self->output.assign(reinterpret_cast<const char *>(words.data()), 4 * words.size());
  return true;
}
}
