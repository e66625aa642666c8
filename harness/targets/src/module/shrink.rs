//! Shrinks a module: symbols first, then what is left of each, then the tables.

use bitparity_model::module::{Constant, ConstantId, Function, Module, Symbol, Value, Variable};
use bitparity_model::types::{Type, TypeId};

use super::Buildable;
use crate::layout::shrink::{simpler, smaller_layouts};
use crate::shrink::{cuts, edited, shorter, smaller};

pub(crate) fn smaller_modules(module: &Module) -> impl Iterator<Item = Buildable> {
    let fewer_variables = cuts(module.variables.len()).map(|cut| {
        edited(module, |module| {
            module.variables.drain(cut.clone());
            readdress(
                module,
                |value| if let Value::Variable(at) = value { Some(at) } else { None },
                cut,
            );
        })
    });
    let fewer_functions = cuts(module.functions.len()).map(|cut| {
        edited(module, |module| {
            module.functions.drain(cut.clone());
            readdress(
                module,
                |value| if let Value::Function(at) = value { Some(at) } else { None },
                cut,
            );
        })
    });
    let fewer_infos =
        shorter(&module.target_infos).map(|infos| edited(module, |m| m.target_infos = infos));
    let texts: [fn(&mut Module); 2] = [|m| m.triple.clear(), |m| m.source_filename.clear()];
    let texts = texts.map(|clear| edited(module, clear));
    let layouts =
        smaller_layouts(&module.datalayout).map(|text| edited(module, |m| m.datalayout = text));
    let types = module.types.iter().enumerate().flat_map(move |(index, ty)| {
        let simpler = simpler(&module.types, ty).into_iter();
        simpler.map(move |ty| edited(module, |module| module.types[index] = ty))
    });
    let all = [module.clone()]
        .into_iter()
        .chain(fewer_variables)
        .chain(fewer_functions)
        .chain(fewer_infos);
    (all.chain(texts)
        .chain(plainer_symbols(module))
        .chain(simpler_constants(module))
        .chain(layouts)
        .chain(types))
    .filter_map(|smaller| Buildable::try_from(smaller).ok())
    .filter_map(|smaller| Buildable::try_from(without_unused(&smaller)?).ok())
    .filter(move |smaller| **smaller != *module)
}

/// Moves the addresses of the symbols after `cut` down, and makes those of the ones in it null.
fn readdress(
    module: &mut Module,
    index: fn(&mut Value) -> Option<&mut u32>,
    cut: std::ops::Range<usize>,
) {
    for Constant { value, .. } in &mut module.constants {
        match index(value) {
            Some(at) if *at as usize >= cut.end => *at -= cut.len() as u32,
            Some(at) if *at as usize >= cut.start => *value = Value::Zero,
            _ => {}
        }
    }
}

fn plainer_symbols(module: &Module) -> impl Iterator<Item = Module> {
    const SYMBOL: [fn(&mut Symbol); 9] = [
        |symbol| symbol.name.clear(),
        |symbol| symbol.section.clear(),
        |symbol| symbol.linkage = Default::default(),
        |symbol| symbol.visibility = Default::default(),
        |symbol| symbol.dll_storage = Default::default(),
        |symbol| symbol.unnamed_addr = Default::default(),
        |symbol| symbol.dso_local = false,
        |symbol| symbol.address_space = 0,
        |symbol| symbol.alignment = None,
    ];
    const VARIABLE: [fn(&mut Variable); 4] = [
        |variable| variable.initializer = None,
        |variable| variable.constant = false,
        |variable| variable.thread_local = None,
        |variable| variable.externally_initialized = false,
    ];
    const FUNCTION: [fn(&mut Function); 2] =
        [|function| function.defined = false, |function| function.calling_convention = 0];
    let variables = (0..module.variables.len())
        .flat_map(move |at| VARIABLE.map(|reset| edited(module, |m| reset(&mut m.variables[at]))));
    let functions = (0..module.functions.len())
        .flat_map(move |at| FUNCTION.map(|reset| edited(module, |m| reset(&mut m.functions[at]))));
    let symbols = (0..module.symbols().count()).flat_map(move |at| {
        SYMBOL.map(|reset| edited(module, |m| m.symbols_mut().nth(at).into_iter().for_each(reset)))
    });
    variables.chain(functions).chain(symbols)
}

fn simpler_constants(module: &Module) -> impl Iterator<Item = Module> {
    let parts_of = |id: ConstantId| match module.constants.get(id.index()).map(|one| &one.value) {
        Some(Value::Aggregate(parts)) => &parts[..],
        _ => &[],
    };
    // A variable becomes one of the parts of its value.
    let hoisted = module.variables.iter().enumerate().flat_map(move |(at, variable)| {
        variable.initializer.into_iter().flat_map(parts_of).filter_map(move |&part| {
            let ty = module.constants.get(part.index())?.ty;
            Some(edited(module, |m| {
                (m.variables[at].initializer, m.variables[at].symbol.ty) = (Some(part), ty)
            }))
        })
    });
    let simpler = module.constants.iter().enumerate().flat_map(move |(at, constant)| {
        let mut values = vec![Value::Zero];
        if let Value::Bits(words) = &constant.value {
            for (at, &word) in words.iter().enumerate() {
                values.extend(
                    smaller(word).map(|new| Value::Bits(edited(words, |words| words[at] = new))),
                );
            }
        }
        values.into_iter().map(move |value| edited(module, |m| m.constants[at].value = value))
    });
    hoisted.chain(simpler)
}

/// The module without the constants and types that nothing leads to; none if an id leads nowhere.
fn without_unused(module: &Module) -> Option<Module> {
    fn places(used: &[bool]) -> Vec<u32> {
        used.iter()
            .scan(0, |next, &used| Some(std::mem::replace(next, *next + u32::from(used))))
            .collect()
    }
    fn keep<T>(list: &mut Vec<T>, used: &[bool]) {
        let mut used = used.iter();
        list.retain(|_| used.next() == Some(&true));
    }
    let mut module = module.clone();
    let mut used = vec![false; module.constants.len()];
    let mut waiting: Vec<_> = module.variables.iter().filter_map(|one| one.initializer).collect();
    while let Some(id) = waiting.pop() {
        let is_new = !std::mem::replace(used.get_mut(id.index())?, true);
        if let (true, Value::Aggregate(parts)) = (is_new, &module.constants[id.index()].value) {
            waiting.extend(parts);
        }
    }
    keep(&mut module.constants, &used);
    let parts = module.constants.iter_mut().flat_map(|constant| match &mut constant.value {
        Value::Aggregate(parts) => &mut parts[..],
        _ => &mut [],
    });
    let (initializers, new) =
        (module.variables.iter_mut().flat_map(|one| &mut one.initializer), places(&used));
    parts.chain(initializers).for_each(|id| id.0 = new[id.index()]);

    let mut used = vec![false; module.types.len()];
    let infos = module.target_infos.iter().flat_map(|info| [info.of, info.layout]);
    let roots = module.symbols().map(|one| one.ty).chain(module.constants.iter().map(|one| one.ty));
    let mut waiting: Vec<TypeId> = roots.chain(infos).collect();
    while let Some(id) = waiting.pop() {
        if !std::mem::replace(used.get_mut(id.index())?, true) {
            waiting.extend(module.types[id.index()].parts());
        }
    }
    keep(&mut module.types, &used);
    let new = places(&used);
    let renumber = |id: &mut TypeId| id.0 = new[id.index()];
    module.types.iter_mut().flat_map(Type::parts_mut).for_each(renumber);
    module.symbols_mut().map(|one| &mut one.ty).for_each(renumber);
    module.constants.iter_mut().map(|one| &mut one.ty).for_each(renumber);
    module
        .target_infos
        .iter_mut()
        .flat_map(|info| [&mut info.of, &mut info.layout])
        .for_each(renumber);
    Some(module)
}
