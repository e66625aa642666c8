//! The text so far, and the numbers that it gives to what has no name.

use std::fmt::{self, Write};
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::types::Printed;
use crate::module::{
    Attribute, AttributeSetId, AttributesId, ConstantId, Global, GlobalId, Locals, MetadataId,
    Module, Origin, Payload, Slot, Value,
};
use crate::records::attributes::Class;
use crate::records::context::CONVENTIONS;
use crate::spelling::Quoted;
use crate::text::payloads;
use crate::{Name, Release, TypeId};

/// A text that refuses to grow past a limit.
pub(super) struct Out {
    pub(super) text: String,
    pub(super) limit: usize,
}

impl Write for Out {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        if self.text.len() > self.limit { Err(fmt::Error) } else { Ok(()) }
    }
}

pub(super) struct Printer<'m> {
    pub(super) module: &'m Module,
    pub(super) release: Release,
    pub(super) out: Out,
    pub(super) struct_numbers: HashMap<TypeId, Name>,
    /// By address.
    pub(super) global_numbers: HashMap<ConstantId, usize>,
    pub(super) groups: IndexSet<AttributeSetId, RandomState>,
    /// The nodes in the order of their numbers; and by id, one more than the number.
    pub(super) nodes: Vec<MetadataId>,
    pub(super) node_numbers: Vec<u32>,
    /// A file has an instruction's location anew each time.
    pub(super) locations: HashMap<[&'m [u32]; 2], u32>,
    /// Where each line was read and where it starts, if that is wanted.
    pub(super) origins: Option<Vec<(Origin, usize)>>,
    /// The function at hand.
    pub(super) function: Option<(&'m Global, Locals<'m>)>,
    /// Those of the functions whose blocks a constant has named, by address.
    pub(super) other_locals: HashMap<ConstantId, Rc<Locals<'m>>>,
    /// The address space that functions have unless they say otherwise.
    pub(super) program_space: u32,
    /// Whether each line stands alone, and so spells out its attributes.
    pub(super) is_alone: bool,
    /// If this is there, it gets what a line refers to, and the line has only a sign for each.
    pub(super) references: Option<Vec<Reference>>,
}

/// Writes formatted text.
macro_rules! put {
    ($printer:expr, $($format:tt)*) => {
        std::fmt::Write::write_fmt(&mut $printer.out, format_args!($($format)*))
    };
}

pub(super) use put;

impl<'m> Printer<'m> {
    pub(super) fn text(&mut self, text: &str) -> fmt::Result {
        self.out.write_str(text)
    }

    /// The line that follows is for what was read there.
    pub(super) fn starts(&mut self, origin: Origin) {
        self.origins.iter_mut().for_each(|origins| origins.push((origin, self.out.text.len())));
    }

    /// Notes a reference, if those are being gathered, and says whether it did.
    pub(super) fn gathers(&mut self, reference: Reference) -> bool {
        self.references.as_mut().map(|all| all.push(reference)).is_some()
    }

    /// Writes `text` if `holds`.
    pub(super) fn text_if(&mut self, holds: bool, text: &str) -> fmt::Result {
        if holds { self.text(text) } else { Ok(()) }
    }

    pub(super) fn ty(&mut self, id: TypeId) -> fmt::Result {
        put!(
            self,
            "{}",
            Printed {
                types: &self.module.types,
                id,
                defined: false,
                numbers: Some(&self.struct_numbers)
            }
        )
    }

    /// Each item, with `between` before all but the first.
    pub(super) fn joined<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        between: &str,
        mut each: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        items.into_iter().enumerate().try_for_each(|(index, item)| {
            self.text_if(index > 0, between)?;
            each(self, item)
        })
    }

    /// A space and the convention, unless it is C's.
    pub(super) fn convention(&mut self, number: u16) -> fmt::Result {
        match CONVENTIONS
            .iter()
            .find(|(own, _, majors)| *own == number && self.release.within(majors))
        {
            _ if number == 0 => Ok(()),
            Some((_, word, _)) => put!(self, " {word}"),
            None => put!(self, " cc{number}"),
        }
    }

    /// A space and the address space of code, unless that and the program's are both 0.
    pub(super) fn code_space(&mut self, space: u32) -> fmt::Result {
        if space != 0 || self.program_space != 0 {
            put!(self, " addrspace({space})")
        } else {
            Ok(())
        }
    }

    /// A space before each attribute of a result or a parameter.
    pub(super) fn attributes(&mut self, list: Option<AttributesId>, slot: Slot) -> fmt::Result {
        self.module.attributes.at(list, slot).map_or(Ok(()), |set| self.set(set, false))
    }

    /// A space and the number of a function's own set.
    pub(super) fn group(&mut self, list: Option<AttributesId>) -> fmt::Result {
        let Some(set) = self.module.attributes.at(list, Slot::Function) else { return Ok(()) };
        if self.is_alone {
            return self.set(set, false);
        }
        let number = self.groups.insert_full(set).0;
        put!(self, " #{number}")
    }

    pub(super) fn set(&mut self, set: AttributeSetId, is_group: bool) -> fmt::Result {
        self.module.attributes.set(set).iter().try_for_each(|attribute| match attribute {
            Attribute::Custom(key, value) if value.is_empty() => put!(self, " {}", Quoted(key)),
            Attribute::Custom(key, value) => put!(self, " {}={}", Quoted(key), Quoted(value)),
            Attribute::Known(kind, payload) => {
                put!(self, " {}", kind.word())?;
                self.payload(kind.class(), payload, is_group)
            }
        })
    }

    fn payload(&mut self, class: Class, payload: &Payload, is_group: bool) -> fmt::Result {
        match payload {
            Payload::None => return Ok(()),
            Payload::Number(number) => {
                return self.text(&payloads::spell(class, *number, is_group, self.release));
            }
            Payload::Type(ty) => self.text("(").and_then(|()| self.ty(*ty))?,
            Payload::Ranges(ranges) => {
                self.text("(")?;
                self.joined(ranges, ", ", |printer, [start, end]| match class {
                    Class::Range => {
                        put!(printer, "i{} {}, {}", start.bits, start.signed(), end.signed())
                    }
                    _ => put!(printer, "({}, {})", start.signed(), end.signed()),
                })?;
            }
        }
        self.text(")")
    }
}

/// What a line names by a number, or by a name that has no meaning.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reference {
    Local(Value),
    Symbol(GlobalId),
    Node(MetadataId),
}
