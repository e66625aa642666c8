//! Units for LLVM's back end.
//!
//! A module shows only its first fault, and the back end has many. So a unit is drawn from what
//! compilers commonly emit, and about one in four then gets one [`Twist`].

mod constants;
mod doubtful;
mod handles;
mod types;

use arbitrary::Unstructured;
use bitparity_model::types::{Type, TypeId};

use super::shrink::compacted;
use super::unit::{bits, holds};
use super::{Constant, Function, Global, Linkage, Parameter, Step, Triple, Unit, Value};
use crate::draw::Draw;

pub(super) const ARBITRARY_PRECISION: &str = "SPV_ALTERA_arbitrary_precision_integers";
pub(super) const INT4: &str = "SPV_INTEL_int4";
pub(super) const BFLOAT16: &str = "SPV_KHR_bfloat16";
pub(super) const COOPERATIVE_MATRIX: &str = "SPV_KHR_cooperative_matrix";
pub(super) const FUNCTION_POINTERS: &str = "SPV_INTEL_function_pointers";
pub(super) const LINKONCE_ODR: &str = "SPV_KHR_linkonce_odr";
pub(super) const USM: &str = "SPV_INTEL_usm_storage_classes";
pub(super) const IMAGE_INT64: &str = "SPV_EXT_shader_image_int64";

/// Those that kernels are offered, and then one for shaders alone.
pub(super) const EXTENSIONS: [&str; 8] = [
    ARBITRARY_PRECISION,
    INT4,
    BFLOAT16,
    COOPERATIVE_MATRIX,
    FUNCTION_POINTERS,
    LINKONCE_ODR,
    USM,
    IMAGE_INT64,
];

/// Something unusual, whether or not SPIR-V can express it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Twist {
    /// Integers of any width, in any place.
    Widths,
    /// Undefined parts of constants, at any depth.
    Undefined,
    /// Addresses within aggregates.
    Addresses,
    /// Pointers to any function.
    Functions,
    /// Aggregates of no or one element.
    Degenerate,
    /// Arrays of no elements, in the variables of a kernel.
    Empty,
    /// Any scalar in a buffer.
    Buffers,
    /// Any offsets in a buffer.
    Offsets,
    /// Any linkage.
    Linkage,
    /// No function is defined.
    NoFunction,
    /// One more parameter, of a type at or past the edge of what SPIR-V has.
    Type,
    /// One more parameter, of an image with any operands.
    Image,
    /// One more parameter, of an inline type, or of a handle from either environment.
    Handle,
    /// One more global, in any address space.
    Variable,
    /// One more function, which is variadic.
    Variadic,
    /// One more function, which calls itself, or is an entry point with a parameter or a result.
    Function,
}

const TWISTS: [Twist; 28] = {
    use Twist::*;
    [
        Widths, Widths, Undefined, Undefined, Addresses, Functions, Degenerate, Buffers, Buffers,
        Linkage, NoFunction, Type, Type, Type, Image, Image, Handle, Handle, Variable, Variadic,
        Offsets, Offsets, Variable, Variable, Variable, Variable, Function, Addresses,
    ]
};

const FLAVOURS: [Twist; 6] = {
    use Twist::*;
    [Empty, Empty, Degenerate, Widths, Undefined, Buffers]
};

/// What a twist adds after all else, so that nothing refers to it.
enum Extra {
    Global(Global),
    Function(Function),
    /// A function that calls itself.
    Recursion(Caller),
}

struct Generator<'u, 'b> {
    u: &'u mut Unstructured<'b>,
    unit: Unit,
    types: Vec<Type>,
    twist: Option<Twist>,
    /// A second twist, of those that shape the types and constants of the whole unit.
    flavour: Option<Twist>,
    /// Whether symbols may be seen by other modules.
    is_library: bool,
}

pub(super) fn unit(u: &mut Unstructured<'_>) -> Unit {
    let triple = u.pick(&[
        Triple::Spirv64,
        Triple::Vulkan,
        Triple::Spirv32,
        Triple::Vulkan,
        Triple::Spirv64,
    ]);
    let twist = u.one_in(8).then(|| u.pick(&TWISTS));
    let flavour = u.one_in(if twist.is_some() { 4 } else { 32 }).then(|| u.pick(&FLAVOURS));
    let offered: &[&str] = match triple {
        Triple::Vulkan => &[BFLOAT16, COOPERATIVE_MATRIX, LINKONCE_ODR, IMAGE_INT64],
        _ => &EXTENSIONS[..7],
    };
    let mut chosen = if u.one_in(2) { u.bits(8) & u.bits(8) } else { 0 };
    if twist == Some(Twist::Functions) {
        chosen |= 1 << 4;
    }
    // Arbitrary precision shows a fault by itself, which would stand in front of the twist's.
    if triple != Triple::Vulkan && twist.is_some_and(|twist| twist != Twist::Widths) {
        chosen &= !1;
    }
    let extensions = offered.iter().enumerate().filter(|(at, _)| chosen >> at & 1 == 1);
    let unit = Unit {
        triple,
        extensions: extensions.map(|(_, &name)| name.into()).collect(),
        types: Default::default(),
        globals: Vec::new(),
        resources: Vec::new(),
        functions: Vec::new(),
    };
    let is_library = triple != Triple::Vulkan || twist.is_none() && u.one_in(5);
    let mut generator = Generator { u, unit, types: Vec::new(), twist, flavour, is_library };
    generator.fill();
    let types = generator.types.try_into().expect("parts come first, and types are small");
    compacted(Unit { types, ..generator.unit })
}

impl Generator<'_, '_> {
    fn is(&self, twist: Twist) -> bool {
        [self.twist, self.flavour].contains(&Some(twist))
    }

    fn is_kernel(&self) -> bool {
        self.unit.triple != Triple::Vulkan
    }

    fn fill(&mut self) {
        if !self.is(Twist::NoFunction) {
            let entry = !self.is_kernel() || self.u.one_in(3);
            self.unit.functions.push(Function { entry, ..Function::default() });
        }
        let extra = self.twisted();
        let least = if self.is(Twist::Functions) { 3 } else { 1 };
        for item in 0..self.u.range(least, 6) {
            if item > 0 && self.u.is_empty() {
                break;
            }
            match self.u.range(0, 9) {
                choice if choice < 4 || self.is(Twist::NoFunction) => self.global(),
                4..=6 => self.function(),
                7 => self.call(),
                _ if self.is_kernel() => self.for_kernels(),
                _ => self.resource(),
            }
        }
        if self.is(Twist::Functions) && self.is_kernel() {
            self.for_kernels();
        }
        match extra {
            Some(Extra::Global(global)) => {
                // An import makes the unit a library, which has no resources. Beside those, the
                // validator is told to allow pointers in variables.
                let keeps = global.linkage.is_local() && !self.is_deduced(global.ty);
                self.unit.resources.retain(|_| keeps);
                self.unit.globals.push(global);
            }
            Some(Extra::Function(function)) => self.unit.functions.push(function),
            Some(Extra::Recursion(caller)) => self.recursion(caller),
            None => {}
        }
    }

    /// Draws what the twist needs, while there is still entropy for it.
    fn twisted(&mut self) -> Option<Extra> {
        match self.twist? {
            Twist::Buffers | Twist::Offsets if !self.is_kernel() => self.resource(),
            Twist::Addresses if self.is_kernel() => self.addresses(),
            Twist::Functions if self.is_kernel() => self.call(),
            Twist::Widths | Twist::Undefined | Twist::Degenerate => self.function(),
            _ => {}
        }
        let ty = match self.twist? {
            Twist::Type => self.unusual(),
            Twist::Image => self.any_image(),
            Twist::Handle => self.any_handle(),
            Twist::Variadic => self.intern(Type::Float),
            Twist::Variable => return Some(Extra::Global(self.any_global())),
            Twist::Function if self.u.one_in(2) => {
                return Some(Extra::Recursion(self.u.pick(&[
                    Caller::None,
                    Caller::Before,
                    Caller::After,
                ])));
            }
            Twist::Function => return Some(Extra::Function(self.any_function())),
            _ => return None,
        };
        let (linkage, variadic) = (self.linkage(), self.is(Twist::Variadic));
        let parameters = vec![Parameter { ty, pointee: None, byval: false }];
        Some(Extra::Function(Function { linkage, parameters, variadic, ..Function::default() }))
    }

    fn linkage(&mut self) -> Linkage {
        use Linkage::*;
        match self.is_library {
            true => {
                self.u.pick(&[External, External, Internal, Private, Hidden, Weak, LinkonceOdr])
            }
            false => self.u.pick(&[Internal, Private, Hidden]),
        }
    }

    fn global(&mut self) {
        let spaces: &[u32] = if self.is_kernel() { &[1, 1, 2, 3, 5, 6] } else { &[10, 10, 10, 3] };
        let mut space = self.u.pick(spaces);
        let (ty, initializer) = match self.u.range(0, 7) {
            7 if self.is_kernel() => self.address(),
            6 if self.is_kernel() && self.u.one_in(3) => (self.opaque(), None),
            choice => {
                let mut ty = self.data(Place::Memory, 3);
                if self.is(Twist::Empty) && self.is_kernel() {
                    ty = self.with_empty_array(ty);
                }
                let value = if space == 3 { Constant::Undef } else { self.constant(ty, true) };
                (ty, (choice != 6).then_some(value))
            }
        };
        if space > 4 && self.is_kernel() && holds(&self.types, ty, &|ty| *ty == Type::Integer(1)) {
            space = 1;
        }
        let linkage = match initializer {
            Some(_) if self.is(Twist::Linkage) && self.is_kernel() => Linkage::AvailableExternally,
            Some(_) => self.linkage(),
            None if self.is_library => Linkage::External,
            None => Linkage::Hidden,
        };
        let (constant, align) =
            (self.u.one_in(3), self.u.one_in(3).then(|| 1 << self.u.range(0, 12)));
        self.unit.globals.push(Global { ty, space, initializer, linkage, constant, align });
    }

    /// An array of none of `element`, alone or within other aggregates.
    fn with_empty_array(&mut self, element: TypeId) -> TypeId {
        let mut ty = self.intern(Type::Array { count: 0, element });
        for _ in 0..self.u.range(0, 2) {
            let (name, other) = (None, self.scalar(Place::Memory));
            let fields = if self.u.one_in(2) { vec![other, ty] } else { vec![ty, other] };
            let outer = if self.u.one_in(4) {
                Type::Array { count: 2, element: ty }
            } else {
                Type::Struct { name, fields, packed: false }
            };
            ty = self.intern(outer);
        }
        ty
    }

    /// A global, and an aggregate or a result that may hold its address.
    fn addresses(&mut self) {
        let (space, other) = (self.u.pick(&[1, 1, 3]), self.scalar(Place::Memory));
        let (pointer, packed) = (self.intern(Type::Pointer(space)), self.u.one_in(2));
        let pair = self.intern(Type::Struct { name: None, fields: vec![other, pointer], packed });
        let initializer = self.u.one_in(2).then(|| self.constant(other, true));
        self.unit.globals.push(Global::plain(other, 1, initializer));
        let ty = match self.u.range(0, 3) {
            0 => pair,
            1 => self.intern(Type::Array { count: 2, element: pair }),
            2 => self.intern(Type::Array { count: 2, element: pointer }),
            _ => {
                let result = Some(Value { ty: pointer, value: self.constant(pointer, false) });
                return self.unit.functions.push(Function { result, ..Function::default() });
            }
        };
        let initializer = Some(self.constant(ty, true));
        self.unit.globals.push(Global::plain(ty, 1, initializer));
    }

    /// Whether a type holds a pointer, so that the back end deduces another for its values.
    fn is_deduced(&self, ty: TypeId) -> bool {
        holds(&self.types, ty, &|ty| matches!(ty, Type::Pointer(_)))
    }

    /// A pointer to an earlier global, if there is one.
    fn address(&mut self) -> (TypeId, Option<Constant>) {
        if self.unit.globals.is_empty() {
            return (self.intern(Type::Pointer(1)), Some(Constant::Null));
        }
        let at = self.u.index(self.unit.globals.len());
        (self.intern(Type::Pointer(self.unit.globals[at].space)), Some(Constant::Global(at)))
    }

    fn function(&mut self) {
        let parameters = (0..self.u.range(0, 3)).map(|_| self.parameter()).collect();
        let result = match self.u.range(0, 5) {
            5 if self.is_kernel() => {
                let (ty, value) = self.address();
                let is_doubtful = |global: &Global| {
                    matches!(global.initializer, None | Some(Constant::Undef | Constant::Poison))
                        || self.is_deduced(global.ty)
                };
                let is_deduced = matches!(value, Some(Constant::Global(at)) if is_doubtful(&self.unit.globals[at]));
                let is_plain = !is_deduced || self.is(Twist::Addresses);
                value.filter(|_| is_plain).map(|value| Value { ty, value })
            }
            0 | 1 => None,
            _ => Some(self.value()),
        };
        let entry = result.is_none() && self.is_kernel() && self.u.one_in(3);
        let linkage = if entry { Linkage::External } else { self.linkage() };
        self.unit.functions.push(Function {
            entry,
            linkage,
            parameters,
            result,
            ..Function::default()
        });
    }

    fn value(&mut self) -> Value {
        let ty = self.data(Place::Register, 2);
        Value { ty, value: self.constant(ty, true) }
    }

    fn parameter(&mut self) -> Parameter {
        let (ty, pointee) = match self.u.range(0, 5) {
            0 | 1 => (self.data(Place::Memory, 3), None),
            2 => (self.pointer(), self.u.one_in(2).then(|| self.data(Place::Memory, 2))),
            _ => (self.handle(), None),
        };
        Parameter { ty, pointee, byval: pointee.is_some() && self.is_kernel() && self.u.one_in(2) }
    }

    /// A new function, and a call of it from one that comes before or after it.
    fn call(&mut self) {
        let mut values: Vec<_> = (0..self.u.range(0, 3)).map(|_| self.value()).collect();
        values.retain(|value| !value.value.holds_address());
        let parameters = values
            .iter()
            .map(|value| Parameter { ty: value.ty, pointee: None, byval: false })
            .collect();
        let declared = self.is_library && self.u.one_in(3);
        let linkage = if declared { Linkage::External } else { self.linkage() };
        let result = self.u.one_in(2).then(|| self.value());
        let result =
            result.map(
                |result| if declared { Value { value: Constant::Null, ..result } } else { result },
            );
        let call =
            Step::Call(self.unit.functions.len(), values.into_iter().map(|v| v.value).collect());
        self.unit.functions.push(Function {
            declared,
            linkage,
            parameters,
            result,
            ..Function::default()
        });
        if self.u.one_in(2) {
            let linkage = self.linkage();
            self.unit.functions.push(Function {
                linkage,
                steps: vec![call],
                ..Function::default()
            });
        } else {
            self.unit.functions[0].steps.push(call);
        }
    }

    /// A pointer to a function if there may be one, or else a constant sampler.
    fn for_kernels(&mut self) {
        let functions = &self.unit.functions;
        let is_simple = |ty: TypeId| bits(&self.types[ty.index()]).is_some();
        let is_plain = |f: &Function| {
            let mut parts = f.parameters.iter().map(|p| p.ty).chain(f.result.iter().map(|r| r.ty));
            let is_common = !f.declared && parts.all(is_simple);
            !f.entry
                && !f.result.iter().any(|r| r.value.holds_address())
                && (is_common || self.is(Twist::Functions))
        };
        let plain: Vec<_> = (0..functions.len()).filter(|&at| is_plain(&functions[at])).collect();
        if self.unit.allows(FUNCTION_POINTERS) && !plain.is_empty() {
            let (ty, initializer) =
                (self.intern(Type::Pointer(9)), Some(Constant::Function(self.u.pick(&plain))));
            let linkage = self.linkage();
            self.unit.globals.push(Global { linkage, ..Global::plain(ty, 1, initializer) });
        } else {
            let bits = self.u.range(0, 1) | self.u.range(0, 4) << 1 | self.u.range(1, 2) << 4;
            self.unit.functions[0].steps.push(Step::Sampler(bits));
        }
    }

    fn resource(&mut self) {
        let ty = self.buffer();
        match self.is_library {
            true => {
                let parameters = vec![Parameter { ty, pointee: None, byval: false }];
                self.unit.functions.push(Function { parameters, ..Function::default() });
            }
            false => self.unit.resources.push(ty),
        }
    }
}

/// Where a value of the type will be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// In a variable, or behind a parameter.
    Memory,
    /// In a result or an argument.
    Register,
    /// In a buffer, with offsets and strides.
    Buffer,
}

/// Where the function stands that calls a recursive one.
#[derive(Clone, Copy)]
pub(super) enum Caller {
    None,
    Before,
    After,
}
