//! Writes a file again, in another form or for another build of LLVM.

use crate::bitcode::{self, Contents, Form, Producer, ReadOptions};
use crate::lto::Object;
use crate::spelling::Quoted;
use crate::{Error, Place, Release, Type, Types, text};

/// Reads a file of LLVM 16 to 23, and writes it in `form`: it lifts a stock file to the form of D150371,
/// or lowers one with fields. The producer is by default the file's own. Another release gets the
/// module through its text, and so refuses what it does not have.
///
/// Only the order of use lists is lost. A file that holds anything else which a module does not, such as
/// a summary, is refused.
pub fn convert(file: &[u8], producer: Option<&Producer>, form: Form) -> Result<Vec<u8>, Error> {
    let all = <[_; 1]>::try_from(bitcode::read(file, ReadOptions::default())?);
    let [contents] = all.map_err(|_| Error::not_modelled("a file of several modules"))?;
    let Contents { mut module, revision, signed_char, passed_over, .. } = contents;
    let (release, suffix) = Release::of_producer(&contents.producer).ok_or_else(|| {
        let producer = Quoted(contents.producer.as_bytes());
        Error::not_modelled(format!(
            "writing a file whose producer is {producer}, and not LLVM 16 to 23,"
        ))
    })?;
    if let Some((what, bit)) = passed_over {
        return Err(Error::new("not-modelled", format!("{what} would be lost")).at(Place::Bit(bit)));
    }
    let mut own = Producer::from(release);
    (own.suffix, own.revision, own.signed_char) =
        (suffix.into(), revision, signed_char.unwrap_or(own.signed_char));

    let table =
        (!module.assembly.is_empty()).then(|| Object::read(file).table?.read().ok()?).flatten();
    let rows = table.as_ref().and_then(|table| table.modules.first()?.get(module.order.len()..));
    module.assembly_symbols =
        rows.map(|rows| rows.iter().map(|row| (row.name.into(), row.flags)).collect());

    let producer = producer.unwrap_or(&own);
    if producer.release.major() != release.major() {
        if contents.form != Form::Stock {
            fields_hold(&module.types, producer.release)?;
        }
        let parsed = text::parse(&text::print(&module)?, "", producer.release);
        module = parsed.map_err(|error| {
            error.at(Place::Module).about(format_args!("for LLVM {}", producer.release))
        })?;
    }
    bitcode::write(&module, producer, form)
}

/// The fields that a file stores must be those of the release for which it is written.
fn fields_hold(types: &Types, release: Release) -> Result<(), Error> {
    let table: Vec<Type> = types.iter().map(|(_, ty)| ty.clone()).collect();
    let targets = types.iter().filter(|(_, ty)| matches!(ty, Type::Target { .. }));
    let stored: Vec<_> = targets.filter_map(|(id, _)| Some((id, types.stored(id).ok()?))).collect();
    let ids = Types::new(release).import(&table, stored.iter().copied());
    stored.iter().try_for_each(|(id, _)| ids[id.index()].clone().map(drop))
}
