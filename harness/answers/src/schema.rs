//! The reference's answers to the `schema` target.

use bitparity_bitstream::{Abbreviation, Dialect, Item, Op, Stream, Writer, read_stream};
use bitparity_cases::schema::{
    CONSUME, Consumed, Data, PRODUCE, Produced, ToConsume, ToProduce, file,
};
use bitparity_ir::bitcode::{self, Form};
use bitparity_ir::structured::{Field, StringTable};
use bitparity_ir::{Release, convert, structured};
use bitparity_model::Bytes;
use bitparity_protocol::{Outcome, Rejection, Service};

use crate::module::{import, outcome, producer};

type Failure = Box<dyn std::error::Error>;

pub(super) fn register(service: Service, release: Release) -> Service {
    service.on(PRODUCE, move |input| produce(input, release)).on(CONSUME, consume)
}

fn rejected<T>(result: Result<T, Failure>) -> Outcome<T> {
    result.map_err(|error| Rejection::new(Some("structured-data"), error)).into()
}

fn produce(input: &ToProduce, release: Release) -> Result<Outcome<Produced>, String> {
    let bytes = match input {
        ToProduce::Data(data) => rejected(write(data)),
        ToProduce::Module { module, form, revision } => outcome(
            import(module, release)
                .and_then(|module| bitcode::write(&module, &producer(release, revision), *form)),
        )?,
    };
    Ok(match bytes {
        Outcome::Accepted(bytes) => {
            let stream = read_stream(&bytes, Dialect::ExtArray).map_err(Failure::from);
            rejected(stream.map(|stream| Produced { bytes: Bytes(bytes), stream }))
        }
        Outcome::Rejected(rejection) => Outcome::Rejected(rejection),
    })
}

fn write(data: &Data) -> Result<Vec<u8>, Failure> {
    let (mut out, mut strings) =
        (Writer::new(file::MAGIC, Dialect::Standard)?, StringTable::default());
    data.earlier_strings.iter().for_each(|string| _ = strings.add(string));
    out.enter_block(file::DATA_BLOCK, file::ID_WIDTH)?;
    let mut abbreviation = None;
    if data.abbreviated {
        let mut ops = vec![Op::Literal(file::CODE.into())];
        ops.extend(structured::abbreviation(&data.schema, data.type_bits, &mut strings)?);
        abbreviation = Some(out.define(&Abbreviation(ops))?);
    }
    for fields in data.records() {
        out.record(abbreviation, file::CODE, &structured::encode(&fields, &mut strings)?, None)?;
    }
    out.end_block()?;
    out.enter_block(file::STRTAB_BLOCK, file::ID_WIDTH)?;
    let blob = out.define(&Abbreviation(vec![Op::Literal(file::CODE.into()), Op::Blob]))?;
    out.record(Some(blob), file::CODE, &[], Some(strings.bytes()))?;
    out.end_block()?;
    Ok(out.finish()?)
}

fn consume(input: &ToConsume) -> Result<Outcome<Consumed>, String> {
    match input {
        ToConsume::Data(file) => Ok(rejected(read(file).map(Consumed::Records))),
        ToConsume::Lower(file) => {
            outcome(convert(file, None, Form::Stock).map(Bytes).map(Consumed::Lowered))
        }
    }
}

fn read(file: &[u8]) -> Result<Vec<Vec<Field>>, Failure> {
    let Stream { items, .. } = read_stream(file, Dialect::Standard)?;
    let mut records: Vec<_> = items
        .iter()
        .filter_map(|item| if let Item::Record(record) = item { Some(record) } else { None })
        .collect();
    let strings =
        records.pop().and_then(|last| last.blob.as_ref()).ok_or("there is no string table")?;
    Ok(records
        .iter()
        .map(|record| structured::decode(&record.operands, strings))
        .collect::<Result<_, _>>()?)
}
