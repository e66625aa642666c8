// MLIR's DataLayout, which its C API does not have. Types and layouts reach MLIR as they do in
// `mlir-translate --import-llvm`.

#include <cstdint>

#include "llvm/IR/DataLayout.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "mlir/Target/LLVMIR/TypeFromLLVM.h"

using namespace mlir;

// `RawSizes` of `src/mlir.rs`.
struct bp_mlir_sizes {
  uint64_t bits, abi_align, pref_align;
  uint32_t index_bits;
  bool scalable;
};

// A module with one data layout, in a context that `bp_mlir_open` may share between modules.
struct bp_mlir {
  OwningOpRef<ModuleOp> module;
  DataLayout layout;
  LLVM::TypeFromLLVMIRTranslator translator;

  bp_mlir(OwningOpRef<ModuleOp> owned, MLIRContext &context)
      : module(std::move(owned)), layout(*module), translator(context) {}
};

extern "C" {

MLIRContext *bp_mlir_context_new() {
  auto *context = new MLIRContext(MLIRContext::Threading::DISABLED);
  context->loadDialect<DLTIDialect, LLVM::LLVMDialect>();
  return context;
}

void bp_mlir_context_free(MLIRContext *context) { delete context; }

// Null if MLIR cannot import the layout.
bp_mlir *bp_mlir_open(MLIRContext *context, const llvm::DataLayout *layout) {
  DataLayoutSpecInterface spec = translateDataLayout(*layout, context);
  if (!spec)
    return nullptr;
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(context));
  (*module)->setAttr(DLTIDialect::kDataLayoutAttrName, spec);
  return new bp_mlir(std::move(module), *context);
}

void bp_mlir_measure(bp_mlir *self, llvm::Type *original, bp_mlir_sizes *sizes) {
  Type type = self->translator.translateType(original);
  llvm::TypeSize bits = self->layout.getTypeSizeInBits(type);
  uint64_t index = 0;
  if (isa<LLVM::LLVMPointerType>(type))
    index = self->layout.getTypeIndexBitwidth(type).value_or(0);
  *sizes = {bits.getKnownMinValue(), self->layout.getTypeABIAlignment(type),
            self->layout.getTypePreferredAlignment(type), uint32_t(index), bits.isScalable()};
}

void bp_mlir_close(bp_mlir *self) { delete self; }
}
