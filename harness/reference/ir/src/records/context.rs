//! The names that every `LLVMContext` is born with, and those of the calling conventions.

use std::ops::RangeInclusive;

use crate::release::MAIN;
use crate::{Release, Text};

/// Names in order, in runs that each have their releases.
type Names = &'static [(RangeInclusive<u32>, &'static [&'static str])];

static METADATA_KINDS: Names = &[
    (
        16..=MAIN,
        &[
            "dbg",
            "tbaa",
            "prof",
            "fpmath",
            "range",
            "tbaa.struct",
            "invariant.load",
            "alias.scope",
            "noalias",
            "nontemporal",
            "llvm.mem.parallel_loop_access",
            "nonnull",
            "dereferenceable",
            "dereferenceable_or_null",
            "make.implicit",
            "unpredictable",
            "invariant.group",
            "align",
            "llvm.loop",
            "type",
            "section_prefix",
            "absolute_symbol",
            "associated",
            "callees",
            "irr_loop",
            "llvm.access.group",
            "callback",
            "llvm.preserve.access.index",
            "vcall_visibility",
            "noundef",
            "annotation",
            "nosanitize",
            "func_sanitize",
            "exclude",
            "memprof",
            "callsite",
            "kcfi_type",
            "pcsections",
            "DIAssignID",
        ],
    ),
    (18..=MAIN, &["coro.outside.frame"]),
    (19..=MAIN, &["mmra"]),
    (20..=MAIN, &["noalias.addrspace"]),
    (22..=MAIN, &["callee_type", "nofree", "captures", "alloc_token", "implicit.ref"]),
    (
        23..=MAIN,
        &[
            "nofpclass",
            "call_target",
            "inline_history",
            "elf_section_properties",
            "guid",
            "mem.cache_hint",
            "block.uniformity.profile",
            "callgraph",
        ],
    ),
];

static BUNDLE_TAGS: Names = &[
    (
        23..=MAIN,
        &[
            "align",
            "cold",
            "dereferenceable",
            "dereferenceable_or_null",
            "ignore",
            "nonnull",
            "noundef",
            "separate_storage",
        ],
    ),
    (
        16..=MAIN,
        &[
            "deopt",
            "funclet",
            "gc-transition",
            "cfguardtarget",
            "preallocated",
            "gc-live",
            "clang.arc.attachedcall",
            "ptrauth",
            "kcfi",
        ],
    ),
    (17..=MAIN, &["convergencectrl"]),
    (22..=22, &["align"]),
    (22..=MAIN, &["deactivation-symbol"]),
];

fn names(table: Names, release: Release) -> Vec<Text> {
    let runs = table.iter().filter(|(majors, _)| release.within(majors));
    runs.flat_map(|(_, names)| names.iter().map(|&name| name.into())).collect()
}

pub(crate) fn metadata_kinds(release: Release) -> Vec<Text> {
    names(METADATA_KINDS, release)
}

pub(crate) fn bundle_tags(release: Release) -> Vec<Text> {
    names(BUNDLE_TAGS, release)
}

pub(crate) fn sync_scopes() -> Vec<Text> {
    vec!["singlethread".into(), "".into()]
}

pub(crate) const MAX_CONVENTION: u16 = 1023;

/// Each with its number and its releases. LLVM prints two of them with a space at the end.
pub(crate) static CONVENTIONS: &[(u16, &str, RangeInclusive<u32>)] = &[
    (0, "ccc", 16..=MAIN),
    (8, "fastcc", 16..=MAIN),
    (9, "coldcc", 16..=MAIN),
    (10, "ghccc", 16..=MAIN),
    (12, "webkit_jscc", 16..=17),
    (13, "anyregcc", 16..=MAIN),
    (14, "preserve_mostcc", 16..=MAIN),
    (15, "preserve_allcc", 16..=MAIN),
    (16, "swiftcc", 16..=MAIN),
    (17, "cxx_fast_tlscc", 16..=MAIN),
    (18, "tailcc", 16..=MAIN),
    (19, "cfguard_checkcc", 16..=MAIN),
    (20, "swifttailcc", 16..=MAIN),
    (21, "preserve_nonecc", 19..=MAIN),
    (64, "x86_stdcallcc", 16..=MAIN),
    (65, "x86_fastcallcc", 16..=MAIN),
    (66, "arm_apcscc", 16..=MAIN),
    (67, "arm_aapcscc", 16..=MAIN),
    (68, "arm_aapcs_vfpcc", 16..=MAIN),
    (69, "msp430_intrcc", 16..=MAIN),
    (70, "x86_thiscallcc", 16..=MAIN),
    (71, "ptx_kernel", 16..=MAIN),
    (72, "ptx_device", 16..=MAIN),
    (75, "spir_func", 16..=MAIN),
    (76, "spir_kernel", 16..=MAIN),
    (77, "intel_ocl_bicc", 16..=MAIN),
    (78, "x86_64_sysvcc", 16..=MAIN),
    (79, "win64cc", 16..=MAIN),
    (80, "x86_vectorcallcc", 16..=MAIN),
    (81, "hhvmcc", 16..=MAIN),
    (82, "hhvm_ccc", 16..=MAIN),
    (83, "x86_intrcc", 16..=MAIN),
    (84, "avr_intrcc ", 16..=MAIN),
    (85, "avr_signalcc ", 16..=MAIN),
    (87, "amdgpu_vs", 16..=MAIN),
    (88, "amdgpu_gs", 16..=MAIN),
    (89, "amdgpu_ps", 16..=MAIN),
    (90, "amdgpu_cs", 16..=MAIN),
    (91, "amdgpu_kernel", 16..=MAIN),
    (92, "x86_regcallcc", 16..=MAIN),
    (93, "amdgpu_hs", 16..=MAIN),
    (95, "amdgpu_ls", 16..=MAIN),
    (96, "amdgpu_es", 16..=MAIN),
    (97, "aarch64_vector_pcs", 16..=MAIN),
    (98, "aarch64_sve_vector_pcs", 16..=MAIN),
    (100, "amdgpu_gfx", 16..=MAIN),
    (102, "aarch64_sme_preservemost_from_x0", 16..=MAIN),
    (103, "aarch64_sme_preservemost_from_x2", 16..=MAIN),
    (104, "amdgpu_cs_chain", 17..=MAIN),
    (105, "amdgpu_cs_chain_preserve", 17..=MAIN),
    (106, "m68k_rtdcc", 18..=MAIN),
    (107, "graalcc", 18..=MAIN),
    (110, "riscv_vector_cc", 19..=MAIN),
    (111, "aarch64_sme_preservemost_from_x1", 19..=MAIN),
    (112, "riscv_vls_cc(32)", 21..=MAIN),
    (113, "riscv_vls_cc(64)", 21..=MAIN),
    (114, "riscv_vls_cc(128)", 21..=MAIN),
    (115, "riscv_vls_cc(256)", 21..=MAIN),
    (116, "riscv_vls_cc(512)", 21..=MAIN),
    (117, "riscv_vls_cc(1024)", 21..=MAIN),
    (118, "riscv_vls_cc(2048)", 21..=MAIN),
    (119, "riscv_vls_cc(4096)", 21..=MAIN),
    (120, "riscv_vls_cc(8192)", 21..=MAIN),
    (121, "riscv_vls_cc(16384)", 21..=MAIN),
    (122, "riscv_vls_cc(32768)", 21..=MAIN),
    (123, "riscv_vls_cc(65536)", 21..=MAIN),
    (124, "amdgpu_gfx_whole_wave", 22..=MAIN),
    (125, "cheriot_compartmentcallcc", 22..=MAIN),
    (126, "cheriot_compartmentcalleecc", 22..=MAIN),
    (127, "cheriot_librarycallcc", 22..=MAIN),
];
