use crate::read::{ReadError, ReadRule};

pub(crate) const MAGIC: [u8; 4] = 0x0B17_C0DE_u32.to_le_bytes();
const HEADER_BYTES: u32 = 20;

/// The header that Apple's targets put before a bitstream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wrapper {
    /// Zero in every file that LLVM writes.
    pub version: u32,
    /// The byte at which the stream starts.
    pub offset: u32,
    /// The stream's length in bytes.
    pub size: u32,
    /// The Mach-O CPU type. LLVM reads a file that ends before this field.
    pub cpu_type: Option<u32>,
}

impl Wrapper {
    /// Splits a file into its wrapper, if it has one, and its stream.
    pub fn strip(file: &[u8]) -> Result<(Option<Self>, &[u8]), ReadError> {
        if !file.starts_with(&MAGIC) {
            return Ok((None, file));
        }
        let (words, _) = file.as_chunks::<4>();
        let word = |index: usize| words.get(index).map(|&bytes| u32::from_le_bytes(bytes));
        let (Some(version), Some(offset), Some(size)) = (word(1), word(2), word(3)) else {
            return Err(ReadError::before_stream(
                0,
                ReadRule::WrapperCutShort { file: file.len() },
            ));
        };
        match file.get(offset as usize..).and_then(|rest| rest.get(..size as usize)) {
            Some(stream) => Ok((Some(Self { version, offset, size, cpu_type: word(4) }), stream)),
            None => {
                let rule = ReadRule::WrapperPastEnd { offset, size, file: file.len() };
                Err(ReadError::before_stream(64, rule))
            }
        }
    }

    /// Puts a header before a stream; none if the stream is too long for its 32-bit size. To match
    /// LLVM, pad the result with zeros to a multiple of 16 bytes. Metal does not.
    pub fn wrap(stream: &[u8], cpu_type: u32) -> Option<Vec<u8>> {
        let size = u32::try_from(stream.len()).ok()?;
        let mut file = MAGIC.to_vec();
        file.extend([0, HEADER_BYTES, size, cpu_type].into_iter().flat_map(u32::to_le_bytes));
        file.extend_from_slice(stream);
        Some(file)
    }
}
