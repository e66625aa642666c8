//! A constant as a text spells it, before its type is known.

use super::numbers::Number;
use crate::module::{ConstantId, Value};
use crate::{Name, TypeId};

/// A constant whose type is not known yet.
pub(super) struct Spelled {
    pub(super) start: usize,
    /// The node of its type.
    pub(super) ty: TypeId,
    pub(super) form: Form,
}

pub(super) enum Form {
    /// `zeroinitializer`, `undef`, `poison` or a string.
    Plain(Value),
    Null,
    Boolean(bool),
    Number(Number),
    Address(Name),
    /// Its opening bracket, and its parts.
    List(&'static str, Vec<ConstantId>),
}
