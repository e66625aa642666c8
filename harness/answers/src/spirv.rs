//! The reference's answers to the `spirv` target.

use bitparity_cases::spirv as case;
use bitparity_cases::spirv::{Answer, Ask, Dialect, Printed, Spirv, Step, Unit};
use bitparity_ir::{Type, TypeId};
use bitparity_model::Bytes;
use bitparity_protocol::{Outcome, Rejection};
use bitparity_spirv::types::{Rules, Types};
use bitparity_spirv::{
    Constant, Environment, Error, Extension, Function, Global, Id, Linkage, Passing, Registry,
    Role, SamplerAddressingMode, SamplerFilterMode, StorageClass, Target, types,
};

pub(super) fn lower(case: &Spirv) -> Result<Answer, String> {
    match case {
        Spirv::Dialect(dialect) => Ok(read(dialect)),
        Spirv::Unit(unit) => {
            let environment = Environment::of_triple(unit.triple.text()).expect("it has all three");
            let extensions: Option<Vec<_>> =
                unit.extensions.iter().map(|name| Extension::named(name)).collect();
            let target =
                Target::new(environment).with(extensions.ok_or("an extension is not modelled")?);
            let mut compiler = Compiler {
                unit,
                registry: Registry::new(target),
                types: Vec::new(),
                globals: Vec::new(),
                functions: Vec::new(),
            };
            let compiled = compiler.compile().map_err(rejection);
            Ok(Answer::of_module(compiled.map(|()| compiler.registry.module().bytes())))
        }
    }
}

fn rejection(error: Error) -> Rejection {
    Rejection::new(Some(error.rule.name()), error)
}

fn read(case: &Dialect) -> Answer {
    let (mut types, mut ids, mut answer) = (Types::new(), Vec::new(), Answer::default());
    for text in &case.types {
        match types.parse(text) {
            Ok(id) => {
                let same_as = ids.iter().position(|&other| other == id).unwrap_or(ids.len());
                answer.types.push(Outcome::Accepted(Printed {
                    text: types.display(id).to_string(),
                    same_as,
                }));
                ids.push(id);
            }
            Err(error) => {
                answer.types.push(Outcome::Rejected(rejection(error)));
                return answer;
            }
        }
    }
    let target = |environment| {
        Target::new(environment).with([
            Extension::Bfloat16,
            Extension::CooperativeMatrix,
            Extension::ImageInt64,
        ])
    };
    let module = match case.ask {
        Ask::Print => return answer,
        Ask::Serialize => types.serialize(&ids, target(Environment::Shader)),
        Ask::SerializeKernel => types.serialize(&ids, target(Environment::Spirv64)),
        Ask::LayOut => types.lay_out(ids[0], Rules::Base).and_then(|block| {
            answer.laid_out = Some(types.display(block).to_string());
            let buffer = types.intern(types::Type::Pointer(block, StorageClass::StorageBuffer))?;
            types.serialize(&[buffer], target(Environment::Vulkan))
        }),
    };
    answer.module = Some(module.map(|(module, _)| Bytes(module.bytes())).map_err(rejection).into());
    answer
}

/// Drives the registry as a code generator would. Each list is by the case's places.
struct Compiler<'u> {
    unit: &'u Unit,
    registry: Registry,
    types: Vec<TypeId>,
    globals: Vec<Id>,
    functions: Vec<Option<Id>>,
}

impl Compiler<'_> {
    fn compile(&mut self) -> Result<(), Error> {
        let unit = self.unit;
        for ty in unit.types.iter() {
            let id = self.registry.intern(ty.map_parts(|part| self.types[part.index()]))?;
            self.types.push(id);
        }
        self.functions = vec![None; unit.functions.len()];
        for (at, global) in unit.globals.iter().enumerate() {
            let mut lowered =
                Global::new(&format!("g{at}"), self.types[global.ty.index()], global.space);
            lowered.initializer =
                global.initializer.as_ref().map(|value| self.constant(value)).transpose()?;
            (lowered.linkage, lowered.is_constant, lowered.alignment) =
                (linkage(global.linkage), global.constant, global.align);
            self.globals.push(self.registry.global(&lowered)?);
        }
        for (at, ty) in unit.resources.iter().enumerate() {
            self.registry.resource(&format!("r{at}"), self.types[ty.index()], 0, at as u32)?;
        }
        let used = unit.used_functions().into_iter().enumerate().filter(|&(_, is_used)| is_used);
        used.into_iter().try_for_each(|(at, _)| self.define(at))
    }

    fn constant(&mut self, constant: &case::Constant) -> Result<Constant, Error> {
        Ok(match constant {
            case::Constant::Null => Constant::Null,
            case::Constant::Undef => Constant::Undef,
            case::Constant::Poison => Constant::Poison,
            case::Constant::Bits(bits) => Constant::Bits((*bits).into()),
            case::Constant::Aggregate(parts) => Constant::Aggregate(
                parts.iter().map(|part| self.constant(part)).collect::<Result<_, _>>()?,
            ),
            case::Constant::Global(at) => Constant::Address(self.globals[*at]),
            case::Constant::Function(at) => Constant::Address(self.declare(*at)?),
        })
    }

    fn value(&mut self, ty: TypeId, constant: &case::Constant) -> Result<Id, Error> {
        let constant = self.constant(constant)?;
        self.registry.constant(self.types[ty.index()], &constant)
    }

    fn declare(&mut self, at: usize) -> Result<Id, Error> {
        if let Some(id) = self.functions[at] {
            return Ok(id);
        }
        let function = &self.unit.functions[at];
        let result = match &function.result {
            None => self.registry.intern(Type::Void)?,
            Some(result) => {
                let value = self.constant(&result.value)?;
                self.registry.deduce(self.types[result.ty.index()], &value)?
            }
        };
        let parameters =
            function.parameters.iter().map(|parameter| self.types[parameter.ty.index()]).collect();
        let signature = self.registry.intern(Type::Function {
            result,
            parameters,
            variadic: function.variadic,
        })?;
        let mut head = Function::new(&format!("f{at}"), signature);
        head.linkage = linkage(function.linkage);
        head.role = match (function.entry, function.declared) {
            (true, _) => Role::EntryPoint,
            (_, true) => Role::Import,
            _ => Role::Definition,
        };
        head.passing.extend(function.parameters.iter().enumerate().filter_map(
            |(at, parameter)| {
                let passing = if parameter.byval { Passing::ByValue } else { Passing::ByReference };
                Some((at, passing(self.types[parameter.pointee?.index()])))
            },
        ));
        Ok(*self.functions[at].insert(self.registry.function(&head)?))
    }

    fn define(&mut self, at: usize) -> Result<(), Error> {
        let (id, unit) = (self.declare(at)?, self.unit);
        let function = &unit.functions[at];
        if function.declared || function.linkage == case::Linkage::AvailableExternally {
            return Ok(());
        }
        for step in &function.steps {
            match step {
                // OpenCL C's `CLK_NORMALIZED_COORDS_*`, `CLK_ADDRESS_*` and `CLK_FILTER_*`.
                Step::Sampler(bits) => {
                    let addressing = SamplerAddressingMode::from_u32(bits >> 1 & 7)
                        .unwrap_or(SamplerAddressingMode::None);
                    let filter = if bits & 0x20 == 0 {
                        SamplerFilterMode::Nearest
                    } else {
                        SamplerFilterMode::Linear
                    };
                    self.registry.sampler(addressing, bits & 1 == 1, filter)?
                }
                Step::Call(callee, arguments) => {
                    let typed = unit.functions[*callee].parameters.iter().zip(arguments);
                    let arguments = typed.map(|(parameter, value)| self.value(parameter.ty, value));
                    let (arguments, callee) =
                        (arguments.collect::<Result<Vec<_>, _>>()?, self.declare(*callee)?);
                    self.registry.call(id, callee, &arguments)?
                }
            };
        }
        let value = function
            .result
            .as_ref()
            .map(|result| self.value(result.ty, &result.value))
            .transpose()?;
        self.registry.finish(id, value)
    }
}

fn linkage(linkage: case::Linkage) -> Linkage {
    match linkage {
        case::Linkage::LinkonceOdr => Linkage::LinkOnceOdr,
        case::Linkage::AvailableExternally => Linkage::AvailableExternally,
        _ if linkage.is_local() => Linkage::Internal,
        _ => Linkage::External,
    }
}
