//! Reads a symbol table. LLVM follows its offsets and indexes without a look at their bounds.
//!
//! It is an array of 32-bit words: a header, then rows for the modules, the comdats and the symbols,
//! and a further row for each symbol that is common or has a section.

use crate::Error;
use crate::structured::string_at;

/// The versions whose layout is known: that of LLVM 13 to 22, and that of 23.
const VERSIONS: [u32; 2] = [3, 4];
pub(crate) const HEADER_WORDS: usize = 19;
pub(crate) const MODULE_WORDS: usize = 3;
pub(crate) const COMDAT_WORDS: usize = 3;
/// The words of a symbol's row, and of its further one.
pub(crate) const ROW_WORDS: usize = 6;
/// From this version on, a further row has one more word: the upper half of a common symbol's size.
pub(crate) const WIDE_SIZES: u32 = 4;
pub(crate) const NO_COMDAT: u32 = u32::MAX;
const SELECTION_KINDS: u32 = 5;

/// What a linker is told of a file without reading its modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolTable<'a> {
    /// The triple of the first module.
    pub triple: &'a [u8],
    /// The name of its source file.
    pub source_filename: &'a [u8],
    /// The options for a COFF linker.
    pub linker_options: &'a [u8],
    /// The libraries that an ELF linker is to add.
    pub libraries: Vec<&'a [u8]>,
    /// The symbols of each module.
    pub modules: Vec<Vec<Row<'a>>>,
}

/// One symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row<'a> {
    /// Its name for the linker.
    pub name: &'a [u8],
    /// Its name in the module; empty if inline assembly defines it.
    pub ir_name: &'a [u8],
    /// The name and the selection kind of its comdat.
    pub comdat: Option<(&'a [u8], u32)>,
    /// Its visibility in the lowest two bits, and one bit for each other property.
    pub flags: u32,
    /// The size and alignment of a common symbol.
    pub common: [u32; 2],
    /// What a weak symbol of COFF falls back to.
    pub fallback: &'a [u8],
    /// Its section.
    pub section: &'a [u8],
}

type Word = [u8; 4];

fn broken(message: String) -> Error {
    Error::new("symbol-table", message)
}

struct Source<'a> {
    bytes: &'a [u8],
    strings: &'a [u8],
}

impl<'a> Source<'a> {
    fn string(&self, what: &str, offset: u32, length: u32) -> Result<&'a [u8], Error> {
        let found = string_at(self.strings, offset.into(), length.into());
        found.or((length == 0).then_some(&[])).ok_or_else(|| {
            let table = self.strings.len();
            broken(format!("{what} is {length} bytes at {offset}, but the strings are {table}"))
        })
    }

    fn rows<const N: usize>(
        &self,
        what: &str,
        offset: u32,
        count: u32,
    ) -> Result<Vec<[u32; N]>, Error> {
        let found = string_at(self.bytes, offset.into(), u64::from(count) * 4 * N as u64);
        let bytes = found.or((count == 0).then_some(&[])).ok_or_else(|| {
            let table = self.bytes.len();
            broken(format!("it has {count} {what} from byte {offset} on, but only {table} bytes"))
        })?;
        let rows: &[[Word; N]] = bytes.as_chunks().0.as_chunks().0;
        Ok(rows.iter().map(|row| row.map(u32::from_le_bytes)).collect())
    }
}

impl<'a> SymbolTable<'a> {
    /// None for a table that no release from 16 on would use: it makes its own from the modules.
    pub fn read(bytes: &'a [u8], strings: &'a [u8]) -> Result<Option<Self>, Error> {
        let source = Source { bytes, strings };
        let header = source.rows::<HEADER_WORDS>("header", 0, 1).ok().map(|rows| rows[0]);
        let Some(header) = header.filter(|all| VERSIONS.contains(&all[0]) && !strings.is_empty())
        else {
            return Ok(None);
        };
        let string = |what, at: usize| source.string(what, header[at], header[at + 1]);
        string("the name of its producer", 1)?;
        let modules = source.rows::<MODULE_WORDS>("modules", header[3], header[4])?;
        let comdats =
            source.rows("comdats", header[5], header[6])?.into_iter().map(|row| match row {
                [offset, length, kind @ ..SELECTION_KINDS] => {
                    Ok((source.string("the name of a comdat", offset, length)?, kind))
                }
                [.., kind] => Err(broken(format!("there is no kind of comdat with number {kind}"))),
            });
        let comdats: Vec<_> = comdats.collect::<Result<_, _>>()?;
        let symbols = source.rows("symbols", header[7], header[8])?;
        let further = match header[0] {
            ..WIDE_SIZES => source.rows("further rows", header[9], header[10])?,
            _ => {
                let rows = source.rows("further rows", header[9], header[10])?.into_iter();
                rows.map(|[size, _, a, b, c, d, e]| [size, a, b, c, d, e]).collect()
            }
        };
        let libraries = source.rows("libraries", header[17], header[18])?.into_iter();
        let libraries = libraries.map(|[at, length]| source.string("a library", at, length));
        let mut table = Self {
            triple: string("its triple", 11)?,
            source_filename: string("its source file", 13)?,
            linker_options: string("the linker's options", 15)?,
            libraries: libraries.collect::<Result<_, _>>()?,
            modules: Vec::new(),
        };
        let mut next = 0;
        for (index, [first, end, first_further]) in modules.into_iter().enumerate() {
            let own = symbols.get(first as usize..end as usize).filter(|_| first == next);
            let own = own.ok_or_else(|| {
                let count = symbols.len();
                broken(format!(
                    "module {index} has the symbols from {first} to {end}, but those from {next} \
                     to {count} are left"
                ))
            })?;
            let mut further = further.iter().skip(first_further as usize).copied();
            let rows = (first..).zip(own).map(|(number, &words)| {
                Row::read(&source, words, &comdats, &mut further)
                    .map_err(|error| error.about(format_args!("symbol {number}")))
            });
            table.modules.push(rows.collect::<Result<_, _>>()?);
            next = end;
        }
        Ok(Some(table))
    }
}

impl<'a> Row<'a> {
    fn read(
        source: &Source<'a>,
        [name, length, ir_name, ir_length, comdat, flags]: [u32; ROW_WORDS],
        comdats: &[(&'a [u8], u32)],
        further: &mut impl Iterator<Item = [u32; ROW_WORDS]>,
    ) -> Result<Self, Error> {
        if flags & flag::VISIBILITY == flag::VISIBILITY {
            return Err(broken("there is no visibility with number 3".into()));
        }
        let comdat = (comdat != NO_COMDAT).then(|| {
            let message = || format!("it is in comdat {comdat}, but there are {}", comdats.len());
            comdats.get(comdat as usize).copied().ok_or_else(|| broken(message()))
        });
        let more = match flags & flag::FURTHER {
            0 => [0; ROW_WORDS],
            _ => further.next().ok_or_else(|| broken("its further row is missing".into()))?,
        };
        Ok(Self {
            name: source.string("its name", name, length)?,
            ir_name: source.string("its name in the module", ir_name, ir_length)?,
            comdat: comdat.transpose()?,
            flags,
            common: [more[0], more[1]],
            fallback: source.string("its fallback", more[2], more[3])?,
            section: source.string("its section", more[4], more[5])?,
        })
    }
}

pub(crate) mod flag {
    pub(crate) const VISIBILITY: u32 = 3;
    /// The symbol has a further row.
    pub(crate) const FURTHER: u32 = 1 << 2;
    pub(crate) const UNDEFINED: u32 = 1 << 3;
    pub(crate) const WEAK: u32 = 1 << 4;
    pub(crate) const COMMON: u32 = 1 << 5;
    pub(crate) const INDIRECT: u32 = 1 << 6;
    pub(crate) const USED: u32 = 1 << 7;
    pub(crate) const THREAD_LOCAL: u32 = 1 << 8;
    /// The linker may leave it out of its own table.
    pub(crate) const OMITTABLE: u32 = 1 << 9;
    pub(crate) const GLOBAL: u32 = 1 << 10;
    /// It is of no concern to the linker.
    pub(crate) const INTERNAL: u32 = 1 << 11;
    pub(crate) const UNNAMED_ADDR: u32 = 1 << 12;
    pub(crate) const FUNCTION: u32 = 1 << 13;
}
