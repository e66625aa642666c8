//! Where tokens, and target extension types that are like them, may appear.

use super::Place;
use crate::release::Rule;
use crate::target_types::Property;
use crate::{Position, Type, TypeId, Types};

/// Why a type may not stand at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misplaced {
    /// It would hide where a token comes from.
    #[error("the origin of a token must stay in sight")]
    Token,
    /// The place is in memory.
    #[error("the type has no size")]
    Unsized,
    /// A global variable needs a fixed size.
    #[error("the type is scalable")]
    Scalable,
    /// A target extension type lacks the property that the place needs.
    #[error("the type is not {}", .0.name())]
    Lacks(Property),
    /// It cannot be part of such a type.
    #[error("the type cannot be {0}")]
    Part(Position),
    /// `none` is the constant of `token` alone.
    #[error("only a token can be `none`")]
    NoToken,
}

/// Whether a token or a target extension type may stand at `place`. Any other type is taken to
/// be an ordinary scalar.
///
/// A token-like type is refused only at function boundaries and in a `phi`. Unlike a token it may
/// be selected, stored and put into aggregates.
pub fn check_place(types: &Types, id: TypeId, place: Place) -> Result<(), Misplaced> {
    let is_token = types[id] == Type::Token;
    let has = |property| types.properties(id).map(|properties| properties.has(property));
    let refuse_if = |is_wrong, why| if is_wrong { Err(why) } else { Ok(()) };
    let needs = |property| refuse_if(has(property) == Some(false), Misplaced::Lacks(property));
    let part = |position| refuse_if(!types.may_be(id, position), Misplaced::Part(position));
    let in_memory = types.layout_type(id).ok().map(|id| &types[id]);
    let sized = refuse_if(is_token || in_memory == Some(&Type::Void), Misplaced::Unsized);
    match place {
        Place::Parameter
        | Place::Result
        | Place::IndirectArgument
        | Place::IndirectResult
        | Place::AsmArgument
        | Place::Phi => {
            refuse_if(is_token || has(Property::TokenLike) == Some(true), Misplaced::Token)
        }
        Place::Select => refuse_if(is_token, Misplaced::Token),
        Place::IntrinsicParameter
        | Place::IntrinsicResult
        | Place::VariadicArgument
        | Place::BundleOperand
        | Place::Freeze
        | Place::Undef => Ok(()),
        Place::Zero => needs(Property::ZeroInit),
        Place::None => refuse_if(!is_token, Misplaced::NoToken),
        Place::Alloca if types.release().has(Rule::LocalProperty) => {
            sized.and(needs(Property::Local))
        }
        Place::Alloca | Place::Load | Place::Store => sized,
        Place::Global => {
            let is_scalable = matches!(in_memory, Some(Type::Vector { scalable: true, .. }));
            refuse_if(is_scalable, Misplaced::Scalable).and(needs(Property::Global)).and(sized)
        }
        Place::Field => part(Position::Field),
        Place::ArrayElement => part(Position::ArrayElement),
        Place::VectorElement => part(Position::VectorElement),
    }
}
