//! Builds a module through LLVM's API.

use std::ffi::CString;

use bitparity_cases::layout::Layout;
use bitparity_cases::module::Buildable;
use bitparity_model::module::{Symbol, TlsModel, UnnamedAddr, Visibility};
use bitparity_model::types::Type;

use super::common::{Failure, LINKAGES};
use super::constants::Constants;
use crate::abi::Ref;
use crate::context::{Context, ModuleRef};
use crate::reasons;

fn c_string(text: impl AsRef<[u8]>) -> CString {
    CString::new(text.as_ref()).expect("a buildable module's texts have no zero byte")
}

pub(super) fn module<'c>(
    context: &'c Context,
    plain: &Buildable,
) -> Result<ModuleRef<'c>, Failure> {
    let api = context.api;
    // `LLVMSetDataLayout` would abort on a bad string.
    let header = Layout { datalayout: plain.datalayout.clone(), ..Layout::default() }.header();
    let module = context.parse(&header).map_err(|words| bitparity_protocol::Rejection {
        kind: Some("data-layout".into()),
        ..reasons::of_text(words)
    })?;
    let mut types = Vec::with_capacity(plain.types.len());
    for ty in &plain.types {
        types.push(context.build(ty, &types)?);
    }
    // SAFETY: the module and the types are alive, the case's ids are in range, each function has a
    // function type and each initializer its variable's, and LLVM copies every string.
    unsafe {
        let name = &plain.source_filename;
        (api.set_source_filename)(module.0, name.as_ptr().cast(), name.len());
        (api.set_triple)(module.0, c_string(&plain.triple).as_ptr());
        let variables = plain.variables.iter().map(|variable| {
            let Symbol { name, ty, address_space, .. } = &variable.symbol;
            let name = c_string(name);
            let global =
                (api.add_variable)(module.0, types[ty.index()].0, name.as_ptr(), *address_space);
            set_symbol(context, global, &variable.symbol);
            (api.set_constant)(global, variable.constant.into());
            let model =
                TlsModel::ALL.iter().position(|&model| Some(model) == variable.thread_local);
            (api.set_thread_local)(global, model.map_or(0, |index| index as u32 + 1));
            (api.set_externally_initialized)(global, variable.externally_initialized.into());
            global
        });
        let variables: Vec<Ref> = variables.collect();
        let functions = plain.functions.iter().map(|function| {
            let Symbol { name, ty, address_space, .. } = &function.symbol;
            // A new function is put where the data layout says that the program is.
            (api.set_data_layout)(module.0, c_string(format!("P{address_space}")).as_ptr());
            let global = (api.add_function)(module.0, c_string(name).as_ptr(), types[ty.index()].0);
            set_symbol(context, global, &function.symbol);
            (api.set_convention)(global, function.calling_convention);
            global
        });
        let functions: Vec<Ref> = functions.collect();
        (api.set_data_layout)(module.0, c_string(&plain.datalayout).as_ptr());

        let mut constants = Constants::new(context, plain, &types, [&variables, &functions]);
        for (variable, &global) in plain.variables.iter().zip(&variables) {
            if let Some(id) = variable.initializer {
                (api.set_initializer)(
                    global,
                    constants.build(id, types[variable.symbol.ty.index()])?,
                );
            }
        }
        for (_, &function) in
            plain.functions.iter().zip(&functions).filter(|(plain, _)| plain.defined)
        {
            add_body(context, function)?;
        }
    }
    Ok(module)
}

/// # Safety
///
/// `global` is a variable or a function of this context.
unsafe fn set_symbol(context: &Context, global: Ref, symbol: &Symbol) {
    let api = context.api;
    let linkage = LINKAGES.iter().find(|(linkage, _)| *linkage == symbol.linkage);
    // SAFETY: the caller's promise.
    unsafe {
        // Nothing sets `dso_local`, but it stays when the visibility that implied it goes.
        if symbol.dso_local {
            (api.set_visibility)(global, Visibility::Hidden as u32);
            (api.set_visibility)(global, Visibility::Default as u32);
        }
        (api.set_linkage)(global, linkage.expect("each has a number").1);
        (api.set_visibility)(global, symbol.visibility as u32);
        (api.set_dll_storage)(global, symbol.dll_storage as u32);
        (api.set_unnamed_addr)(
            global,
            match symbol.unnamed_addr {
                UnnamedAddr::None => 0,
                UnnamedAddr::Local => 1,
                UnnamedAddr::Global => 2,
            },
        );
        (api.set_section)(global, c_string(&symbol.section).as_ptr());
        (api.set_alignment)(
            global,
            symbol.alignment.map_or(0, |bytes| 1 << 8 | bytes.ilog2() as u16),
        );
    }
}

/// Gives a function a body with a name, types and constants of its own, for a reader to pass over.
///
/// # Safety
///
/// `function` is one of this context.
unsafe fn add_body(context: &Context, function: Ref) -> Result<(), Failure> {
    let api = context.api;
    let local = context.build(&Type::Integer(37), &[])?;
    // SAFETY: the caller's promise; the builder has a position before it builds.
    unsafe {
        let builder = (api.create_builder)(context.raw);
        (api.position_builder)(
            builder,
            (api.append_block)(context.raw, function, c"entry".as_ptr()),
        );
        let slot = (api.build_alloca)(builder, local.0, c"slot".as_ptr());
        (api.build_store)(builder, (api.const_integer)(local.0, 1, &37), slot);
        (api.build_unreachable)(builder);
        (api.dispose_builder)(builder);
    }
    Ok(())
}
