//! An intrinsic's signature in its three forms: as TableGen's input declares it, as the tables
//! encode it, and as LLVM decodes it.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::Bytes;

/// The types of a `def ... : Intrinsic<results, parameters>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Definition {
    /// None is `void`, and several are a struct.
    pub results: Vec<Declared>,
    /// A last one of the value type `isVoid` is `...`.
    pub parameters: Vec<Declared>,
}

/// One `LLVMType` of a definition. Each `of` counts the definition's [`Any`](Self::Any) types
/// from 0, results first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Declared {
    /// `LLVMType`, with the name of a value type: `i32`, `nxv4f32`, `token`.
    Value(String),
    /// An overload type: `llvm_anyint_ty` and its like.
    Any(AnyKind),
    /// `LLVMQualPointerType`.
    Pointer {
        /// Its address space.
        space: u32,
        /// What it points to, where definitions still say that.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
        pointee: Option<Box<Declared>>,
    },
    /// `LLVMMatchType`, or a class that changes the matched type.
    Derived {
        /// The overload type.
        of: u32,
        /// The change.
        how: Derivation,
    },
    /// `LLVMScalarOrSameVectorWidth`.
    SameWidth {
        /// The overload type that gives the number of elements.
        of: u32,
        /// Their type.
        element: Box<Declared>,
    },
    /// `LLVMVectorOfAnyPointersToElt`.
    PointerVector {
        /// The overload type that gives the number of pointers.
        of: u32,
    },
    /// `LLVMAnyPointerToElt`.
    ElementPointer {
        /// The vector to whose element it points.
        of: u32,
    },
}

/// What a definition allows an overload type to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum AnyKind {
    /// Anything.
    Type,
    /// An integer, or a vector of them.
    Integer,
    /// A floating-point type, or a vector of them.
    Float,
    /// A vector.
    Vector,
    /// A pointer.
    Pointer,
    /// An integer that is no vector.
    ScalarInteger,
    /// A floating-point type that is no vector.
    ScalarFloat,
    /// A vector of integers.
    IntegerVector,
    /// A vector of a floating-point type.
    FloatVector,
    /// A vector of pointers.
    PointerVector,
}

/// How a type follows from an overload type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Derivation {
    /// It is that type.
    Same,
    /// Its integers are twice as wide.
    Extended,
    /// Its scalars are half as wide.
    Truncated,
    /// It is that vector's element.
    Element,
    /// It has one in this many of that vector's elements.
    Fraction(u8),
    /// It has twice the elements, half as wide.
    Subdivided2,
    /// It has four times the elements, a quarter as wide.
    Subdivided4,
    /// Its elements are integers of the same width.
    Bitcast,
    /// It points to that type.
    PointerTo,
    /// It points to that vector's element.
    PointerToElement,
}

/// `IIT_Table` and `IIT_LongEncodingTable`, each with its closing entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Tables {
    /// For each intrinsic, its codes as nibbles or, if the top bit is set, their offset in `long`.
    pub words: Vec<u32>,
    /// The codes of the other intrinsics.
    pub long: Bytes,
}

/// An `IITDescriptor`. A signature is a list of them: the result, then each parameter, each
/// followed by its parts. Here `index` and `of` count all overload types of the mangled name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Descriptor {
    /// `void`.
    Void,
    /// `...`.
    VarArg,
    /// `x86_mmx`, or `<1 x i64>` where that type is gone.
    Mmx,
    /// `x86_amx`.
    Amx,
    /// `token`.
    Token,
    /// `metadata`.
    Metadata,
    /// `half`.
    Half,
    /// `bfloat`.
    Bfloat,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// `fp128`.
    Quad,
    /// `ppc_fp128`.
    PpcQuad,
    /// `target("aarch64.svcount")`.
    Svcount,
    /// `target("wasm.externref")`.
    Externref,
    /// `target("wasm.funcref")`.
    Funcref,
    /// An integer of this width.
    Integer(u32),
    /// A vector. Its element follows.
    Vector(u32),
    /// A scalable vector. Its element follows.
    ScalableVector(u32),
    /// A pointer into this address space.
    Pointer(u32),
    /// The same, from the days of typed pointers: what it points to follows.
    TypedPointer(u32),
    /// A literal struct. This many fields follow.
    Struct(u32),
    /// The place that decides an overload type.
    Any {
        /// Which one.
        index: u32,
        /// What it may be.
        kind: AnyKind,
    },
    /// A type that follows from an overload type.
    Derived {
        /// Which one.
        of: u32,
        /// How.
        how: Derivation,
    },
    /// The type that follows; as a vector of the same length, if this overload type is one.
    SameWidth(u32),
    /// An overload type that is a vector of pointers, as long as another.
    PointerVector {
        /// Which one it is.
        index: u32,
        /// The other.
        of: u32,
    },
    /// An overload type that is a pointer to the element of another.
    ElementPointer {
        /// Which one it is.
        index: u32,
        /// The other.
        of: u32,
    },
}

/// An intrinsic as LLVM knows it at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Intrinsic {
    /// Its name without overload types: `llvm.ctpop`.
    pub name: String,
    /// Its signature.
    pub descriptors: Vec<Descriptor>,
}

/// What a module does with a function that has an intrinsic's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Usage {
    /// It only declares it.
    Declared,
    /// It calls it.
    Called,
    /// It calls it as a function of another type.
    Miscalled,
    /// It takes its address.
    AddressTaken,
    /// It gives it a body.
    Defined,
}

/// A place in a module where the rules for tokens may refuse a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
pub enum Place {
    /// A parameter of a function whose name does not start with `llvm.`.
    Parameter,
    /// The result of such a function.
    Result,
    /// A parameter of a function whose name does.
    IntrinsicParameter,
    /// The result of such a function.
    IntrinsicResult,
    /// A fixed argument of a call through a pointer.
    IndirectArgument,
    /// The result of such a call.
    IndirectResult,
    /// A fixed argument of inline assembly.
    AsmArgument,
    /// An argument for `...`.
    VariadicArgument,
    /// An operand of an operand bundle.
    BundleOperand,
    /// A `phi`.
    Phi,
    /// A `select`.
    Select,
    /// A `freeze`.
    Freeze,
    /// The constant `undef`.
    Undef,
    /// The constant `zeroinitializer`.
    Zero,
    /// The constant `none`.
    None,
    /// An `alloca`.
    Alloca,
    /// A `load`.
    Load,
    /// A `store`.
    Store,
    /// A global variable.
    Global,
    /// A field of a struct.
    Field,
    /// The element of an array.
    ArrayElement,
    /// The element of a vector.
    VectorElement,
}
