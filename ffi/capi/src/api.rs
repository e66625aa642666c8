//! The table of LLVM's functions.
//!
//! What the C API lacks is taken from the C++ one, by mangled name. Only functions whose
//! arguments and results have a layout that stays the same are used so; a mangled name does not hold
//! the result's type, so each must be checked by a run against a new release.
//!
//! A library may lack any of the first part of the table. The questions that need it are then declined.

use std::ffi::{c_char, c_int, c_uint, c_void};

use bitparity_protocol::decline;

use crate::abi::{Buffer, Error, Expected, LtoInfo, RawContents, RawModule, RawTable, Ref, Span};

type Text = *const c_char;
/// A string that `dispose_message` frees.
pub(crate) type Message = *mut c_char;

/// A function that the table needs.
#[derive(Clone, Copy, Debug)]
pub struct Symbol<'a> {
    /// Its name in libLLVM.
    pub name: &'a str,
    /// Its name in the table, for a program that supplies C++ functions from a shim.
    pub role: &'a str,
}

impl<T> From<&[T]> for Span<T> {
    fn from(slice: &[T]) -> Self {
        Self(slice.as_ptr(), slice.len())
    }
}

/// `TypeSize`.
#[repr(C)]
pub(crate) struct TypeSize {
    pub(crate) least: u64,
    scalable: bool,
}

/// `bp_sizes` of the linked oracle's shim.
#[repr(C)]
#[derive(Default)]
pub(crate) struct ShimSizes {
    pub(crate) bits: u64,
    pub(crate) store_bytes: u64,
    pub(crate) alloc_bytes: u64,
    /// For a pointer 0 or 1, and -1 where the release or the type has no such thing.
    pub(crate) unstable: i8,
    pub(crate) external_state: i8,
}

/// `bp_traits` of the same.
#[repr(C)]
#[derive(Default)]
pub(crate) struct ShimTraits {
    pub(crate) stack_align: u64,
    pub(crate) function_align: u64,
    pub(crate) follows_function: bool,
    pub(crate) mangling: u8,
}

macro_rules! table {
    (
        required { $($field:ident = $name:literal ($($arg:ty),*) $(-> $ret:ty)?;)* }
        optional { $($extra:ident = $xname:literal ($($xarg:ty),*) $(-> $xret:ty)?;)* }
    ) => {
        pub(crate) struct Api {
            $(pub(crate) $field: unsafe extern "C-unwind" fn($($arg),*) $(-> $ret)?,)*
            $(pub(crate) $extra: Option<unsafe extern "C" fn($($xarg),*) $(-> $xret)?>,)*
        }

        impl Api {
            /// # Safety
            ///
            /// Each address is that of the function asked for.
            #[allow(clippy::missing_transmute_annotations)]
            pub(crate) unsafe fn fill(
                find: &dyn Fn(Symbol<'_>) -> Option<*const c_void>,
            ) -> Result<Self, String> {
                let sign = Symbol { name: "LLVMGetVersion", role: "version" };
                find(sign).ok_or("it is no libLLVM of release 16 or later: it lacks LLVMGetVersion")?;
                $(unsafe extern "C-unwind" fn $field($(_: $arg),*) $(-> $ret)? {
                    decline(concat!("this LLVM lacks ", $name).into())
                })*
                // SAFETY: the caller's promise.
                Ok(unsafe { Self {
                    $($field: find(Symbol { name: $name, role: stringify!($field) })
                        .map_or($field as _, |address| std::mem::transmute(address)),)*
                    $($extra: find(Symbol { name: $xname, role: stringify!($extra) })
                        .map(|address| std::mem::transmute(address)),)*
                } })
            }
        }
    };
}

table! {
    required {
        version = "LLVMGetVersion"(*mut c_uint, *mut c_uint, *mut c_uint);
        dispose_message = "LLVMDisposeMessage"(Message);
        error_message = "LLVMGetErrorMessage"(Ref) -> Message;
        dispose_error_message = "LLVMDisposeErrorMessage"(Message);
        create_context = "LLVMContextCreate"() -> Ref;
        dispose_context = "LLVMContextDispose"(Ref);
        create_buffer = "LLVMCreateMemoryBufferWithMemoryRangeCopy"(Text, usize, Text) -> Ref;
        parse_ir = "LLVMParseIRInContext"(Ref, Ref, *mut Ref, *mut Message) -> c_int;

        void_type = "LLVMVoidTypeInContext"(Ref) -> Ref;
        label_type = "LLVMLabelTypeInContext"(Ref) -> Ref;
        metadata_type = "LLVMMetadataTypeInContext"(Ref) -> Ref;
        token_type = "LLVMTokenTypeInContext"(Ref) -> Ref;
        half_type = "LLVMHalfTypeInContext"(Ref) -> Ref;
        bfloat_type = "LLVMBFloatTypeInContext"(Ref) -> Ref;
        float_type = "LLVMFloatTypeInContext"(Ref) -> Ref;
        double_type = "LLVMDoubleTypeInContext"(Ref) -> Ref;
        x86_fp80_type = "LLVMX86FP80TypeInContext"(Ref) -> Ref;
        fp128_type = "LLVMFP128TypeInContext"(Ref) -> Ref;
        ppc_fp128_type = "LLVMPPCFP128TypeInContext"(Ref) -> Ref;
        x86_amx_type = "LLVMX86AMXTypeInContext"(Ref) -> Ref;
        integer_type = "LLVMIntTypeInContext"(Ref, c_uint) -> Ref;
        pointer_type = "LLVMPointerTypeInContext"(Ref, c_uint) -> Ref;
        vector_type = "LLVMVectorType"(Ref, c_uint) -> Ref;
        scalable_vector_type = "LLVMScalableVectorType"(Ref, c_uint) -> Ref;
        struct_type = "LLVMStructTypeInContext"(Ref, *const Ref, c_uint, c_int) -> Ref;
        named_struct = "LLVMStructCreateNamed"(Ref, Text) -> Ref;
        set_body = "LLVMStructSetBody"(Ref, *const Ref, c_uint, c_int);
        function_type = "LLVMFunctionType"(Ref, *const Ref, c_uint, c_int) -> Ref;
        target_type = "LLVMTargetExtTypeInContext"
            (Ref, Text, *const Ref, c_uint, *const c_uint, c_uint) -> Ref;
        // LLVM 16's C API cuts the count to 32 bits.
        array_type = "_ZN4llvm9ArrayType3getEPNS_4TypeEm"(Ref, u64) -> Ref;

        valid_in_vector = "_ZN4llvm10VectorType18isValidElementTypeEPNS_4TypeE"(Ref) -> bool;
        valid_in_array = "_ZN4llvm9ArrayType18isValidElementTypeEPNS_4TypeE"(Ref) -> bool;
        valid_in_struct = "_ZN4llvm10StructType18isValidElementTypeEPNS_4TypeE"(Ref) -> bool;
        valid_parameter = "_ZN4llvm12FunctionType19isValidArgumentTypeEPNS_4TypeE"(Ref) -> bool;
        valid_result = "_ZN4llvm12FunctionType17isValidReturnTypeEPNS_4TypeE"(Ref) -> bool;

        print_type = "LLVMPrintTypeToString"(Ref) -> Message;
        type_by_name = "LLVMGetTypeByName2"(Ref, Text) -> Ref;
        field_type = "LLVMStructGetTypeAtIndex"(Ref, c_uint) -> Ref;
        address_space = "LLVMGetPointerAddressSpace"(Ref) -> c_uint;
        is_sized = "LLVMTypeIsSized"(Ref) -> c_int;
        primitive_bits = "_ZNK4llvm4Type22getPrimitiveSizeInBitsEv"(Ref) -> TypeSize;
        layout_type = "_ZNK4llvm13TargetExtType13getLayoutTypeEv"(Ref) -> Ref;
        has_property = "_ZNK4llvm13TargetExtType11hasPropertyENS0_8PropertyE"(Ref, c_uint) -> bool;

        module_data_layout = "LLVMGetModuleDataLayout"(Ref) -> Ref;
        byte_order = "LLVMByteOrder"(Ref) -> c_int;
        size_in_bits = "LLVMSizeOfTypeInBits"(Ref, Ref) -> u64;
        store_size = "LLVMStoreSizeOfType"(Ref, Ref) -> u64;
        alloc_size = "LLVMABISizeOfType"(Ref, Ref) -> u64;
        field_offset = "LLVMOffsetOfElement"(Ref, Ref, c_uint) -> u64;
        // The C API cuts alignments to 32 bits. These give their logarithms.
        abi_align = "_ZNK4llvm10DataLayout15getABITypeAlignEPNS_4TypeE"(Ref, Ref) -> u8;
        preferred_align = "_ZNK4llvm10DataLayout16getPrefTypeAlignEPNS_4TypeE"(Ref, Ref) -> u8;
        index_bits = "_ZNK4llvm10DataLayout22getIndexTypeSizeInBitsEPNS_4TypeE"(Ref, Ref) -> c_uint;
        widest_native = "_ZNK4llvm10DataLayout32getLargestLegalIntTypeSizeInBitsEv"(Ref) -> c_uint;

        first_target = "LLVMGetFirstTarget"() -> Ref;
        next_target = "LLVMGetNextTarget"(Ref) -> Ref;
        target_name = "LLVMGetTargetName"(Ref) -> Text;
        normalize_triple = "LLVMNormalizeTargetTriple"(Text) -> Message;
        target_of_triple = "LLVMGetTargetFromTriple"(Text, *mut Ref, *mut Message) -> c_int;
        create_machine = "LLVMCreateTargetMachine"
            (Ref, Text, Text, Text, c_int, c_int, c_int) -> Ref;
        dispose_machine = "LLVMDisposeTargetMachine"(Ref);
        machine_data_layout = "LLVMCreateTargetDataLayout"(Ref) -> Ref;
        data_layout_text = "LLVMCopyStringRepOfTargetData"(Ref) -> Message;
        dispose_data_layout = "LLVMDisposeTargetData"(Ref);

        create_module = "LLVMModuleCreateWithNameInContext"(Text, Ref) -> Ref;
        set_source_filename = "LLVMSetSourceFileName"(Ref, Text, usize);
        set_assembly = "LLVMSetModuleInlineAsm2"(Ref, Text, usize);
        set_triple = "LLVMSetTarget"(Ref, Text);
        set_data_layout = "LLVMSetDataLayout"(Ref, Text);
        add_variable = "LLVMAddGlobalInAddressSpace"(Ref, Ref, Text, c_uint) -> Ref;
        add_function = "LLVMAddFunction"(Ref, Text, Ref) -> Ref;
        set_linkage = "LLVMSetLinkage"(Ref, c_uint);
        set_visibility = "LLVMSetVisibility"(Ref, c_uint);
        set_dll_storage = "LLVMSetDLLStorageClass"(Ref, c_uint);
        set_unnamed_addr = "LLVMSetUnnamedAddress"(Ref, c_uint);
        set_section = "LLVMSetSection"(Ref, Text);
        set_constant = "LLVMSetGlobalConstant"(Ref, c_int);
        set_thread_local = "LLVMSetThreadLocalMode"(Ref, c_uint);
        set_externally_initialized = "LLVMSetExternallyInitialized"(Ref, c_int);
        set_initializer = "LLVMSetInitializer"(Ref, Ref);
        set_convention = "LLVMSetFunctionCallConv"(Ref, c_uint);
        // The C API cuts alignments to 32 bits. This takes a logarithm, and 1 above it.
        set_alignment = "_ZN4llvm12GlobalObject12setAlignmentENS_10MaybeAlignE"(Ref, u16);
        append_block = "LLVMAppendBasicBlockInContext"(Ref, Ref, Text) -> Ref;
        create_builder = "LLVMCreateBuilderInContext"(Ref) -> Ref;
        position_builder = "LLVMPositionBuilderAtEnd"(Ref, Ref);
        build_alloca = "LLVMBuildAlloca"(Ref, Ref, Text) -> Ref;
        build_store = "LLVMBuildStore"(Ref, Ref, Ref) -> Ref;
        build_unreachable = "LLVMBuildUnreachable"(Ref) -> Ref;
        dispose_builder = "LLVMDisposeBuilder"(Ref);

        const_null = "LLVMConstNull"(Ref) -> Ref;
        const_undef = "LLVMGetUndef"(Ref) -> Ref;
        const_poison = "LLVMGetPoison"(Ref) -> Ref;
        const_integer = "LLVMConstIntOfArbitraryPrecision"(Ref, c_uint, *const u64) -> Ref;
        const_bit_cast = "LLVMConstBitCast"(Ref, Ref) -> Ref;
        const_string = "LLVMConstStringInContext"(Ref, Text, c_uint, c_int) -> Ref;
        const_array = "LLVMConstArray"(Ref, *const Ref, c_uint) -> Ref;
        const_vector = "LLVMConstVector"(*const Ref, c_uint) -> Ref;
        const_struct = "LLVMConstNamedStruct"(Ref, *const Ref, c_uint) -> Ref;

        verify_module = "LLVMVerifyModule"(Ref, c_uint, *mut Message) -> c_int;
        write_bitcode = "LLVMWriteBitcodeToMemoryBuffer"(Ref) -> Ref;
        on_diagnostic = "LLVMContextSetDiagnosticHandler"(Ref, Option<unsafe extern "C" fn(Ref, Ref)>, Ref);
        diagnostic = "LLVMGetDiagInfoDescription"(Ref) -> Message;
        buffer_start = "LLVMGetBufferStart"(Ref) -> Text;
        buffer_size = "LLVMGetBufferSize"(Ref) -> usize;
        dispose_buffer = "LLVMDisposeMemoryBuffer"(Ref);

        file_contents = "_ZN4llvm22getBitcodeFileContentsENS_15MemoryBufferRefE"
            (Buffer) -> Expected<RawContents>;
        lazy_module = "_ZN4llvm13BitcodeModule13getLazyModuleERNS_11LLVMContextEbbNS_15ParserCallbacksE"
            (*mut RawModule, Ref, bool, bool, Ref) -> Expected<Ref>;
        materialize_all = "_ZN4llvm6Module14materializeAllEv"(Ref) -> Error;
        module_text = "LLVMPrintModuleToString"(Ref) -> Message;
        print_module = "_ZNK4llvm6Module5printERNS_11raw_ostreamEPNS_24AssemblyAnnotationWriterEbb"
            (Ref, Ref, Ref, bool, bool);
        lto_info = "_ZN4llvm13BitcodeModule10getLTOInfoEv"(*mut RawModule) -> Expected<LtoInfo>;
        summary = "_ZN4llvm13BitcodeModule10getSummaryEv"(*mut RawModule) -> Expected<Ref>;
        print_summary = "_ZNK4llvm18ModuleSummaryIndex5printERNS_11raw_ostreamEb"(Ref, Ref, bool);
        read_symbol_table = "_ZN4llvm8irsymtab11readBitcodeERKNS_19BitcodeFileContentsE"
            (*const RawContents) -> Expected<RawTable>;
        null_stream = "_ZN4llvm5nullsEv"() -> Ref;

        source_filename = "LLVMGetSourceFileName"(Ref, *mut usize) -> Text;
        triple = "LLVMGetTarget"(Ref) -> Text;
        data_layout = "LLVMGetDataLayoutStr"(Ref) -> Text;
        first_variable = "LLVMGetFirstGlobal"(Ref) -> Ref;
        next_variable = "LLVMGetNextGlobal"(Ref) -> Ref;
        first_function = "LLVMGetFirstFunction"(Ref) -> Ref;
        next_function = "LLVMGetNextFunction"(Ref) -> Ref;
        first_use = "LLVMGetFirstUse"(Ref) -> Ref;
        value_name = "LLVMGetValueName2"(Ref, *mut usize) -> Text;
        type_of = "LLVMTypeOf"(Ref) -> Ref;
        value_type = "LLVMGlobalGetValueType"(Ref) -> Ref;
        linkage = "LLVMGetLinkage"(Ref) -> c_uint;
        visibility = "LLVMGetVisibility"(Ref) -> c_uint;
        dll_storage = "LLVMGetDLLStorageClass"(Ref) -> c_uint;
        unnamed_addr = "LLVMGetUnnamedAddress"(Ref) -> c_uint;
        section = "LLVMGetSection"(Ref) -> Text;
        alignment = "LLVMGetAlignment"(Ref) -> c_uint;
        is_constant = "LLVMIsGlobalConstant"(Ref) -> c_int;
        thread_local = "LLVMGetThreadLocalMode"(Ref) -> c_uint;
        is_externally_initialized = "LLVMIsExternallyInitialized"(Ref) -> c_int;
        initializer = "LLVMGetInitializer"(Ref) -> Ref;
        convention = "LLVMGetFunctionCallConv"(Ref) -> c_uint;
        is_declaration = "LLVMIsDeclaration"(Ref) -> c_int;

        type_kind = "LLVMGetTypeKind"(Ref) -> c_uint;
        part_count = "LLVMGetNumContainedTypes"(Ref) -> c_uint;
        parts = "LLVMGetSubtypes"(Ref, *mut Ref);
        vector_count = "LLVMGetVectorSize"(Ref) -> c_uint;
        struct_name = "LLVMGetStructName"(Ref) -> Text;
        is_literal = "LLVMIsLiteralStruct"(Ref) -> c_int;
        is_opaque = "LLVMIsOpaqueStruct"(Ref) -> c_int;
        is_packed = "LLVMIsPackedStruct"(Ref) -> c_int;
        is_variadic = "LLVMIsFunctionVarArg"(Ref) -> c_int;

        set_value_name = "LLVMSetValueName2"(Ref, Text, usize);
        intrinsic_id = "LLVMGetIntrinsicID"(Ref) -> c_uint;
        lookup_intrinsic = "LLVMLookupIntrinsicID"(Text, usize) -> c_uint;
        intrinsic_type = "LLVMIntrinsicGetType"(Ref, c_uint, *const Ref, usize) -> Ref;
        intrinsic_name = "LLVMIntrinsicCopyOverloadedName2"
            (Ref, c_uint, *const Ref, usize, *mut usize) -> Message;
        base_name = "_ZN4llvm9Intrinsic11getBaseNameEj"(c_uint) -> Span<u8>;
        // From 23 on it has a result, under the same name: see `intrinsic::descriptors`.
        descriptors =
            "_ZN4llvm9Intrinsic28getIntrinsicInfoTableEntriesEjRNS_15SmallVectorImplINS0_13IITDescriptorEEE"
            (c_uint, Ref);
    }
    optional {
        // These stand for deprecated functions, or are deprecated and have a stand-in.
        parse_borrowed = "LLVMParseIRInContext2"(Ref, Ref, *mut Ref, *mut Message) -> c_int;
        parse_bitcode = "LLVMParseBitcodeInContext"(Ref, Ref, *mut Ref, *mut Message) -> c_int;
        long_string = "LLVMConstStringInContext2"(Ref, Text, usize, c_int) -> Ref;
        long_array = "LLVMConstArray2"(Ref, *const Ref, u64) -> Ref;

        set_opaque_pointers = "LLVMContextSetOpaquePointers"(Ref, c_int);
        x86_mmx_type = "LLVMX86MMXTypeInContext"(Ref) -> Ref;
        byte_type = "LLVMByteTypeInContext"(Ref, c_uint) -> Ref;
        // Where LLVM checks the parameters, the C API aborts on an error.
        checked_target_type =
            "_ZN4llvm13TargetExtType10getOrErrorERNS_11LLVMContextENS_9StringRefENS_8ArrayRefIPNS_4TypeEEENS4_IjEE"
            (Ref, Span<u8>, Span<Ref>, Span<c_uint>) -> Expected<Ref>;
        is_scalable = "_ZNK4llvm4Type12isScalableTyEv"(Ref) -> bool;
        any_alloc_size = "_ZNK4llvm10DataLayout16getTypeAllocSizeEPNS_4TypeE"(Ref, Ref) -> TypeSize;
        intrinsic_signature =
            "_ZN4llvm9Intrinsic21getIntrinsicSignatureEPNS_8FunctionERNS_15SmallVectorImplIPNS_4TypeEEE"
            (Ref, Ref) -> bool;
        is_signature_valid =
            "_ZN4llvm9Intrinsic16isSignatureValidEPNS_8FunctionERNS_15SmallVectorImplIPNS_4TypeEEERNS_11raw_ostreamE"
            (Ref, Ref, Ref) -> bool;

        // Inline in LLVM's headers, so only a shim has them.
        shim_sizes = "bp_type_sizes"(Ref, Ref, *mut ShimSizes, *mut u64);
        shim_traits = "bp_layout_traits"(Ref, *mut ShimTraits);
        shim_register_targets = "bp_register_targets"();
    }
}

impl Api {
    /// Copies and frees one of LLVM's strings.
    ///
    /// # Safety
    ///
    /// `message` comes from this LLVM, and is not used again.
    pub(crate) unsafe fn take(&self, message: Message) -> String {
        // SAFETY: the caller's promise.
        unsafe {
            let text = copy(message);
            (self.dispose_message)(message);
            text
        }
    }
}

/// # Safety
///
/// `text` is a C string.
pub(crate) unsafe fn copy(text: Text) -> String {
    // SAFETY: the caller's promise.
    unsafe { std::ffi::CStr::from_ptr(text) }.to_string_lossy().into_owned()
}
