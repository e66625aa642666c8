//! The rules for the records of nodes, attributes and constants.

use crate::bitcode::read::state::{State, missing};
use crate::module::{AttributeKind, NodeKind, Payload};
use crate::records::attributes::{Class, tag};
use crate::records::shapes::Rest;
use crate::spelling::{Quoted, clipped};
use crate::target_types::{self, Property};
use crate::{Error, Release, Type, TypeId};

impl State<'_> {
    fn is_early(&self) -> bool {
        self.strict.as_ref().is_none_or(|strict| strict.is_early)
    }

    pub(in crate::bitcode::read) fn node_record(
        &self,
        kind: NodeKind,
        operands: &[u64],
    ) -> Result<(), Error> {
        let (count, version) = (operands.len(), operands.first().map_or(0, |header| header >> 1));
        let newest = match kind {
            NodeKind::Expression => 3,
            NodeKind::GlobalVariable | NodeKind::Subrange => 2,
            _ => version,
        };
        if version > newest {
            let message = format!(
                "a !{} has a version of at most {newest}, and this has {version}",
                kind.word()
            );
            return Err(Error::new("metadata-record", message).in_operand(0));
        }
        let (shape, release, word) = (kind.shape(), self.module.release(), kind.word());
        if !kind.is_in(release) {
            return Err(Error::new("not-in-release", format!("LLVM {release} has no !{word}")));
        }
        let least =
            shape.columns.iter().filter(|column| column.first <= crate::release::OLDEST).count();
        // A file's last field may be absent.
        let least = if kind == NodeKind::File { 3 } else { least };
        let most = if shape.rest == Rest::None && !shape.has_integers() {
            shape.columns.len()
        } else {
            usize::MAX
        };
        if (least..=most).contains(&count) || self.is_early() {
            return Ok(());
        }
        let needs =
            if count < least { format!("at least {least}") } else { format!("at most {most}") };
        Err(Error::new(
            "record-length",
            format!("a !{word} has {needs} operands, and this has {count}"),
        ))
    }

    /// For an attribute that its record has after `tag`.
    pub(in crate::bitcode::read) fn attribute_form(
        &self,
        kind: AttributeKind,
        tag: u64,
        payload: &Payload,
    ) -> Result<(), Error> {
        let (word, first) = (kind.word(), *kind.majors().start());
        if !self.module.release().reaches(first) {
            return Err(Error::new(
                "not-in-release",
                format!("`{word}`, which LLVM reads from {first} on"),
            ));
        }
        let (tags, form): (&[u64], _) = match kind.class() {
            Class::Flag => (&[tag::FLAG], "nothing"),
            // Earlier releases wrote these as flags.
            Class::Type if self.is_early() => (&[tag::TYPE, tag::NO_TYPE, tag::FLAG], "a type"),
            Class::UnwindTable | Class::OptionalBytes => (&[tag::NUMBER, tag::FLAG], "a number"),
            Class::Type => (&[tag::TYPE], "a type"),
            Class::Range => (&[tag::RANGE], "a range"),
            Class::Ranges => (&[tag::RANGES], "ranges"),
            _ => (&[tag::NUMBER], "a number"),
        };
        let message = match (kind.class(), payload) {
            _ if !tags.contains(&tag) => format!(
                "`{word}` takes {form}, so {} comes before its code, and not {tag}",
                tags[0]
            ),
            (Class::Align | Class::StackAlign, &Payload::Number(bytes))
                if bytes.count_ones() > 1 || bytes > 1 << 32 =>
            {
                format!("`{word}` is {bytes}, and must be a power of two, at most 2^32")
            }
            _ => return Ok(()),
        };
        Err(Error::new("attribute", message))
    }

    /// For the number of a list of attributes, from 1.
    #[inline]
    pub(in crate::bitcode::read) fn list_exists(&mut self, number: u64) {
        let count = self.tables.attributes.len();
        if number > count as u64 && self.strict.is_some() {
            let error = missing("attribute-group", "the list of attributes", number, count);
            self.object(error.about("LLVM leaves its attributes out"));
        }
    }

    /// A constant's type must be able to have a value.
    pub(in crate::bitcode::read) fn constant_type(
        &self,
        ty: TypeId,
        is_zero: bool,
    ) -> Result<(), Error> {
        let lacks = match self.module.types[ty] {
            Type::Void => "value",
            Type::Function { .. } | Type::Label if is_zero => "zero",
            Type::Target { ref name, .. } if is_zero => {
                return target_zero(name, self.module.release());
            }
            _ => return Ok(()),
        };
        Err(Error::new(
            "constant-type",
            format!("`{}` has no {lacks}", self.module.types.brief(ty)),
        ))
    }
}

fn target_zero(name: &[u8], release: Release) -> Result<(), Error> {
    let has_zero = |release| target_types::properties(name, release).has(Property::ZeroInit);
    if has_zero(release) {
        return Ok(());
    }
    let earlier = Release::all().filter(|&other| other < release && has_zero(other)).last();
    let earlier = earlier.map(|last| format!(", as it had up to LLVM {last}")).unwrap_or_default();
    let message =
        format!("the target type {} has no zeroinitializer{earlier}", clipped(Quoted(name)));
    Err(Error::new("constant-type", message))
}
