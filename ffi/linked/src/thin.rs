//! Answers the one question of the `program` target that needs C++.

use bitparity_cases::program::ToThin;
use bitparity_model::Bytes;
use bitparity_protocol::{Outcome, Rejection};

use crate::shim;

pub(crate) fn rewrite(input: &ToThin) -> Outcome<Bytes> {
    unsafe extern "C" fn give(to: &mut (bool, Vec<u8>), is_file: bool, at: *const u8, size: usize) {
        // SAFETY: the shim passes bytes that last as long as this call.
        *to = (is_file, unsafe { shim::slice(at, size) }.to_vec());
    }
    let (file, mut answer) = (&input.file, (false, Vec::new()));
    // SAFETY: the shim keeps no pointer.
    unsafe { shim::bp_thin(file.as_ptr(), file.len(), input.is_imported, &mut answer, give) };
    match answer {
        (true, file) => Outcome::Accepted(Bytes(file)),
        (false, words) => Outcome::Rejected(Rejection::new(None, String::from_utf8_lossy(&words))),
    }
}
