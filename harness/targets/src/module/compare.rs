//! Finds the first difference between two files, and between two readings of a module.

use std::collections::HashMap;
use std::fmt::Debug;

use bitparity_model::Bytes;
use bitparity_model::module::{Function, Module, Symbol, Variable};
use bitparity_model::types::{Name, Type, TypeId};
use bitparity_protocol::{Finding, Outcome, Reproducer, Role, Stop};

use crate::Sides;
use crate::roundtrip::{READ, first_differing_bit};
use crate::stream::{Entry, Reading, ToRead};

/// Both values, or the kind of reason for which both sides refuse.
pub(crate) fn outcomes<T>(
    verb: &str,
    ours: Outcome<T>,
    theirs: Outcome<T>,
) -> Result<Result<(T, T), String>, Stop> {
    let (role, rejection) = match (ours, theirs) {
        (Outcome::Accepted(ours), Outcome::Accepted(theirs)) => return Ok(Ok((ours, theirs))),
        (Outcome::Rejected(ours), Outcome::Rejected(theirs)) => {
            return ours
                .same_kind(&theirs)
                .then(|| Err(ours.kind().into()))
                .ok_or(Stop::BothRejected);
        }
        (Outcome::Rejected(rejection), _) => (Role::Implementation, rejection),
        (_, Outcome::Rejected(rejection)) => (Role::Oracle, rejection),
    };
    let signature = format!("only the {role} refuses to {verb} ({})", rejection.kind());
    let finding =
        Finding::divergence(signature, format!("only the {role} refuses: {}", rejection.message))
            .refused_by(role);
    Err(if role == Role::Oracle { finding.message(rejection.message) } else { finding }.into())
}

/// The finding for two files that differ. A side that reads streams says in which record.
pub(crate) fn files(sides: &mut Sides<'_>, ours: Bytes, theirs: Bytes) -> Stop {
    let reads = sides.oracle.description().answers(READ.key);
    let role = if reads { Role::Oracle } else { Role::Implementation };
    let [a, b] = [&ours, &theirs].map(|bytes| {
        sides
            .ask(role, READ, &ToRead { bytes: bytes.clone(), ..ToRead::default() })
            .unwrap_or_default()
    });
    let finding =
        differing_entry(&a, &b).or_else(|| differing_definition(&a, &b)).unwrap_or_else(|| {
            let bit = first_differing_bit(&ours, &theirs, 0).unwrap_or_default();
            let summary = format!("the files differ from bit {bit}, in no record");
            Finding::divergence("bytes differ: outside records", summary)
        });
    let reproducer =
        Reproducer::default().with("implementation.bc", ours.0).with("llvm.bc", theirs.0);
    Finding { reproducer, ..finding }.into()
}

pub(crate) fn differing_definition(ours: &Reading, theirs: &Reading) -> Option<Finding> {
    let [ours, theirs] = [ours, theirs].map(|reading| {
        let details = reading.details.iter();
        let shared = details
            .clone()
            .flat_map(|all| all.block_infos.iter().flatten())
            .flat_map(|info| &info.definitions);
        shared.chain(details.flat_map(|all| &all.definitions))
    });
    let (a, b) = ours.zip(theirs).find(|(a, b)| a != b)?;
    let summary = format!("the files differ in an abbreviation: {a}, not {b}");
    Some(
        Finding::divergence(format!("bytes differ: abbreviation for {}", b.0.first()?), summary)
            .sides(a, b),
    )
}

fn differing_entry(ours: &Reading, theirs: &Reading) -> Option<Finding> {
    /// The block and the code of the offsets of the symbol table, and of the index of metadata.
    const OFFSETS: [(u32, u32); 2] = [(8, 13), (15, 38)];
    let mut blocks = Vec::new();
    for (index, (a, b)) in ours.entries.iter().zip(&theirs.entries).enumerate() {
        let code = if let Entry::Record(record) = b { Some(record.code) } else { None };
        // An offset only sums up what differs elsewhere.
        if a != b && blocks.last().copied().zip(code).is_none_or(|kind| !OFFSETS.contains(&kind)) {
            let block = blocks.last().map_or("the top level".into(), |id| format!("block {id}"));
            let place = code.map_or(block.clone(), |code| format!("{block}, record code {code}"));
            let bit = theirs.details.as_ref().and_then(|details| details.bits.get(index));
            let at = bit.map(|bit| format!(" at bit {bit}")).unwrap_or_default();
            let summary = format!("the files differ{at}, in {place}");
            let show = |entry: &Entry| match entry {
                Entry::Record(record) => format!("{entry}, abbreviation {:?}", record.abbreviation),
                _ => entry.to_string(),
            };
            return Some(
                Finding::divergence(format!("bytes differ: {place}"), summary)
                    .sides(show(a), show(b)),
            );
        }
        match b {
            Entry::Enter(block) => blocks.push(*block),
            Entry::End => drop(blocks.pop()),
            _ => {}
        }
    }
    None
}

pub(super) fn readings(ours: &Module, theirs: &Module) -> Result<(), Stop> {
    Matcher::new(ours, theirs).all().map_err(|Difference { what, sides: [a, b] }| {
        let summary = format!("a symbol's {what} is read as {a}, not {b}");
        Finding::divergence(format!("reading differs: {what}"), summary).sides(a, b).into()
    })
}

/// What two readings say differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The property, such as `type` or `linkage`.
    pub what: &'static str,
    /// What the first says, and the second.
    pub sides: [String; 2],
}

fn same<T: PartialEq + Debug>(what: &'static str, a: T, b: T) -> Result<(), Difference> {
    if a == b {
        Ok(())
    } else {
        Err(Difference { what, sides: [format!("{a:?}"), format!("{b:?}")] })
    }
}

/// Compares the symbols of two readings of one module, whose tables may be in any order. It leaves
/// out what LLVM's C API does not tell: `dso_local`, and the values of initializers.
pub struct Matcher<'a> {
    modules: [&'a Module; 2],
    /// For each type of the first that has been met, its twin.
    twins: HashMap<TypeId, TypeId>,
}

impl<'a> Matcher<'a> {
    /// Compares nothing yet.
    pub fn new(first: &'a Module, second: &'a Module) -> Self {
        Self { modules: [first, second], twins: HashMap::new() }
    }

    pub(super) fn all(mut self) -> Result<(), Difference> {
        let [a, b] = self.modules;
        let counts = |module: &Module| (module.variables.len(), module.functions.len());
        same("number of symbols", counts(a), counts(b))?;
        a.variables.iter().zip(&b.variables).try_for_each(|(a, b)| self.variables(a, b))?;
        a.functions.iter().zip(&b.functions).try_for_each(|(a, b)| self.functions(a, b))
    }

    /// A variable of the first, and one of the second.
    pub fn variables(&mut self, a: &Variable, b: &Variable) -> Result<(), Difference> {
        self.symbols(&a.symbol, &b.symbol)?;
        let traits = |one: &Variable| {
            (one.constant, one.initializer.is_some(), one.thread_local, one.externally_initialized)
        };
        same("kind of variable", traits(a), traits(b))
    }

    /// A function of the first, and one of the second.
    pub fn functions(&mut self, a: &Function, b: &Function) -> Result<(), Difference> {
        self.symbols(&a.symbol, &b.symbol)?;
        same("calling convention", a.calling_convention, b.calling_convention)?;
        same("body", a.defined, b.defined)
    }

    fn symbols(&mut self, a: &Symbol, b: &Symbol) -> Result<(), Difference> {
        same("name", &a.name, &b.name)?;
        self.types(a.ty, b.ty).inspect_err(|_| self.twins.clear())?;
        same("linkage", a.linkage, b.linkage)?;
        same("visibility", a.visibility, b.visibility)?;
        same("DLL storage class", a.dll_storage, b.dll_storage)?;
        same("unnamed_addr", a.unnamed_addr, b.unnamed_addr)?;
        same("address space", a.address_space, b.address_space)?;
        // The C API gives 32 bits of it.
        let low = |symbol: &Symbol| symbol.alignment.unwrap_or(0) as u32;
        same("alignment", low(a), low(b))?;
        same("section", &a.section, &b.section)
    }

    fn types(&mut self, a: TypeId, b: TypeId) -> Result<(), Difference> {
        let mut pairs = vec![(a, b)];
        while let Some((a, b)) = pairs.pop() {
            let earlier = self.twins.insert(a, b);
            if earlier == Some(b) {
                continue;
            }
            let [a, b] =
                [(0, a), (1, b)].map(|(side, id)| self.modules[side].types.get(id.index()));
            same("type", a.map(shape), b.map(shape))?;
            let (Some(a), Some(b)) = (a, b) else { continue };
            same("identity of a struct", earlier.is_some() && a.name().is_some(), false)?;
            pairs.extend(a.parts().zip(b.parts()));
        }
        Ok(())
    }
}

/// A type without the ids of its parts, and without its number.
fn shape(ty: &Type) -> Type {
    let mut shape = ty.map_parts(|_| TypeId(0));
    if let Type::Struct { name: Some(Name::Number(number)), .. }
    | Type::Opaque(Name::Number(number)) = &mut shape
    {
        *number = 0;
    }
    shape
}
