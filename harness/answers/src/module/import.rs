//! Builds the module that a case describes.

use std::collections::HashSet;

use bitparity_ir::module::{
    Align, Body, ConstantId, ConstantKind, GlobalId, GlobalKind, Instruction, Module, Opcode,
};
use bitparity_ir::{Error, Release, Stored, Type, TypeError, TypeId, verify};
use bitparity_model::module::{self as case, Symbol, TargetInfo, Value};

/// The module is verified. A function that is defined has one `unreachable`.
pub(crate) fn import(given: &case::Module, release: Release) -> Result<Module, Error> {
    let mut module = Module::new(release);
    module.source_filename.clone_from(&given.source_filename);
    (module.triple, module.data_layout) =
        (given.triple.as_str().into(), given.datalayout.as_str().into());
    module.layout()?;
    let types =
        module.types.import(&given.types, stored(given)?).into_iter().collect::<Result<_, _>>()?;
    let mut builder = Builder {
        given,
        module,
        types,
        globals: Vec::new(),
        done: vec![None; given.constants.len()],
    };
    for variable in &given.variables {
        let id = builder.symbol(GlobalKind::Variable, &variable.symbol)?;
        let global = &mut builder.module.globals[id];
        (global.constant, global.thread_local) = (variable.constant, variable.thread_local);
        global.externally_initialized = variable.externally_initialized;
    }
    let void = builder.module.types.intern(Type::Void)?;
    for function in &given.functions {
        let id = builder.symbol(GlobalKind::Function, &function.symbol)?;
        let global = &mut builder.module.globals[id];
        global.convention = function.calling_convention.try_into().unwrap_or(u16::MAX);
        global.body = function.defined.then(|| {
            let mut body = Body::default();
            let entry = body.add_block();
            body.push(entry, Instruction::new(Opcode::Unreachable, void), &[]);
            body.into()
        });
    }
    for (index, variable) in given.variables.iter().enumerate() {
        let id = builder.globals[index];
        let value = variable
            .initializer
            .map(|value| builder.constant(value, builder.module.globals[id].ty));
        let global = &mut builder.module.globals[id];
        global.value = value.transpose().map_err(|error| global.blame(error))?;
    }
    verify(&builder.module).map(|()| builder.module)
}

fn stored(given: &case::Module) -> Result<Vec<(TypeId, Stored)>, Error> {
    let mut seen = HashSet::new();
    let each = |&TargetInfo { of, layout, can_be_global, has_zero_init }| {
        if !matches!(given.types.get(of.index()), Some(Type::Target { .. })) || !seen.insert(of) {
            return Err(Error::new(
                "target-field",
                format!("type {} is no target type, or has fields twice", of.0),
            ));
        }
        Ok((of, Stored { layout, can_be_global, has_zero_init }))
    };
    given.target_infos.iter().map(each).collect()
}

struct Builder<'a> {
    given: &'a case::Module,
    module: Module,
    /// What each of the case's types, symbols and constants has become.
    types: Vec<TypeId>,
    globals: Vec<GlobalId>,
    done: Vec<Option<ConstantId>>,
}

impl Builder<'_> {
    fn symbol(&mut self, kind: GlobalKind, symbol: &Symbol) -> Result<GlobalId, Error> {
        let ty = *self.types.get(symbol.ty.index()).ok_or(TypeError::NoSuchPart(symbol.ty))?;
        let pointer = self.module.types.intern(Type::Pointer(symbol.address_space))?;
        let id = self.module.add_global(kind, symbol.name.clone(), ty, pointer);
        let global = &mut self.module.globals[id];
        (global.linkage, global.visibility, global.dll_storage) =
            (symbol.linkage, symbol.visibility, symbol.dll_storage);
        (global.unnamed_addr, global.dso_local) = (symbol.unnamed_addr, symbol.dso_local);
        global.section.clone_from(&symbol.section);
        global.alignment =
            symbol.alignment.map(Align::new).transpose().map_err(|error| global.blame(error))?;
        self.globals.push(id);
        Ok(id)
    }

    /// Each step goes to a part of `ty`, so the recursion is as deep as that at most.
    fn constant(&mut self, id: case::ConstantId, ty: TypeId) -> Result<ConstantId, Error> {
        let missing = || Error::new("constant-id", format!("there is no constant {}", id.0));
        let constant = self.given.constants.get(id.index()).ok_or_else(missing)?;
        match self.types.get(constant.ty.index()) {
            _ if constant.value == Value::Unmodelled => {
                return Err(Error::not_modelled("a constant of this kind"));
            }
            Some(&own) if own == ty => {}
            Some(&own) => {
                return Err(self
                    .module
                    .misfit(&format!("a `{}`", self.module.types.brief(own)), ty));
            }
            None => return Err(self.module.misfit("a constant with no type", ty)),
        }
        let done = self.done[id.index()].map_or_else(|| self.value(&constant.value, ty), Ok)?;
        self.done[id.index()] = Some(done);
        Ok(done)
    }

    fn value(&mut self, value: &Value, ty: TypeId) -> Result<ConstantId, Error> {
        let (module, (variables, functions)) =
            (&mut self.module, self.globals.split_at(self.given.variables.len()));
        let address = |module: &Module, id: Option<&GlobalId>| {
            let id =
                *id.ok_or_else(|| Error::new("constant-id", "there is no symbol with this index"))?;
            let address = module.globals[id].address;
            match module.constants[address].ty {
                own if own == ty => Ok(address),
                own => Err(module.misfit(&format!("an address `{}`", module.types.brief(own)), ty)),
            }
        };
        match value {
            Value::Zero => module.zero(ty),
            Value::Undef => module.constants.add(ty, ConstantKind::Undef),
            Value::Poison => module.constants.add(ty, ConstantKind::Poison),
            Value::Bits(words) => module.number(ty, words),
            Value::Variable(index) => address(module, variables.get(*index as usize)),
            Value::Function(index) => address(module, functions.get(*index as usize)),
            Value::String(bytes) if module.is_string(ty) => {
                module.data(ty, bytes.iter().map(|&byte| byte.into()))
            }
            // LLVM's API takes the elements of a vector one by one, and may make one number of them.
            Value::Data(elements) if module.types.scalar(ty) != ty => {
                let element = module.types.scalar(ty);
                let parts = elements
                    .iter()
                    .map(|&bits| module.number(element, &[bits]))
                    .collect::<Result<_, _>>()?;
                module.aggregate(ty, parts)
            }
            Value::Data(elements) => module.data(ty, elements.iter().copied()),
            Value::Aggregate(parts) => {
                let types = match (&module.types[ty], module.sequence(ty)) {
                    (Type::Struct { fields, .. }, _) if fields.len() == parts.len() => {
                        fields.clone()
                    }
                    (_, Some((count, element))) if count == parts.len() as u64 => {
                        vec![element; parts.len()]
                    }
                    _ => return Err(module.misfit(&format!("a list of {}", parts.len()), ty)),
                };
                let parts = parts
                    .iter()
                    .zip(types)
                    .map(|(&part, ty)| self.constant(part, ty))
                    .collect::<Result<_, _>>()?;
                self.module.aggregate(ty, parts)
            }
            _ => Err(module.misfit("a string", ty)),
        }
    }
}
