//! Whether a reading is the very module that LLVM was given, so that LLVM need not write it again.
//!
//! A "no" costs only that time. So this knows just LLVM's usual ways of folding a constant.

use bitparity_model::module::{ConstantId, Linkage, Module, Symbol, Value, Visibility};
use bitparity_model::types::{Name, Type, TypeId};

use super::Matcher;

/// LLVM has built `given`, so all of its ids are sound. Those of `read` may be anything.
pub(super) fn is_given(read: &Module, given: &Module) -> bool {
    fn header(module: &Module) -> [&[u8]; 3] {
        [&module.source_filename, module.triple.as_bytes(), module.datalayout.as_bytes()]
    }
    let initializers = read.variables.iter().zip(&given.variables);
    let mut initializers = initializers.filter_map(|(ours, theirs)| {
        Some((ours.symbol.ty, ours.initializer?, theirs.initializer?))
    });
    header(read) == header(given)
        // Structs with no name cannot be told apart.
        && !read.types.iter().any(|ty| matches!(ty.name(), Some(Name::Number(_))))
        && Matcher::new(read, given).all().is_ok()
        && read.symbols().zip(given.symbols()).all(|(ours, theirs)| same_rest(ours, theirs))
        && initializers.all(|(ty, ours, theirs)| {
            let theirs = Part::Whole(&given.constants[theirs.index()].value);
            typed(read, ours, ty).is_some_and(|ours| same([read, given], ty, ours, theirs))
        })
}

/// What the [`Matcher`] leaves out of a symbol.
fn same_rest(read: &Symbol, given: &Symbol) -> bool {
    let is_local = matches!(given.linkage, Linkage::Internal | Linkage::Private)
        || (given.visibility != Visibility::Default && given.linkage != Linkage::ExternWeak);
    read.alignment == given.alignment && read.dso_local == (given.dso_local || is_local)
}

#[derive(Clone, Copy)]
enum Part<'m> {
    Whole(&'m Value),
    /// An element of a string or of other plain data.
    Word(u64),
}

fn typed(module: &Module, id: ConstantId, ty: TypeId) -> Option<Part<'_>> {
    let constant = module.constants.get(id.index()).filter(|constant| constant.ty == ty)?;
    Some(Part::Whole(&constant.value))
}

impl<'m> Part<'m> {
    /// Element `at` of `count`. `look_up` finds one that is a constant of its own.
    fn element(
        self,
        [at, count]: [usize; 2],
        look_up: impl Fn(ConstantId) -> Option<Self>,
    ) -> Option<Self> {
        match self {
            Self::Whole(Value::Zero | Value::Undef | Value::Poison) => Some(self),
            Self::Whole(Value::Aggregate(all)) if all.len() == count => look_up(all[at]),
            Self::Whole(Value::Data(all)) if all.len() == count => Some(Self::Word(all[at])),
            Self::Whole(Value::String(all)) if all.len() == count => {
                Some(Self::Word(all[at].into()))
            }
            _ => None,
        }
    }

    /// The words of a number, without the zeros at its top.
    fn words(&self) -> Option<&[u64]> {
        let all = match self {
            Self::Whole(Value::Zero) => &[][..],
            Self::Whole(Value::Bits(words)) => words,
            Self::Word(word) => std::slice::from_ref(word),
            Self::Whole(_) => return None,
        };
        Some(&all[..all.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)])
    }
}

/// `ty` is in the table of the reading. It has matched a given type, so the recursion ends.
fn same([read, given]: [&Module; 2], ty: TypeId, ours: Part<'_>, theirs: Part<'_>) -> bool {
    use Value::{Aggregate, Function, Poison, Undef, Variable, Zero};
    let (count, fields) = match (&read.types[ty.index()], ours, theirs) {
        (
            _,
            Part::Whole(ours @ (Zero | Undef | Poison)),
            Part::Whole(theirs @ (Zero | Undef | Poison)),
        )
        | (
            Type::Pointer(_),
            Part::Whole(ours @ (Variable(_) | Function(_))),
            Part::Whole(theirs),
        ) => {
            return ours == theirs;
        }
        (Type::Pointer(_), ..) => return false,
        (Type::Struct { fields, .. }, ..) => (fields.len(), &fields[..]),
        (Type::Array { count, element }, ..) => (*count as usize, std::slice::from_ref(element)),
        (Type::Vector { count, element, .. }, ..) => {
            (*count as usize, std::slice::from_ref(element))
        }
        _ => return ours.words().is_some_and(|words| theirs.words() == Some(words)),
    };
    if count == 0 {
        // An empty list is zero.
        return matches!(
            (ours, theirs),
            (Part::Whole(Zero), Part::Whole(Aggregate(_) | Value::String(_)))
        );
    }
    (0..count).zip(fields.iter().cycle()).all(|(at, &field)| {
        let ours = ours.element([at, count], |id| typed(read, id, field));
        let theirs =
            theirs.element([at, count], |id| Some(Part::Whole(&given.constants[id.index()].value)));
        ours.zip(theirs).is_some_and(|(ours, theirs)| same([read, given], field, ours, theirs))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIVEN: &str = r#"{"triple":"a","types":[{"integer":8},{"array":{"count":2,"element":0}}],
        "constants":[{"ty":0,"value":{"bits":[7]}},{"ty":0,"value":"zero"},
            {"ty":1,"value":{"aggregate":[0,1]}}],
        "variables":[{"symbol":{"name":"g","ty":1,"alignment":4294967296},"initializer":2}]}"#;

    #[test]
    fn a_constant_may_be_folded_but_nothing_may_differ() {
        let is_given = |old: &str, new: &str| {
            assert!(GIVEN.contains(old));
            let [read, given] =
                [&GIVEN.replace(old, new), GIVEN].map(serde_json::from_str::<Module>);
            is_given(&read.unwrap(), &given.unwrap())
        };
        let list = r#"{"aggregate":[0,1]}"#;
        assert!(is_given(list, r#"{"string":"0700"}"#) && is_given(list, r#"{"data":[7,0]}"#));
        for (old, new) in [
            (list, r#"{"string":"0701"}"#),
            (list, r#"{"string":"070000"}"#),
            (list, r#""zero""#),
            ("[0,1]", "[0,9]"),
            ("[7]", "[7,1]"),
            (r#""zero""#, r#""undef""#),
            (r#"{"ty":0,"value":"zero"}"#, r#"{"ty":1,"value":"zero"}"#),
            (r#","alignment":4294967296"#, ""),
            (r#""name":"g""#, r#""name":"g","dso_local":true"#),
            (r#","initializer":2"#, ""),
            (r#""triple":"a""#, r#""triple":"b""#),
        ] {
            assert!(!is_given(old, new), "{old} passes for {new}");
        }
    }
}
