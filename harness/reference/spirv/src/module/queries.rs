//! What a code generator asks about types.

use spirv::{Op, StorageClass};

use super::{Id, Module};

/// The class of registers that hold the values of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    /// Integers, booleans, and whatever has no other class.
    Integer,
    /// Floats.
    Float,
    /// Pointers.
    Pointer,
    /// Vectors of integers or booleans.
    IntegerVector,
    /// Vectors of floats.
    FloatVector,
}

/// A type as instruction selection sees it: LLVM's `LLT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LowLevelType {
    /// So many bits. A type that is no number, pointer or vector is a handle of 64.
    Scalar(u32),
    /// A pointer.
    Pointer {
        /// Where it points.
        class: StorageClass,
        /// Its width.
        bits: u32,
    },
    /// A vector of scalars.
    Vector {
        /// How many.
        count: u32,
        /// The width of each.
        bits: u32,
    },
}

impl Module {
    /// The type of a constant, a variable, a parameter or a call.
    pub fn type_of(&self, value: Id) -> Option<Id> {
        self[value].ty
    }

    /// The component type of a vector; any other type is its own.
    pub fn component(&self, ty: Id) -> Id {
        self[ty].id(0).filter(|_| self[ty].op == Op::TypeVector).unwrap_or(ty)
    }

    /// The length of a vector; 1 for any other type.
    pub fn component_count(&self, ty: Id) -> u32 {
        self[ty].literal(1).filter(|_| self[ty].op == Op::TypeVector).unwrap_or(1)
    }

    /// Whether a type, or its component, has this opcode.
    pub fn is_scalar_or_vector_of(&self, ty: Id, op: Op) -> bool {
        self[self.component(ty)].op == op
    }

    /// The width of a number or of a vector's component. That of a boolean is 1.
    pub fn bit_width(&self, ty: Id) -> Option<u32> {
        let scalar = &self[self.component(ty)];
        match scalar.op {
            Op::TypeBool => Some(1),
            Op::TypeInt | Op::TypeFloat => scalar.literal(0),
            _ => None,
        }
    }

    /// The width of a number or of a whole vector of numbers.
    pub fn total_bit_width(&self, ty: Id) -> Option<u64> {
        let bits = self.bit_width(ty).filter(|_| !self.is_scalar_or_vector_of(ty, Op::TypeBool))?;
        Some(u64::from(bits) * u64::from(self.component_count(ty)))
    }

    /// Whether a type is a signed integer, or a vector of them.
    pub fn is_signed(&self, ty: Id) -> bool {
        let scalar = &self[self.component(ty)];
        scalar.op == Op::TypeInt && scalar.literal(1) == Some(1)
    }

    /// What a pointer type points to.
    pub fn pointee(&self, ty: Id) -> Option<Id> {
        self[ty].id(1).filter(|_| self[ty].op == Op::TypePointer)
    }

    /// Where a pointer type points.
    pub fn storage_class(&self, ty: Id) -> Option<StorageClass> {
        StorageClass::from_u32(self[ty].literal(0).filter(|_| self[ty].op == Op::TypePointer)?)
    }

    /// Whether a type is a struct or an array.
    pub fn is_aggregate(&self, ty: Id) -> bool {
        matches!(self[ty].op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// Whether `OpBitcast` goes between two types: pointers of one storage class, a pointer and
    /// integers, or numbers of the same width in all.
    pub fn is_bitcast_compatible(&self, first: Id, second: Id) -> bool {
        match (self.storage_class(first), self.storage_class(second)) {
            (Some(first), Some(second)) => first == second,
            (Some(_), None) => self.is_scalar_or_vector_of(second, Op::TypeInt),
            (None, Some(_)) => self.is_scalar_or_vector_of(first, Op::TypeInt),
            (None, None) => self
                .total_bit_width(first)
                .is_some_and(|bits| self.total_bit_width(second) == Some(bits)),
        }
    }

    /// The class of registers for a type.
    pub fn register_class(&self, ty: Id) -> RegisterClass {
        match (self[ty].op, self.is_scalar_or_vector_of(ty, Op::TypeFloat)) {
            (Op::TypePointer, _) => RegisterClass::Pointer,
            (Op::TypeVector, true) => RegisterClass::FloatVector,
            (Op::TypeVector, false) => RegisterClass::IntegerVector,
            (_, true) => RegisterClass::Float,
            (_, false) => RegisterClass::Integer,
        }
    }

    /// The low-level type of a type.
    pub fn low_level_type(&self, ty: Id) -> LowLevelType {
        let bits = self.bit_width(ty).unwrap_or(64);
        match (self.storage_class(ty), self.component_count(ty)) {
            (Some(class), _) => {
                LowLevelType::Pointer { class, bits: self.target.environment().pointer_bits() }
            }
            (None, 1) => LowLevelType::Scalar(bits),
            (None, count) => LowLevelType::Vector { count, bits },
        }
    }

    /// The bits of an integer constant of at most 64.
    pub fn integer_value(&self, constant: Id) -> Option<u64> {
        let constant = &self[constant];
        let word = |at| u64::from(constant.literal(at).unwrap_or(0));
        let is_integer = self[constant.ty?].op == Op::TypeInt && constant.operands.len() <= 2;
        let is_known = matches!(constant.op, Op::Constant | Op::ConstantNull);
        (is_integer && is_known).then(|| word(1) << 32 | word(0))
    }
}
