//! Keywords that stand for numbers, and keywords of things that are not modelled.

/// Calling conventions, with their numbers and the first of 16, 19 and 22 that has the word.
pub(super) const CONVENTIONS: &[(&str, u32, u32)] = &[
    ("ccc", 0, 16),
    ("fastcc", 8, 16),
    ("coldcc", 9, 16),
    ("ghccc", 10, 16),
    ("anyregcc", 13, 16),
    ("preserve_mostcc", 14, 16),
    ("preserve_allcc", 15, 16),
    ("swiftcc", 16, 16),
    ("cxx_fast_tlscc", 17, 16),
    ("tailcc", 18, 16),
    ("cfguard_checkcc", 19, 16),
    ("swifttailcc", 20, 16),
    ("preserve_nonecc", 21, 19),
    ("x86_stdcallcc", 64, 16),
    ("x86_fastcallcc", 65, 16),
    ("arm_apcscc", 66, 16),
    ("arm_aapcscc", 67, 16),
    ("arm_aapcs_vfpcc", 68, 16),
    ("msp430_intrcc", 69, 16),
    ("x86_thiscallcc", 70, 16),
    ("ptx_kernel", 71, 16),
    ("ptx_device", 72, 16),
    ("spir_func", 75, 16),
    ("spir_kernel", 76, 16),
    ("intel_ocl_bicc", 77, 16),
    ("x86_64_sysvcc", 78, 16),
    ("win64cc", 79, 16),
    ("x86_vectorcallcc", 80, 16),
    ("x86_intrcc", 83, 16),
    ("avr_intrcc", 84, 16),
    ("avr_signalcc", 85, 16),
    ("amdgpu_vs", 87, 16),
    ("amdgpu_gs", 88, 16),
    ("amdgpu_ps", 89, 16),
    ("amdgpu_cs", 90, 16),
    ("amdgpu_kernel", 91, 16),
    ("x86_regcallcc", 92, 16),
    ("amdgpu_hs", 93, 16),
    ("amdgpu_ls", 95, 16),
    ("amdgpu_es", 96, 16),
    ("aarch64_vector_pcs", 97, 16),
    ("aarch64_sve_vector_pcs", 98, 16),
    ("amdgpu_gfx", 100, 16),
    ("amdgpu_cs_chain", 104, 19),
    ("amdgpu_cs_chain_preserve", 105, 19),
    ("m68k_rtdcc", 106, 19),
    ("graalcc", 107, 19),
    ("riscv_vector_cc", 110, 19),
];

/// What may follow a variable's name in place of `global`.
pub(super) const NOT_VARIABLES: &[(&str, &str)] = &[("alias", "an alias"), ("ifunc", "an ifunc")];

/// What may follow a symbol's definition.
pub(super) const PROPERTIES: &[(&str, &str)] = &[
    ("comdat", "a comdat"),
    ("partition", "a partition"),
    ("code_model", "a code model"),
    ("no_sanitize_address", "sanitizer metadata"),
    ("no_sanitize_hwaddress", "sanitizer metadata"),
    ("sanitize_memtag", "sanitizer metadata"),
    ("sanitize_address_dyninit", "sanitizer metadata"),
    ("gc", "a garbage collector"),
    ("prefix", "prefix data"),
    ("prologue", "prologue data"),
    ("personality", "a personality"),
    ("!", "metadata"),
    ("#", "an attribute"),
];

/// The attributes that compilers put on declarations, their parameters and their results.
pub(super) const ATTRIBUTES: &str = "align alignstack allocalign allockind allocptr allocsize \
    alwaysinline argmemonly builtin byref byval captures cold convergent dead_on_return \
    dead_on_unwind dereferenceable dereferenceable_or_null elementtype hot immarg inalloca \
    initializes inlinehint inreg memory minsize mustprogress naked nest noalias nobuiltin \
    nocallback nocapture noduplicate nofpclass nofree noinline nomerge nonlazybind nonnull \
    norecurse noredzone noreturn nosync noundef nounwind optnone optsize preallocated range \
    readnone readonly returned returns_twice signext speculatable sret ssp sspreq sspstrong \
    strictfp swiftasync swifterror swiftself uwtable willreturn writable writeonly zeroext";

/// The words that start a constant expression, or another constant that is not modelled.
pub(super) const EXPRESSIONS: &str = "add addrspacecast and ashr bitcast blockaddress \
    dso_local_equivalent extractelement fcmp fpext fptosi fptoui fptrunc getelementptr icmp \
    insertelement inttoptr lshr mul no_cfi or ptrauth ptrtoaddr ptrtoint select sext shl \
    shufflevector sitofp splat sub trunc uitofp xor zext";
