//! What every rule needs: the sizes of types, and words for values.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;

use crate::module::{
    Body, ConstantId, ConstantKind, Global, Instruction, InstructionId, Metadata, MetadataId,
    Module, NodeKind, Origin, Value, sign_extended,
};
use crate::spelling::{Named, Quoted, clipped};
use crate::{DataLayout, Error, LayoutError, Layouts, Type, TypeId};

/// The rule for debug information that LLVM drops, with a warning.
pub(crate) const DEBUG_INFO: &str = "dropped-debug-info";

/// The named metadata that lists the compile units.
pub(super) const UNITS: &str = "llvm.dbg.cu";

pub(super) type Checked = Result<(), Error>;

pub(super) fn require(holds: bool, rule: &'static str, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(Error::new(rule, message)) }
}

/// Returns an error, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $rule:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Error::new($rule, format_args!($($message)*)));
        }
    };
}

pub(super) use ensure;

/// "an i64", or "a ptr".
pub(crate) fn typed(module: &Module, ty: TypeId) -> String {
    let text = module.types.brief(ty);
    format!("{} {text}", if text.starts_with(['i', 'x']) { "an" } else { "a" })
}

pub(super) struct Context<'m> {
    pub(super) module: &'m Module,
    pub(super) data_layout: &'m DataLayout,
    /// Whether anything has the attribute `swifterror`, and whether anything has `preallocated`.
    pub(super) has_swift_errors: bool,
    pub(super) has_preallocated: bool,
    /// Whether any unit is of Fortran.
    pub(super) has_fortran: OnceCell<bool>,
    layouts: RefCell<Layouts<'m>>,
}

impl<'m> Context<'m> {
    pub(super) fn new(module: &'m Module, data_layout: &'m DataLayout) -> Self {
        let has = |word| {
            module.attributes.all().any(|one| matches!(one, crate::module::Attribute::Known(kind, _) if kind.word() == word))
        };
        Self {
            module,
            data_layout,
            has_swift_errors: has("swifterror"),
            has_preallocated: has("preallocated"),
            has_fortran: OnceCell::new(),
            layouts: Layouts::new(&module.types, data_layout).into(),
        }
    }

    pub(super) fn is_sized(&self, ty: TypeId) -> bool {
        matches!(self.module.types[ty], Type::Integer(_) | Type::Pointer(_))
            || !matches!(self.layouts.borrow_mut().of(ty), Err(LayoutError::Unsized { .. }))
    }

    pub(super) fn bits(&self, ty: TypeId) -> Option<u64> {
        self.layouts.borrow_mut().of(ty).ok().map(|layout| layout.bits)
    }

    pub(super) fn a(&self, ty: TypeId) -> String {
        typed(self.module, ty)
    }

    /// The width and the lowest word of a constant that is one integer.
    pub(super) fn integer(&self, id: ConstantId) -> Option<(u32, u64)> {
        let constant = &self.module.constants[id];
        let Type::Integer(bits) = self.module.types[constant.ty] else { return None };
        Some((bits, constant.kind.low()?))
    }

    /// The same for metadata.
    pub(super) fn number(&self, id: Option<MetadataId>) -> Option<(u32, u64)> {
        self.integer(self.module.metadata.constant(id?)?)
    }

    pub(super) fn string(&self, id: Option<MetadataId>) -> Option<&'m [u8]> {
        self.module.metadata.string(id?)
    }

    /// None if it is no node.
    pub(super) fn kind(&self, id: Option<MetadataId>) -> Option<NodeKind> {
        if let Metadata::Node(node) = self.module.metadata[id?] { Some(node.kind) } else { None }
    }

    pub(super) fn constant(&self, id: ConstantId) -> String {
        match (self.module.global_at(id), self.integer(id), &self.module.constants[id].kind) {
            (Some(global), ..) if global.name.is_empty() => "a symbol with no name".into(),
            (Some(global), ..) => format!("@{}", clipped(Named(&global.name))),
            (_, Some((bits @ 2..=64, low)), _) => sign_extended(low, bits).to_string(),
            (_, Some((1, low)), _) => (low == 1).to_string(),
            (.., ConstantKind::Undef) => "undef".into(),
            (.., ConstantKind::Poison) => "poison".into(),
            _ => "a constant".into(),
        }
    }

    /// "a !DIFile", or "the string "a"".
    pub(super) fn metadata(&self, id: Option<MetadataId>) -> String {
        match id.map(|id| self.module.metadata[id]) {
            None => "null".into(),
            Some(Metadata::String(_)) => {
                format!("the string {}", clipped(Quoted(self.string(id).unwrap_or_default())))
            }
            Some(Metadata::Value(Value::Constant(id))) => {
                format!("{}, {}", self.constant(id), self.a(self.module.constants[id].ty))
            }
            Some(Metadata::Value(_)) => "a local value".into(),
            Some(Metadata::Arguments(_)) => "a !DIArgList".into(),
            Some(Metadata::Node(node)) if node.kind == NodeKind::Tuple => "a list".into(),
            Some(Metadata::Node(node)) => format!("a !{}", node.kind.word()),
        }
    }

    /// Names the place of a node or of a value as metadata.
    pub(super) fn beside_metadata(&self, error: Error, id: Option<MetadataId>) -> Error {
        let Some(own) = id.filter(|_| self.string(id).is_none()) else { return error };
        let origin = self.module.metadata.origin(own);
        let error = error.beside(origin.place(), format_args!("this is {}", self.metadata(id)));
        match self.module.metadata.constant(own) {
            Some(constant) => self.beside_constant(error, constant, origin),
            None => error,
        }
    }

    /// Puts an error at a node, and names the place of the operand that is at fault.
    pub(super) fn at_node(&self, error: Error, node: MetadataId, own: Option<MetadataId>) -> Error {
        self.beside_metadata(error.near(|| self.module.metadata.origin(node).place()), own)
    }

    /// Names the records that have given a constant its type and its value.
    pub(super) fn beside_constant(&self, error: Error, id: ConstantId, user: Origin) -> Error {
        let (name, ty) = (self.constant(id), self.a(self.module.constants[id].ty));
        if let Some(global) = self.module.global_at(id) {
            return error.beside(global.origin.place(), format_args!("this is {name}"));
        }
        let [record, set_type] = self.module.constants.origin(id, user);
        (error.beside(set_type.place(), format_args!("this SETTYPE makes {name} {ty}")))
            .beside(record.place(), format_args!("this is {name}"))
    }
}

/// A function with a body.
#[derive(Clone, Copy)]
pub(super) struct Scope<'c, 'm> {
    pub(super) context: &'c Context<'m>,
    pub(super) module: &'m Module,
    pub(super) function: &'m Global,
    pub(super) body: &'m Body,
}

/// An instruction in its function.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub(super) id: InstructionId,
    pub(super) instruction: &'s Instruction,
    pub(super) operands: &'s [Value],
    /// Those of its operands.
    pub(super) types: &'s [TypeId],
}

impl<'c, 'm> Scope<'c, 'm> {
    pub(super) fn of(context: &'c Context<'m>, function: &'m Global) -> Option<Self> {
        Some(Self { context, module: context.module, function, body: function.body.as_ref()? })
    }

    /// Puts an error at an instruction, and names that.
    pub(super) fn blame(&self, id: InstructionId, error: Error) -> Error {
        let (word, place) =
            (self.body.instructions[id].opcode.word(), self.body.origin(id).place());
        match *error.place() == crate::Place::Module {
            true => error.at(place),
            false => error.beside(place, format_args!("this is the `{word}`")),
        }
        .about(format_args!("`{word}`"))
    }

    /// Checks each instruction in turn.
    pub(super) fn each(&self, mut check: impl FnMut(Site<'_>) -> Checked) -> Checked {
        let mut types = Vec::new();
        self.body.walk().try_for_each(|(id, instruction)| {
            let operands = self.body.operands(instruction);
            types.clear();
            types.extend(operands.iter().map(|&value| self.module.type_of(self.function, value)));
            check(Site { id, instruction, operands, types: &types })
                .map_err(|error| self.blame(id, error))
        })
    }

    /// As the text has it. This walks the whole function.
    pub(super) fn name(&self, value: Value) -> String {
        match value {
            Value::Constant(id) => self.context.constant(id),
            Value::Metadata(id) => self.context.metadata(Some(id)),
            _ => (self.module.locals_of(self.function).get(&value))
                .map_or("a value with no name".into(), |local| format!("%{}", clipped(local))),
        }
    }

    /// "%7, an i64".
    pub(super) fn described(&self, value: Value) -> impl Display {
        let ty = self.context.a(self.module.type_of(self.function, value));
        format!("{}, {ty}", self.name(value))
    }

    /// Names the place that an operand of `user` comes from.
    pub(super) fn beside(&self, error: Error, value: Value, user: InstructionId) -> Error {
        let name = self.name(value);
        match value {
            Value::Constant(id) => self.context.beside_constant(error, id, self.body.origin(user)),
            Value::Metadata(id) => self.context.beside_metadata(error, Some(id)),
            Value::Instruction(id) if id != user => {
                error.beside(self.body.origin(id).place(), format_args!("this defines {name}"))
            }
            Value::Argument(_) => {
                let words = format_args!("the type of this function gives {name} its type");
                self.module.beside_type(
                    error.beside(self.function.origin.place(), words),
                    self.function.ty,
                )
            }
            _ => error,
        }
    }
}
