//! A naive printer of modules, for generated texts and for reproducers. Where the text has several
//! spellings it draws one, and with nothing to draw from it takes the plainest.

use arbitrary::Unstructured;
use bitparity_model::module::{
    ConstantId, DllStorage, Linkage, Module, Symbol, TlsModel, UnnamedAddr, Value, Visibility,
};
use bitparity_model::types::{Type, TypeId};

use bitparity_protocol::Reproducer;

use super::calls::Source;
use crate::draw::Draw;
use crate::layout::spell::{definitions, quoted, tidy, used};
use crate::recipes;

/// Names of calling conventions, by number.
pub(super) const CONVENTIONS: &str = "0 ccc 8 fastcc 9 coldcc 10 ghccc 13 anyregcc 14 preserve_mostcc \
    15 preserve_allcc 16 swiftcc 17 cxx_fast_tlscc 18 tailcc 19 cfguard_checkcc 20 swifttailcc \
    21 preserve_nonecc 64 x86_stdcallcc 65 x86_fastcallcc 66 arm_apcscc 67 arm_aapcscc \
    68 arm_aapcs_vfpcc 69 msp430_intrcc 70 x86_thiscallcc 71 ptx_kernel 72 ptx_device 75 spir_func \
    76 spir_kernel 77 intel_ocl_bicc 78 x86_64_sysvcc 79 win64cc 80 x86_vectorcallcc 83 x86_intrcc \
    84 avr_intrcc 85 avr_signalcc 87 amdgpu_vs 88 amdgpu_gs 89 amdgpu_ps 90 amdgpu_cs \
    91 amdgpu_kernel 92 x86_regcallcc 93 amdgpu_hs 95 amdgpu_ls 96 amdgpu_es 97 aarch64_vector_pcs \
    98 aarch64_sve_vector_pcs 100 amdgpu_gfx 104 amdgpu_cs_chain 105 amdgpu_cs_chain_preserve \
    106 m68k_rtdcc 107 graalcc 110 riscv_vector_cc";

pub(crate) fn plainly(module: &Module) -> String {
    let (header, entities) = lines(module, &mut Unstructured::new(&[]));
    tidy(&[header, entities].concat().join("\n")) + "\n"
}

/// The lines that must come first, and the others. A space stands between any two tokens.
pub(super) fn lines(module: &Module, u: &mut Unstructured<'_>) -> (Vec<String>, Vec<String>) {
    let header = [
        ("source_filename", &module.source_filename[..]),
        ("target datalayout", module.datalayout.as_bytes()),
        ("target triple", module.triple.as_bytes()),
    ];
    let header = header.iter().filter(|(_, text)| !text.is_empty());
    let header = header.map(|(key, text)| format!("{key} = {}", quoted(text))).collect();
    let mut numbers = 0..;
    let names = module.symbols().map(|symbol| match &*symbol.name.lossy() {
        "" => format!("@{}", numbers.next().unwrap_or(0)),
        name if name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') => {
            format!("@{name}")
        }
        _ => format!("@{}", quoted(&symbol.name)),
    });
    let mut printer = Printer { module, names: names.collect(), u };
    let mut lines: Vec<String> = definitions(&module.types).collect();
    lines.extend((0..module.variables.len()).map(|index| printer.variable(index)));
    lines.extend((0..module.functions.len()).map(|index| printer.function(index)));
    (header, lines)
}

struct Printer<'a, 'u> {
    module: &'a Module,
    names: Vec<String>,
    u: &'a mut Unstructured<'u>,
}

fn joined(words: impl IntoIterator<Item = Option<String>>) -> String {
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn word(present: bool, word: &str) -> Option<String> {
    present.then(|| word.into())
}

impl Printer<'_, '_> {
    fn leading(&mut self, symbol: &Symbol, needs_linkage: bool) -> Option<String> {
        Some(joined([
            word(needs_linkage || symbol.linkage != Linkage::External, symbol.linkage.keyword()),
            word(symbol.dso_local, "dso_local")
                .or_else(|| word(self.u.one_in(16), "dso_preemptable")),
            word(
                symbol.visibility != Visibility::Default || self.u.one_in(16),
                symbol.visibility.keyword(),
            ),
            word(symbol.dll_storage != DllStorage::Default, symbol.dll_storage.keyword()),
        ]))
        .filter(|words| !words.is_empty())
    }

    fn variable(&mut self, index: usize) -> String {
        let variable = &self.module.variables[index];
        let symbol = &variable.symbol;
        joined([
            Some(format!("{} =", self.names[index])),
            self.leading(symbol, variable.initializer.is_none()),
            variable.thread_local.map(|model| match model {
                TlsModel::GeneralDynamic => "thread_local".into(),
                _ => format!("thread_local ( {} )", model.keyword()),
            }),
            word(symbol.unnamed_addr != UnnamedAddr::None, symbol.unnamed_addr.keyword()),
            (symbol.address_space != 0).then(|| format!("addrspace ( {} )", symbol.address_space)),
            word(variable.externally_initialized, "externally_initialized"),
            word(true, if variable.constant { "constant" } else { "global" }),
            Some(used(&self.module.types, symbol.ty)),
            variable.initializer.map(|id| self.constant(id)),
            (!symbol.section.is_empty()).then(|| format!(", section {}", quoted(&symbol.section))),
            symbol.alignment.map(|bytes| format!(", align {bytes}")),
        ])
    }

    fn function(&mut self, index: usize) -> String {
        let (function, types) = (&self.module.functions[index], &self.module.types);
        let (symbol, number) = (&function.symbol, function.calling_convention.to_string());
        let Type::Function { result, parameters, variadic } = &types[symbol.ty.index()] else {
            unreachable!("a buildable module's functions have function types")
        };
        let named = CONVENTIONS.split(' ').skip_while(|word| *word != number).nth(1);
        let parameters = parameters.iter().enumerate().map(|(at, &ty)| match self.u.range(0, 15) {
            14 => format!("{} %p{at}", used(types, ty)),
            15 => format!("{} %{at}", used(types, ty)),
            _ => used(types, ty),
        });
        let parameters: Vec<String> = parameters.chain(word(*variadic, "...")).collect();
        // Without a word, a function is where the data layout puts the program.
        let needs_space = symbol.address_space != 0
            || (self.module.datalayout.contains('P') && !self.u.one_in(2));
        joined([
            word(true, if function.defined { "define" } else { "declare" }),
            self.leading(symbol, false),
            match named.filter(|_| self.u.one_in(2)) {
                Some(name) => Some(name.into()),
                None => (number != "0").then(|| format!("cc {number}")),
            },
            Some(used(types, *result)),
            Some(format!(
                "{} ( {} )",
                self.names[self.module.variables.len() + index],
                parameters.join(" , ")
            )),
            word(symbol.unnamed_addr != UnnamedAddr::None, symbol.unnamed_addr.keyword()),
            needs_space.then(|| format!("addrspace ( {} )", symbol.address_space)),
            (!symbol.section.is_empty()).then(|| format!("section {}", quoted(&symbol.section))),
            symbol.alignment.map(|bytes| format!("align {bytes}")),
            word(function.defined, "{ unreachable }"),
        ])
    }

    fn constant(&mut self, id: ConstantId) -> String {
        let (module, constant) = (self.module, &self.module.constants[id.index()]);
        let ty = &module.types[constant.ty.index()];
        let typed = |ty: TypeId, value: String| format!("{} {value}", used(&module.types, ty));
        let parts: Vec<String> = match (&constant.value, ty) {
            (Value::Zero, Type::Pointer(_)) if !self.u.one_in(4) => return "null".into(),
            (Value::Zero, _) => return "zeroinitializer".into(),
            (Value::Undef, _) => return "undef".into(),
            (Value::Bits(words), _) => return self.number(words, ty),
            (Value::String(bytes), _) => {
                let escaped = bytes.iter().map(|&byte| match byte.is_ascii_alphanumeric() {
                    true => char::from(byte).to_string(),
                    false => format!("\\{byte:02X}"),
                });
                return format!("c\"{}\"", escaped.collect::<String>());
            }
            (&Value::Variable(index), _) => return self.names[index as usize].clone(),
            (&Value::Function(index), _) => {
                return self.names[module.variables.len() + index as usize].clone();
            }
            (
                Value::Data(elements),
                &(Type::Array { element, .. } | Type::Vector { element, .. }),
            ) => {
                let number =
                    |&bits| typed(element, self.number(&[bits], &module.types[element.index()]));
                elements.iter().map(number).collect()
            }
            (Value::Aggregate(parts), _) => parts
                .iter()
                .map(|&part| typed(module.constants[part.index()].ty, self.constant(part)))
                .collect(),
            _ => return "poison".into(),
        };
        let (open, close) = match ty {
            Type::Array { .. } => ("[", "]"),
            Type::Vector { .. } => ("<", ">"),
            Type::Struct { packed: true, .. } => ("< {", "} >"),
            _ => ("{", "}"),
        };
        format!("{open} {} {close}", parts.join(" , "))
    }

    fn number(&mut self, words: &[u64], ty: &Type) -> String {
        let [low, high] = [0, 1].map(|at| words.get(at).copied().unwrap_or(0));
        let (wide, style) = (u128::from(high) << 64 | u128::from(low), self.u.range(0, 3));
        let double = |value: f64| match style {
            2 | 3 if value.is_finite() => format!("{value:.17e}"),
            _ => format!("0x{:016X}", value.to_bits()),
        };
        match *ty {
            Type::Integer(1) if style == 1 => (low == 1).to_string(),
            Type::Integer(bits @ ..=128) if style == 2 => {
                ((wide << (128 - bits)) as i128 >> (128 - bits)).to_string()
            }
            Type::Integer(_) if words.len() <= 2 && style < 3 => wide.to_string(),
            Type::Integer(_) => {
                let digits: String =
                    words.iter().rev().map(|word| format!("{word:016X}")).collect();
                format!("{}0x0{digits}", if self.u.one_in(4) { 's' } else { 'u' })
            }
            Type::Half => format!("0xH{low:04X}"),
            Type::Bfloat if style == 0 || f32::from_bits((low as u32) << 16).is_nan() => {
                format!("0xR{low:04X}")
            }
            Type::Bfloat => double(f32::from_bits((low as u32) << 16).into()),
            // Widening a NaN in hardware would change it.
            Type::Float if f32::from_bits(low as u32).is_nan() => {
                format!("0x{:016X}", (low >> 31) << 63 | 0x7ff << 52 | (low & 0x7f_ffff) << 29)
            }
            Type::Float => double(f32::from_bits(low as u32).into()),
            Type::X86Fp80 => format!("0xK{high:04X}{low:016X}"),
            Type::Fp128 => format!("0xL{low:016X}{high:016X}"),
            Type::PpcFp128 => format!("0xM{low:016X}{high:016X}"),
            _ => double(f64::from_bits(low)),
        }
    }
}

/// The files and commands with which LLVM's own tools show a case.
pub(crate) fn reproducer(source: &Source) -> Reproducer {
    match source {
        Source::Module(module) => recipes::of_text(plainly(module)),
        Source::Text(text) => recipes::of_text(&**text),
        Source::File(file) => recipes::of_bitcode(file),
    }
}
