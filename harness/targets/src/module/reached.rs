//! What an agreed case has shown.

use bitparity_model::module::{Module, Symbol, Value};
use bitparity_model::types::{Name, Type};

use crate::Features;
use crate::features::features;

features! {
    SameBytes = "bytes.from-api", SameBytesFromText = "bytes.from-text",
    Read = "read.declarations", ReadWithBodies = "read.bodies", ReadTable = "read.type-table",
    InnerBlock = "read.inner-block",
    OldVariable = "read.old-variable", StringTable = "read.string-table", ValueSymtab = "read.value-symtab",
    Wrapped = "file.wrapped", NoLayout = "file.no-data-layout", NoTriple = "file.no-triple",
    Unnamed = "symbol.unnamed", NotAscii = "symbol.not-ascii", Section = "symbol.section",
    Aligned = "symbol.aligned", DsoLocal = "symbol.dso-local", AddressSpace = "symbol.address-space",
    Convention = "symbol.convention", ExternallyInitialized = "symbol.externally-initialized",
    NamedStruct = "type.named-struct", NumberedStruct = "type.numbered-struct",
    Zero = "constant.zero", Undef = "constant.undef", Poison = "constant.poison",
    Wide = "constant.wide-integer", String = "constant.string", Data = "constant.data",
    Aggregate = "constant.aggregate", Variable = "constant.variable", Function = "constant.function";
    "mangling.e", "mangling.o", "mangling.w", "mangling.x", "mangling.m", "mangling.a", "mangling.l",
    "linkage.external", "linkage.available_externally", "linkage.linkonce", "linkage.linkonce_odr",
    "linkage.weak", "linkage.weak_odr", "linkage.appending", "linkage.internal", "linkage.private",
    "linkage.extern_weak", "linkage.common",
    "word.hidden", "word.protected", "word.dllimport", "word.dllexport", "word.unnamed_addr",
    "word.local_unnamed_addr", "word.generaldynamic", "word.localdynamic", "word.initialexec",
    "word.localexec",
    "number.integer", "number.half", "number.bfloat", "number.float", "number.double",
    "number.x86_fp80", "number.fp128", "number.ppc_fp128",
    "type.void", "type.label", "type.metadata", "type.token", "type.x86_amx", "type.pointer",
    "type.vector", "type.scalable-vector", "type.array", "type.struct", "type.packed-struct",
    "type.opaque-struct", "type.function", "type.target",
    "reject.declaration-linkage", "reject.local-linkage", "reject.dll-storage", "reject.alignment",
    "reject.appending", "reject.common", "reject.scalable-variable", "reject.target-variable",
    "reject.variable-type", "reject.convention", "reject.intrinsic-only", "reject.constant-type",
    "reject.undefined", "reject.redefined", "reject.numbering", "reject.syntax",
    "record.6", "record.8", "record.9", "record.17", "record.19", "record.20", "record.26",
    "reject-table.type-code", "reject-table.type-record", "reject-table.width",
    "reject-table.parameter", "reject-table.vector-count", "reject-table.forward-reference",
    "reject-table.type-surplus", "reject-table.type-count", "reject-table.target-record",
    "reject-table.target-integer", "reject-table.target-parameters", "reject-table.recursive",
    "reject-table.global-record", "reject-table.alignment",
}

/// Only what a symbol leads to is in the file, so only that counts.
pub(super) fn count(module: &Module, file: &[u8], reached: &mut Features) {
    reached.hit_if(Feature::Wrapped, !file.starts_with(b"BC"));
    reached.hit_if(Feature::NoLayout, module.datalayout.is_empty());
    reached.hit_if(Feature::NoTriple, module.triple.is_empty());
    if let Some(mangling) = module.datalayout.rsplit('-').find_map(|part| part.strip_prefix("m:")) {
        reached.hit_named(FEATURES, "mangling", mangling);
    }
    module.symbols().for_each(|one| symbol(one, reached));
    reached.hit_if(
        Feature::Convention,
        module.functions.iter().any(|one| one.calling_convention != 0),
    );
    for variable in &module.variables {
        reached.hit_if(Feature::ExternallyInitialized, variable.externally_initialized);
        variable.thread_local.inspect(|model| reached.hit_named(FEATURES, "word", model.keyword()));
    }

    let mut used = vec![false; module.types.len()];
    module.symbols().for_each(|symbol| used[symbol.ty.index()] = true);
    for (index, ty) in module.types.iter().enumerate().rev() {
        if used[index] {
            ty.parts().for_each(|part| used[part.index()] = true);
            reached.hit_named(FEATURES, "type", ty.kind());
            reached.hit_if(Feature::NamedStruct, matches!(ty.name(), Some(Name::Text(_))));
            reached.hit_if(Feature::NumberedStruct, matches!(ty.name(), Some(Name::Number(_))));
        }
    }

    let mut seen = vec![false; module.constants.len()];
    let mut waiting: Vec<_> = module.variables.iter().filter_map(|one| one.initializer).collect();
    while let Some(id) = waiting.pop() {
        if std::mem::replace(&mut seen[id.index()], true) {
            continue;
        }
        let constant = &module.constants[id.index()];
        reached.hit(match &constant.value {
            Value::Bits(words) => {
                let ty = &module.types[constant.ty.index()];
                reached.hit_named(FEATURES, "number", ty.kind());
                reached.hit_if(Feature::Wide, matches!(ty, Type::Integer(_)) && words.len() > 1);
                continue;
            }
            Value::Aggregate(parts) => {
                waiting.extend(parts);
                Feature::Aggregate
            }
            Value::Undef => Feature::Undef,
            Value::Poison => Feature::Poison,
            Value::String(_) => Feature::String,
            Value::Data(_) => Feature::Data,
            Value::Variable(_) => Feature::Variable,
            Value::Function(_) => Feature::Function,
            _ => Feature::Zero,
        });
    }
}

fn symbol(symbol: &Symbol, reached: &mut Features) {
    reached.hit_named(FEATURES, "linkage", symbol.linkage.keyword());
    for word in
        [symbol.visibility.keyword(), symbol.dll_storage.keyword(), symbol.unnamed_addr.keyword()]
    {
        reached.hit_named(FEATURES, "word", word);
    }
    reached.hit_if(Feature::Unnamed, symbol.name.is_empty());
    reached.hit_if(Feature::NotAscii, !symbol.name.is_ascii());
    reached.hit_if(Feature::Section, !symbol.section.is_empty());
    reached.hit_if(Feature::Aligned, symbol.alignment.is_some());
    reached.hit_if(Feature::DsoLocal, symbol.dso_local);
    reached.hit_if(Feature::AddressSpace, symbol.address_space != 0);
}
