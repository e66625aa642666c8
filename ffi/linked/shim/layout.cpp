// What the table of `bitparity-capi` needs beyond LLVM's C API. An opened library gives most of
// these by mangled name; here the compiler checks them against the headers.

#include "roles.h"

#include <cstdint>

#include "llvm-c/BitReader.h"
#include "llvm-c/Core.h"
#include "llvm-c/IRReader.h"
#include "llvm-c/Target.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/Error.h"

using namespace llvm;

namespace {

// `ShimSizes` and `ShimTraits` of `bitparity-capi`.
struct bp_sizes {
  uint64_t bits, store_bytes, alloc_bytes;
  int8_t unstable, external_state;
};

struct bp_traits {
  uint64_t stack_align, function_align;
  bool follows_function;
  char mangling;
};

// Unlike the C API, this takes scalable types. `offsets` has room for each field of a struct.
void shim_sizes(const DataLayout *layout, Type *type, bp_sizes *sizes, uint64_t *offsets) {
  *sizes = {layout->getTypeSizeInBits(type).getKnownMinValue(),
            layout->getTypeStoreSize(type).getKnownMinValue(),
            layout->getTypeAllocSize(type).getKnownMinValue(), -1, -1};
#if LLVM_VERSION_MAJOR >= 22
  if (type->isPointerTy()) {
    sizes->unstable = layout->hasUnstableRepresentation(type);
    sizes->external_state = layout->hasExternalState(type);
  }
#endif
  if (auto *record = dyn_cast<StructType>(type))
    for (auto offset : layout->getStructLayout(record)->getMemberOffsets())
#if LLVM_VERSION_MAJOR >= 17
      *offsets++ = offset.getKnownMinValue();
#else
      *offsets++ = offset;
#endif
}

char mangling(const DataLayout &layout) {
  switch (layout.ManglingMode) {
  case DataLayout::MM_ELF: return 'e';
  case DataLayout::MM_GOFF: return 'l';
  case DataLayout::MM_Mips: return 'm';
  case DataLayout::MM_MachO: return 'o';
  case DataLayout::MM_WinCOFF: return 'w';
  case DataLayout::MM_WinCOFFX86: return 'x';
  case DataLayout::MM_XCOFF: return 'a';
  default: return '-';
  }
}

void shim_traits(const DataLayout *layout, bp_traits *traits) {
  auto bytes = [](MaybeAlign align) { return align ? align->value() : 0; };
  uint64_t function = bytes(layout->getFunctionPtrAlign());
  bool follows = layout->getFunctionPtrAlignType() != DataLayout::FunctionPtrAlignType::Independent;
  *traits = {bytes(layout->StackNaturalAlign), function, function && follows, mangling(*layout)};
}

bool shim_signature(Function *function, SmallVectorImpl<Type *> &overloads) {
#if LLVM_VERSION_MAJOR >= 23
  return Intrinsic::isSignatureValid(function, overloads);
#else
  return Intrinsic::getIntrinsicSignature(function, overloads);
#endif
}

void shim_register_targets() {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmParsers();
}

} // namespace

// The function with this role in the table, or null if this LLVM has none.
extern "C" const void *bp_function(const char *role) {
  using Layout = const DataLayout *;
  ROLE(shim_sizes, shim_sizes);
  ROLE(shim_traits, shim_traits);
  ROLE(shim_register_targets, shim_register_targets);
  ROLE(array_type, ArrayType::get);
  ROLE(valid_in_vector, VectorType::isValidElementType);
  ROLE(valid_in_array, ArrayType::isValidElementType);
  ROLE(valid_in_struct, StructType::isValidElementType);
  ROLE(valid_parameter, FunctionType::isValidArgumentType);
  ROLE(valid_result, FunctionType::isValidReturnType);
  ROLE(primitive_bits, [](Type *type) { return type->getPrimitiveSizeInBits(); });
  ROLE(layout_type, [](TargetExtType *type) { return type->getLayoutType(); });
  ROLE(has_property,
       [](TargetExtType *type, TargetExtType::Property bit) { return type->hasProperty(bit); });
  ROLE(abi_align, [](Layout layout, Type *type) { return layout->getABITypeAlign(type); });
  ROLE(preferred_align, [](Layout layout, Type *type) { return layout->getPrefTypeAlign(type); });
  ROLE(index_bits, [](Layout layout, Type *type) { return layout->getIndexTypeSizeInBits(type); });
  ROLE(widest_native, [](Layout layout) { return layout->getLargestLegalIntTypeSizeInBits(); });
  ROLE(set_alignment, [](Value *global, MaybeAlign align) {
    if (auto *function = dyn_cast<Function>(global))
      function->setAlignment(align);
    else
      cast<GlobalVariable>(global)->setAlignment(align);
  });
  ROLE(base_name, Intrinsic::getBaseName);
  ROLE(descriptors, Intrinsic::getIntrinsicInfoTableEntries);
  ROLE(intrinsic_signature, shim_signature);
  // No deprecated function is named for a release that may have dropped it.
#if LLVM_VERSION_MAJOR >= 22
  ROLE(parse_borrowed, LLVMParseIRInContext2);
#else
  ROLE(parse_ir, LLVMParseIRInContext);
#endif
#if LLVM_VERSION_MAJOR <= 22
  ROLE(parse_bitcode, LLVMParseBitcodeInContext);
#endif
#if LLVM_VERSION_MAJOR >= 19
  ROLE(long_string, LLVMConstStringInContext2);
#else
  ROLE(const_string, LLVMConstStringInContext);
#endif
#if LLVM_VERSION_MAJOR == 16
  ROLE(const_array, LLVMConstArray);
  ROLE(set_opaque_pointers, LLVMContextSetOpaquePointers);
#else
  ROLE(long_array, LLVMConstArray2);
  ROLE(is_scalable, [](Type *type) { return type->isScalableTy(); });
#endif
#if LLVM_VERSION_MAJOR <= 19
  ROLE(x86_mmx_type, LLVMX86MMXTypeInContext);
#else
  ROLE(checked_target_type, TargetExtType::getOrError);
#endif
#if LLVM_VERSION_MAJOR >= 23
  ROLE(byte_type, LLVMByteTypeInContext);
#endif
  return file_function(role);
}
