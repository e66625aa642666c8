//! A file as flat lists of steps and values, so that both writers are fed from the same memory.

use bitparity_bitstream::{Abbreviation, Dialect, Entry, Op, ReadError, Reader};

#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Kind {
    /// Block `id`; its value is the id width.
    Enter,
    End,
    /// Its values are pairs of encoding (0 for a literal) and data; `id` indexes `definitions`.
    Define,
    /// Under abbreviation `id` (0 for none); its values are the code and the operands.
    Record,
}

#[repr(C)]
pub(crate) struct Step<'a> {
    pub(crate) kind: Kind,
    pub(crate) id: u32,
    pub(crate) start: usize,
    pub(crate) count: usize,
    /// Null for none.
    blob: *const u8,
    size: usize,
    file: std::marker::PhantomData<&'a [u8]>,
}

impl<'a> Step<'a> {
    pub(crate) fn blob(&self) -> Option<&'a [u8]> {
        // SAFETY: `Script::of` took both from a slice of the file.
        (!self.blob.is_null()).then(|| unsafe { std::slice::from_raw_parts(self.blob, self.size) })
    }
}

pub(crate) struct Script<'a> {
    pub(crate) magic: [u8; 4],
    pub(crate) steps: Vec<Step<'a>>,
    pub(crate) values: Vec<u64>,
    pub(crate) definitions: Vec<Abbreviation>,
}

impl<'a> Script<'a> {
    pub(crate) fn of(file: &'a [u8]) -> Result<Self, ReadError> {
        let mut reader = Reader::new(file, Dialect::Standard)?;
        let (mut steps, mut values, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(entry) = reader.read()? {
            let start = values.len();
            let (kind, id, blob) = match entry {
                Entry::Skipped(_) => continue,
                Entry::End { .. } => (Kind::End, 0, None),
                Entry::Enter(header) => {
                    values.push(header.id_width.into());
                    (Kind::Enter, header.id, None)
                }
                Entry::Define { abbreviation, .. } => {
                    values.extend(abbreviation.0.iter().flat_map(pair));
                    definitions.push(abbreviation.clone());
                    (Kind::Define, definitions.len() as u32 - 1, None)
                }
                Entry::Record(record) => {
                    values.push(record.code.into());
                    values.extend(record.operands);
                    (Kind::Record, record.abbreviation.unwrap_or(0), record.blob)
                }
            };
            let (blob, size) =
                blob.map_or((std::ptr::null(), 0), |blob| (blob.as_ptr(), blob.len()));
            steps.push(Step {
                kind,
                id,
                start,
                count: values.len() - start,
                blob,
                size,
                file: Default::default(),
            });
        }
        Ok(Self { magic: reader.magic(), steps, values, definitions })
    }
}

fn pair(op: &Op) -> [u64; 2] {
    match *op {
        Op::Literal(value) => [0, value],
        Op::Fixed(width) => [1, width.into()],
        Op::Vbr(width) => [2, width.into()],
        Op::Array => [3, 0],
        Op::Char6 => [4, 0],
        Op::Blob => [5, 0],
        Op::ExtArray(last) => [6, last],
    }
}
