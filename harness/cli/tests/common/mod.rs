//! What the test programs share.

pub(crate) mod flips;
pub(crate) mod mistakes;
pub(crate) mod upgrades;

use std::path::Path;

use bitparity_bitstream::{Dialect, Wrapper, read_stream, write_stream};
use bitparity_cases::roundtrip::{Output, WRITE};
use bitparity_inspect::check::{Judges, Report, check};
use bitparity_inspect::container::{self, Input, Opened, Part};
use bitparity_inspect::dump::{Style, dump};
use bitparity_inspect::listing::assemble;
use bitparity_linked::{Host, oracle};
use bitparity_model::Bytes;
use bitparity_protocol::Implementation;
use bitparity_protocol::file::{DIGEST, Digest};

/// What `check` says of a file, with this oracle or with none.
pub(crate) fn checked(file: &[u8], llvm: Option<&mut dyn Implementation>) -> Report {
    let (input, oracles) = (Input::from(file.to_vec()), llvm.into_iter().collect());
    let mut judges = Judges { oracles, ..Judges::default() };
    check(String::new(), &input, container::open(&input), &mut judges).unwrap()
}

/// Reads a real file, and asserts that LLVM reads the same and that both writers rebuild it byte
/// for byte. Returns the digest of its records.
pub(crate) fn read_and_rewrite(path: &Path) -> Digest {
    let name = path.display().to_string();
    let file = Bytes(std::fs::read(path).unwrap_or_else(|error| panic!("{name}: {error}")));
    let mut llvm = oracle(Host::Fuzzer);
    let report = checked(&file, None);
    assert_eq!(report.digest, DIGEST.ask(&mut llvm, &file).unwrap().digest, "{name}");

    let stream = read_stream(&file, Dialect::Standard).unwrap();
    let Output::Bytes(Bytes(theirs)) = WRITE.ask(&mut llvm, &stream).unwrap() else {
        panic!("{name}")
    };
    let cpu_type = Wrapper::strip(&file).unwrap().0.and_then(|wrapper| wrapper.cpu_type);
    for (who, bytes) in
        [("LLVM", theirs), ("we", write_stream(&stream, Dialect::Standard).unwrap())]
    {
        let mut rebuilt =
            cpu_type.and_then(|cpu_type| Wrapper::wrap(&bytes, cpu_type)).unwrap_or(bytes);
        if cpu_type.is_some() && file.len().is_multiple_of(16) {
            rebuilt.resize(rebuilt.len().next_multiple_of(16), 0);
        }
        assert!(rebuilt == *file, "{who} wrote {name} differently");
    }
    report.digest
}

/// The dump of a raw or wrapped file, and the file that `asm` makes of that.
pub(crate) fn dump_then_asm(file: &[u8]) -> (String, Vec<u8>) {
    let parts = vec![Part { name: String::new(), start: 0, bytes: file.into() }];
    let mut text = Vec::new();
    dump(&Opened { parts, ..Opened::default() }, Style::Text, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let again = assemble(text.lines().map(Ok), false).unwrap_or_else(|why| panic!("{why}\n{text}"));
    (text, again.file)
}
