//! Fills the table of `bitparity-capi` from the linked LLVM: its C API through llvm-sys, and the
//! rest through the shim. Nothing is looked up at run time, so a static LLVM serves as well.

use std::ffi::{CString, c_char, c_void};
use std::sync::LazyLock;

use bitparity_capi::{Llvm, Symbol};
use llvm_sys::analysis::*;
use llvm_sys::bit_writer::*;
use llvm_sys::core::*;
use llvm_sys::error::*;
use llvm_sys::target::*;
use llvm_sys::target_machine::*;

unsafe extern "C" {
    fn bp_function(role: *const c_char) -> *const c_void;
}

fn from_llvm_sys(name: &str) -> Option<*const c_void> {
    macro_rules! one_of {
        ($($function:ident)*) => {
            match name {
                $(stringify!($function) => Some($function as *const c_void),)*
                _ => None,
            }
        };
    }
    one_of! {
        LLVMGetVersion LLVMDisposeMessage LLVMGetErrorMessage LLVMDisposeErrorMessage
        LLVMContextCreate LLVMContextDispose LLVMCreateMemoryBufferWithMemoryRangeCopy
        LLVMVoidTypeInContext LLVMLabelTypeInContext LLVMMetadataTypeInContext
        LLVMTokenTypeInContext LLVMHalfTypeInContext LLVMBFloatTypeInContext LLVMFloatTypeInContext
        LLVMDoubleTypeInContext LLVMX86FP80TypeInContext LLVMFP128TypeInContext
        LLVMPPCFP128TypeInContext LLVMX86AMXTypeInContext LLVMIntTypeInContext
        LLVMPointerTypeInContext LLVMVectorType LLVMScalableVectorType LLVMStructTypeInContext
        LLVMStructCreateNamed LLVMStructSetBody LLVMFunctionType LLVMTargetExtTypeInContext
        LLVMPrintTypeToString LLVMGetTypeByName2 LLVMStructGetTypeAtIndex LLVMGetPointerAddressSpace
        LLVMTypeIsSized LLVMGetModuleDataLayout LLVMByteOrder LLVMSizeOfTypeInBits
        LLVMStoreSizeOfType LLVMABISizeOfType LLVMOffsetOfElement LLVMGetFirstTarget
        LLVMGetNextTarget LLVMGetTargetName LLVMNormalizeTargetTriple LLVMGetTargetFromTriple
        LLVMCreateTargetMachine LLVMDisposeTargetMachine LLVMCreateTargetDataLayout
        LLVMCopyStringRepOfTargetData LLVMDisposeTargetData

        LLVMModuleCreateWithNameInContext LLVMSetSourceFileName LLVMSetTarget LLVMSetDataLayout
        LLVMAddGlobalInAddressSpace LLVMAddFunction LLVMSetLinkage LLVMSetVisibility
        LLVMSetDLLStorageClass LLVMSetUnnamedAddress LLVMSetSection LLVMSetGlobalConstant
        LLVMSetThreadLocalMode LLVMSetExternallyInitialized LLVMSetInitializer
        LLVMSetFunctionCallConv LLVMAppendBasicBlockInContext LLVMCreateBuilderInContext
        LLVMPositionBuilderAtEnd LLVMBuildAlloca LLVMBuildStore LLVMBuildUnreachable
        LLVMDisposeBuilder LLVMConstNull LLVMGetUndef LLVMGetPoison LLVMConstIntOfArbitraryPrecision
        LLVMConstBitCast LLVMConstVector
        LLVMConstNamedStruct LLVMVerifyModule LLVMWriteBitcodeToMemoryBuffer
        LLVMGetBufferStart LLVMGetBufferSize LLVMDisposeMemoryBuffer
        LLVMGetSourceFileName LLVMGetTarget LLVMGetDataLayoutStr LLVMGetFirstGlobal
        LLVMGetNextGlobal LLVMGetFirstFunction LLVMGetNextFunction LLVMGetValueName2 LLVMTypeOf
        LLVMGlobalGetValueType LLVMGetLinkage LLVMGetVisibility LLVMGetDLLStorageClass
        LLVMGetUnnamedAddress LLVMGetSection LLVMGetAlignment LLVMIsGlobalConstant
        LLVMGetThreadLocalMode LLVMIsExternallyInitialized LLVMGetInitializer
        LLVMGetFunctionCallConv LLVMIsDeclaration LLVMGetTypeKind LLVMGetNumContainedTypes
        LLVMGetSubtypes LLVMGetVectorSize LLVMGetStructName LLVMIsLiteralStruct LLVMIsOpaqueStruct
        LLVMIsPackedStruct LLVMIsFunctionVarArg
        LLVMContextSetDiagnosticHandler LLVMGetDiagInfoDescription LLVMPrintModuleToString
        LLVMSetModuleInlineAsm2

        LLVMSetValueName2 LLVMGetIntrinsicID LLVMLookupIntrinsicID LLVMIntrinsicGetType
        LLVMIntrinsicCopyOverloadedName2 LLVMGetFirstUse
    }
}

fn from_shim(role: &str) -> Option<*const c_void> {
    let role = CString::new(role).ok()?;
    // SAFETY: it only compares the string.
    Some(unsafe { bp_function(role.as_ptr()) }).filter(|address| !address.is_null())
}

/// The table is never freed, so it is made once and stays reachable: LeakSanitizer would otherwise
/// fail every fuzzing run at its end.
pub(crate) fn llvm() -> Llvm {
    static LLVM: LazyLock<Llvm> = LazyLock::new(fill);
    *LLVM
}

fn fill() -> Llvm {
    let find = |symbol: Symbol<'_>| from_llvm_sys(symbol.name).or_else(|| from_shim(symbol.role));
    // SAFETY: each address is that of the linked function of that name or role.
    unsafe { Llvm::from_symbols(find) }
        .expect("it has a version")
        .built_with(env!("BITPARITY_LLVM_BIN"))
}
