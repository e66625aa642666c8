//! Text as people save it.

/// The text in a file of UTF-8, or of UTF-16 with a byte order mark, without that mark.
pub fn decode(file: &[u8]) -> Result<String, String> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks();
        let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
        text.ok().filter(|_| odd.is_empty()).ok_or_else(|| "the text is broken UTF-16".into())
    };
    match file {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            Err("the file is bitcode already, and not text".into())
        }
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => Ok(text.into()),
            Err(error) => {
                let line = rest[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
                Err(format!("line {line}: the text is not UTF-8"))
            }
        },
    }
}
