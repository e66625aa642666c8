//! Gives the types and symbols of a module as the protocol has them.

use bitparity_ir::Stored;
use bitparity_ir::module::{
    Align, Constant, ConstantId, ConstantKind, Global, GlobalKind, Id, Module,
};
use bitparity_model::module::{self as case, Function, Symbol, TargetInfo, Value, Variable};

/// Types and constants keep their ids.
pub fn export(module: &Module) -> case::Module {
    let mut out = case::Module::default();
    out.source_filename.clone_from(&module.source_filename);
    (out.triple, out.datalayout) =
        (module.triple.lossy().into(), module.data_layout.lossy().into());
    out.types = module.types.iter().map(|(_, ty)| ty.clone()).collect();
    let info = |(of, Stored { layout, can_be_global, has_zero_init })| TargetInfo {
        of,
        layout,
        can_be_global,
        has_zero_init,
    };
    out.target_infos = module.types.declared().map(info).collect();
    let mut addresses = vec![Value::Unmodelled; module.globals.len()];
    for &id in &module.order {
        let global = &module.globals[id];
        match global.kind {
            GlobalKind::Variable => {
                addresses[id.index()] = Value::Variable(out.variables.len() as u32);
                let mut variable = Variable::default();
                (variable.symbol, variable.initializer) =
                    (symbol(module, global), global.value.map(constant_id));
                (variable.constant, variable.thread_local) = (global.constant, global.thread_local);
                variable.externally_initialized = global.externally_initialized;
                out.variables.push(variable);
            }
            GlobalKind::Function => {
                addresses[id.index()] = Value::Function(out.functions.len() as u32);
                let mut function = Function::default();
                (function.symbol, function.defined) =
                    (symbol(module, global), !global.is_declaration());
                function.calling_convention = global.convention.into();
                out.functions.push(function);
            }
            GlobalKind::Alias | GlobalKind::IFunc => {}
        }
    }
    let each = |(_, constant): (_, &Constant)| case::Constant {
        ty: constant.ty,
        value: value(module, constant, &addresses),
    };
    out.constants = module.constants.iter().map(each).collect();
    out
}

fn constant_id(id: ConstantId) -> case::ConstantId {
    case::ConstantId(id.index() as u32)
}

fn symbol(module: &Module, global: &Global) -> Symbol {
    let mut symbol = Symbol::default();
    (symbol.name, symbol.section, symbol.ty) =
        (global.name.clone(), global.section.clone(), global.ty);
    (symbol.linkage, symbol.visibility, symbol.dll_storage) =
        (global.linkage, global.visibility, global.dll_storage);
    (symbol.unnamed_addr, symbol.dso_local) = (global.unnamed_addr, global.is_dso_local());
    (symbol.address_space, symbol.alignment) =
        (module.address_space(global), global.alignment.map(Align::bytes));
    symbol
}

fn value(module: &Module, &Constant { ty, ref kind }: &Constant, addresses: &[Value]) -> Value {
    match kind {
        ConstantKind::Zero | ConstantKind::Zeros => Value::Zero,
        ConstantKind::Undef => Value::Undef,
        ConstantKind::Poison => Value::Poison,
        ConstantKind::Bits(words) => Value::Bits(words.to_vec()),
        ConstantKind::Data(bytes) if module.is_string(ty) => Value::String(bytes[..].into()),
        ConstantKind::Data(bytes) => Value::Data(module.elements(ty, bytes).collect()),
        ConstantKind::Aggregate(parts) => {
            Value::Aggregate(parts.iter().copied().map(constant_id).collect())
        }
        ConstantKind::Address(id) => addresses[id.index()].clone(),
        _ => Value::Unmodelled,
    }
}
