//! A unit in LLVM's text, which is what the oracle compiles and what a reproducer holds.

use bitparity_model::types::{Type, TypeId};

use super::unit::element;
use super::{Constant, Function, Linkage, Step, Triple, Unit};
use crate::layout::spell::{definitions, tidy, used};

/// The start of the names of what only keeps a resource alive.
pub(super) const SCAFFOLD: &str = "keep";

const SAMPLER: &str = r#"target("spirv.Sampler") @__translate_sampler_initializer"#;

impl Unit {
    /// The module, in LLVM's text.
    pub fn text(&self) -> String {
        let mut lines = vec![format!("target triple = \"{}\"", self.triple.text())];
        lines.extend(definitions(&self.types).map(|line| tidy(&line)));
        for (at, global) in self.globals.iter().enumerate() {
            let external = if global.initializer.is_none() { "external " } else { "" };
            let kind = if global.constant { "constant" } else { "global" };
            let value = match &global.initializer {
                Some(value) => self.typed(global.ty, value),
                None => self.spelled(global.ty),
            };
            let align = global.align.map_or(String::new(), |bytes| format!(", align {bytes}"));
            let (linkage, space) = (keyword(global.linkage), global.space);
            lines.push(format!(
                "@g{at} = {external}{linkage}addrspace({space}) {kind} {value}{align}"
            ));
        }
        for (at, &ty) in self.resources.iter().enumerate() {
            let (ty, name) = (self.spelled(ty), format!("r{at}"));
            lines.push(format!(
                "@{SCAFFOLD}.{name} = private constant [{} x i8] c\"{name}\\00\"\n\
                 define internal {ty} @{SCAFFOLD}{at}() {{\n  \
                 %h = call {ty} @llvm.spv.resource.handlefrombinding(i32 0, i32 {at}, i32 1, i32 0, \
                 ptr @{SCAFFOLD}.{name})\n  ret {ty} %h\n}}",
                name.len() + 1
            ));
        }
        let space = match self.code_space() {
            0 => String::new(),
            space => format!(" addrspace({space})"),
        };
        lines.extend(self.functions.iter().enumerate().map(|(at, f)| self.function(at, f, &space)));
        if self.functions.iter().flat_map(|f| &f.steps).any(|step| matches!(step, Step::Sampler(_)))
        {
            lines.push(format!("declare {SAMPLER}(i32)"));
        }
        lines.join("\n") + "\n"
    }

    /// Its extensions, as `llc -spirv-ext` takes them.
    pub fn extension_list(&self) -> String {
        self.extensions.iter().map(|name| format!("+{name}")).collect::<Vec<_>>().join(",")
    }

    fn spelled(&self, ty: TypeId) -> String {
        tidy(&used(&self.types, ty))
    }

    fn result(&self, function: &Function) -> String {
        function.result.as_ref().map_or("void".into(), |result| self.spelled(result.ty))
    }

    fn function(&self, at: usize, function: &Function, space: &str) -> String {
        let parameters = function.parameters.iter().map(|parameter| {
            let attribute = if parameter.byval { "byval" } else { "byref" };
            let pointee = parameter.pointee.map(|ty| format!(" {attribute}({})", self.spelled(ty)));
            self.spelled(parameter.ty) + &pointee.unwrap_or_default()
        });
        let parameters: Vec<_> =
            parameters.chain(function.variadic.then(|| "...".into())).collect();
        let head = format!("{} @f{at}({}){space}", self.result(function), parameters.join(", "));
        if function.declared {
            return format!("declare {head}");
        }
        let (convention, attributes) = match (function.entry, self.triple) {
            (false, _) => ("", ""),
            (true, Triple::Vulkan) => ("", r#" "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1""#),
            (true, _) => ("spir_kernel ", ""),
        };
        let mut lines =
            vec![format!("define {}{convention}{head}{attributes} {{", keyword(function.linkage))];
        lines.extend(function.steps.iter().map(|step| match step {
            Step::Sampler(bits) => format!("  call {SAMPLER}(i32 {bits})"),
            Step::Call(callee, arguments) => {
                let called = &self.functions[*callee];
                let typed =
                    called.parameters.iter().zip(arguments).map(|(p, a)| self.typed(p.ty, a));
                let arguments = typed.collect::<Vec<_>>().join(", ");
                format!("  call{space} {} @f{callee}({arguments})", self.result(called))
            }
        }));
        let value = function.result.as_ref().map(|result| self.typed(result.ty, &result.value));
        lines.push(format!("  ret {}\n}}", value.as_deref().unwrap_or("void")));
        lines.join("\n")
    }

    fn typed(&self, id: TypeId, constant: &Constant) -> String {
        let ty = self.ty(id);
        let value = match constant {
            Constant::Null => "zeroinitializer".into(),
            Constant::Undef => "undef".into(),
            Constant::Poison => "poison".into(),
            Constant::Global(at) => format!("@g{at}"),
            Constant::Function(at) => format!("@f{at}"),
            Constant::Bits(bits) => match ty {
                Type::Half => format!("0xH{bits:04X}"),
                Type::Bfloat => format!("0xR{bits:04X}"),
                Type::Float => format!("bitcast (i32 {bits} to float)"),
                Type::Double => format!("0x{bits:016X}"),
                _ => bits.to_string(),
            },
            Constant::Aggregate(parts) => {
                let parts = parts
                    .iter()
                    .enumerate()
                    .filter_map(|(at, part)| Some(self.typed(element(ty, at)?, part)));
                let parts = parts.collect::<Vec<_>>().join(", ");
                match ty {
                    Type::Vector { .. } => format!("<{parts}>"),
                    Type::Array { .. } => format!("[{parts}]"),
                    Type::Struct { packed: true, .. } => format!("<{{ {parts} }}>"),
                    _ => format!("{{ {parts} }}"),
                }
            }
        };
        format!("{} {value}", self.spelled(id))
    }
}

fn keyword(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "",
        Linkage::Internal => "internal ",
        Linkage::Private => "private ",
        Linkage::Hidden => "hidden ",
        Linkage::Weak => "weak ",
        Linkage::LinkonceOdr => "linkonce_odr ",
        Linkage::AvailableExternally => "available_externally ",
    }
}
