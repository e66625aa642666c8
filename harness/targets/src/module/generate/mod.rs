//! Makes cases. Nothing here knows which release the oracle is.

mod records;
mod snippets;
mod symbols;
mod table;
mod text;
mod values;

use arbitrary::Unstructured;
use bitparity_model::module::Module;
use bitparity_model::types::TypeId;
pub(crate) use table::SIMPLE_TYPES;

use super::Buildable;
use super::case::Case;
use crate::Facts;
use crate::draw::Draw;
use crate::layout::generate::{any_types, valid_data_layout};

/// The parts of a triple: real ones, and ones that only look like them.
const ARCHITECTURES: &str = "x86_64 i686 arm64 aarch64 armv7 thumbv7 x86_64h amd64 i386 arm64e \
    arm64_32 arm64ec armv7k arm thumb armeb armv7eb xscale aarch64_be powerpc ppc ppc32 powerpc64 \
    ppc64 ppc64le riscv64 wasm32 s390x mips spirv64 i286 unknown mipsel thumbeb amdgcn nvptx64 sparcv9 avr bpf dxil loongarch64 hexagon";
const SYSTEMS: &str = "linux windows macosx14.0 darwin ios17.0 windows win32 tvos watchos \
    driverkit xros visionos bridgeos uefi mingw32 cygwin none aix zos freebsd unknown";
const ENVIRONMENTS: &str = "gnu msvc gnu msvc19.0 cygnus itanium elf macho coff xcoff gnu-coff \
    msvc-elf gnueabihf gnux32 musl android simulator eabi coreclr macabi unknown code16 pixel mesh opencl ohos pauthtest llvm mlibc mtia rootsignature gnut64 gnuabi64 gnu_ilp32 gnusf goff wasm spirv";

fn any_word<'a>(u: &mut Unstructured<'_>, words: &'a str) -> &'a str {
    let words: Vec<&str> = words.split(' ').collect();
    // The first few are the usual ones.
    let usual = u.one_in(2);
    u.pick(if usual { &words[..words.len().min(4)] } else { &words })
}

/// Which things a case may have. Each leaves some out, so that the others get to meet.
#[derive(Clone, Copy)]
pub(crate) struct Palette {
    pub(crate) targets: bool,
    /// Types of every kind, and symbols that the verifier may refuse.
    pub(crate) wild: bool,
    pub(crate) bodies: bool,
}

pub(super) fn case(u: &mut Unstructured<'_>, facts: &Facts) -> Case {
    let kind = u.range(0, 22);
    let palette = Palette { targets: u.one_in(3), wild: u.one_in(8), bodies: kind == 11 };
    match kind {
        ..=11 => Case::Module(buildable(module(u, facts, palette))),
        12 | 13 => {
            let module = module(u, facts, palette);
            Case::Text(text::text(u, &module))
        }
        14..=16 => Case::Types(table::table(u)),
        17 | 18 => Case::Types(records::symbols(u)),
        _ => Case::Text(snippets::snippet(u)),
    }
}

pub(crate) fn buildable(module: Module) -> Buildable {
    module.try_into().expect("the generator keeps within what the API takes")
}

struct Builder<'a, 'u> {
    u: &'a mut Unstructured<'u>,
    module: &'a mut Module,
    palette: Palette,
    /// The types that have values, and how many scalars such a value has.
    valued: Vec<(TypeId, u32)>,
    /// How many types at the start of the table may be of any kind.
    wild_types: usize,
}

pub(crate) fn module(u: &mut Unstructured<'_>, facts: &Facts, palette: Palette) -> Module {
    let mut module = Module::default();
    (module.triple, module.datalayout) = machine(u, facts);
    module.source_filename =
        u.pick(&["a.c", "", "src/main file.c", "größe.rs", "ab", "22.1.8", "g0"]).into();
    if palette.wild && u.one_in(2) {
        module.types = any_types(u);
    }
    let wild_types = module.types.len();
    Builder { u, module: &mut module, palette, valued: Vec::new(), wild_types }.symbols();
    module
}

/// Adds a target extension type that any release takes as a parameter, or nearly any.
pub(crate) fn any_target(u: &mut Unstructured<'_>, module: &mut Module) -> TypeId {
    let palette = Palette { targets: true, wild: false, bodies: false };
    let mut builder = Builder { u, module, palette, valued: Vec::new(), wild_types: 0 };
    if builder.u.one_in(2) {
        return builder.any_target();
    }
    let ty = builder.global_target();
    builder.add(ty)
}

fn machine(u: &mut Unstructured<'_>, facts: &Facts) -> (String, String) {
    let style = u.range(0, 15);
    if style < 5
        && let Some((triple, layout)) =
            facts.data_layouts.iter().nth(u.index(facts.data_layouts.len().max(1)))
    {
        return (triple.clone(), layout.clone());
    }
    let (architecture, system) = (any_word(u, ARCHITECTURES), any_word(u, SYSTEMS));
    let triple = match u.range(0, 15) {
        ..=6 => format!("{architecture}-pc-{system}-{}", any_word(u, ENVIRONMENTS)),
        14 => format!("{architecture}-{system}-gnu"),
        15 => String::new(),
        _ => format!("{architecture}-apple-{system}"),
    };
    let mangling = match system {
        _ if u.one_in(6) => any_word(u, "e o w x m a l"),
        "windows" | "win32" | "uefi" => u.pick(&["w", "x"]),
        "macosx14.0" | "darwin" | "ios17.0" => "o",
        _ => "e",
    };
    let layout = match style {
        13 => valid_data_layout(u, facts),
        14 => String::new(),
        _ => format!(
            "e-m:{mangling}{}",
            u.pick(&["", "-p:32:32", "-i64:64-i128:128", "-p:16:8-P1", "-G1-A5"])
        ),
    };
    (triple, layout)
}
