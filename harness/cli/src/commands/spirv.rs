use std::path::PathBuf;

use bitparity_engine::{Error, Result, files};
use bitparity_spirv::types::{Rules, Types};
use bitparity_spirv::{
    AccessQualifier, Environment, Extension, Function, Id, Module, Registry, Role, StorageClass,
    Target,
};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::output;

/// How many characters of a type are repeated beside its error.
const BRIEF: usize = 200;

/// Show what LLVM's or MLIR's types lower to in SPIR-V, and write the module
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    bitparity spirv '{ i24, <3 x half> }' image2d_ro_t -o types.spv\n  \
    bitparity spirv 'target(\"spirv.VulkanBuffer\", [0 x {i32, i64}], 12, 1)' --triple spirv-vulkan\n  \
    bitparity spirv '!spirv.struct<(f32, !spirv.array<2 x vector<3xf32>>)>' --layout base")]
pub(crate) struct Spirv {
    /// Types in LLVM's syntax or names of OpenCL's, or else types in MLIR's; `-` reads one a line
    /// from standard input
    #[arg(value_name = "TYPE", required = true)]
    types: Vec<String>,
    /// spirv32, spirv64 or spirv-vulkan [default: spirv64; for MLIR's types, a library of shaders]
    #[arg(long, value_parser = environment)]
    triple: Option<Environment>,
    /// An extension that the module may use; repeatable
    #[arg(long, value_name = "NAME", value_parser = extension)]
    ext: Vec<Extension>,
    /// Give MLIR's types the offsets and strides of a Vulkan buffer
    #[arg(long, value_name = "RULES")]
    layout: Option<Layout>,
    /// Write the module here, if every type can be lowered
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one line of JSON for each type
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    Base,
    Scalar,
}

/// A type's text as it is now printed and its id in the module, or why it has none.
type Lowered = Lowering<(String, Id)>;
type Lowering<T> = std::result::Result<T, bitparity_spirv::Error>;

fn environment(triple: &str) -> std::result::Result<Environment, &'static str> {
    Environment::of_triple(triple)
        .ok_or("the triples are spirv32 and spirv64 (SPIR-V 1.4), and spirv-vulkan (1.3)")
}

fn extension(name: &str) -> std::result::Result<Extension, String> {
    Extension::named(name.trim_start_matches('+')).ok_or_else(|| {
        let names: Vec<_> = Extension::ALL.iter().map(|extension| extension.name()).collect();
        format!("the extensions that bear on types are {}", names.join(", "))
    })
}

/// `iN` is in both syntaxes, and says nothing.
fn is_mlir(text: &str) -> bool {
    let text = text.trim_ascii_start();
    let is_scalar = |prefix| {
        text.strip_prefix(prefix).is_some_and(|bits| bits.trim_end().parse::<u32>().is_ok())
    };
    text.starts_with('!')
        || text.starts_with("vector")
        || ["f", "bf", "si", "ui"].into_iter().any(is_scalar)
}

impl Spirv {
    pub(crate) fn run(self) -> Result<u8> {
        let texts = crate::types::texts(&self.types)?;
        if texts.is_empty() {
            return Err(Error("standard input has no type".into()));
        }
        let (module, lowered) =
            match self.layout.is_some() || texts.iter().any(|text| is_mlir(text)) {
                true => self.of_mlir(&texts),
                false => self.of_llvm(&texts),
            }
            .map_err(|error| Error(format!("the types cannot share a module: {error}")))?;
        for (text, lowered) in texts.iter().zip(&lowered) {
            self.show(text, lowered, &module)?;
        }
        if lowered.iter().any(|lowered| lowered.is_err()) {
            return Ok(1);
        }
        if !self.json {
            let capabilities =
                module.capabilities().into_iter().map(|capability| format!("{capability:?}"));
            let needs: Vec<_> = capabilities.chain(module.extensions().map(Into::into)).collect();
            output::line(format_args!("needs {}", needs.join(", ")))?;
        }
        self.output.iter().try_for_each(|path| files::write(path, &module.bytes()))?;
        Ok(0)
    }

    fn target(&self, default: Environment) -> Target {
        Target::new(self.triple.unwrap_or(default)).with(self.ext.iter().copied())
    }

    fn of_llvm(&self, texts: &[String]) -> Lowering<(Module, Vec<Lowered>)> {
        let mut registry = Registry::new(self.target(Environment::Spirv64));
        let lower = |text: &String| match registry.parse(text) {
            Ok(ty) => Ok((registry.types().brief(ty), registry.lower(ty)?)),
            Err(error) => {
                match registry.by_name(text, StorageClass::Function, AccessQualifier::ReadOnly) {
                    Err(other) if other.place.is_none() => Err(error),
                    result => result.map(|id| (text.clone(), id)),
                }
            }
        };
        let lowered = texts.iter().map(lower).collect();
        // Vulkan takes no module without an entry point.
        if self.triple == Some(Environment::Vulkan) {
            let mut main = Function::new("main", registry.parse("void ()")?);
            main.role = Role::EntryPoint;
            let main = registry.function(&main)?;
            registry.finish(main, None)?;
        }
        Ok((registry.module().clone(), lowered))
    }

    fn of_mlir(&self, texts: &[String]) -> Lowering<(Module, Vec<Lowered>)> {
        let (mut types, target) = (Types::new(), self.target(Environment::Shader));
        let read = |text: &String| {
            let mut ty = types.parse(text)?;
            if let Some(layout) = self.layout {
                ty = types.lay_out(
                    ty,
                    if matches!(layout, Layout::Base) { Rules::Base } else { Rules::Scalar },
                )?;
            }
            types.serialize(&[ty], target.clone()).map(|_| ty)
        };
        let read: Vec<_> = texts.iter().map(read).collect();
        let valid: Vec<_> = read.iter().flatten().copied().collect();
        let (module, ids) = types.serialize(&valid, target)?;
        let mut ids = ids.into_iter();
        let mut with_id =
            |ty| (types.display(ty).to_string(), ids.next().expect("each valid type has one"));
        Ok((module, read.into_iter().map(|ty| ty.map(&mut with_id)).collect()))
    }

    fn show(&self, text: &str, lowered: &Lowered, module: &Module) -> Result<()> {
        let (text, id) = match lowered {
            Ok(lowered) => lowered,
            Err(error) => {
                let text: String = text.chars().take(BRIEF).collect();
                if self.json {
                    return output::json(
                        &json!({"type": text, "rule": error.rule.name(), "error": error.to_string()}),
                    );
                }
                output::error(&format_args!("{text}: {error}"));
                return Ok(());
            }
        };
        let lines: Vec<_> =
            module.declarations_of(*id).iter().map(|one| module.disassemble(one)).collect();
        match self.json {
            true => output::json(&json!({"type": text, "id": id.get(), "instructions": lines})),
            false => {
                output::line(format_args!("{text} is {id}"))?;
                lines.iter().try_for_each(|line| output::line(format_args!("  {line}")))?;
                output::line("")
            }
        }
    }
}
