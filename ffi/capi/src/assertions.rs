//! Tells whether an LLVM was built with assertions. No function of its API says so.

use bitparity_image::{Image, Loaded};

pub(crate) fn are_in(llvm: &Loaded) -> bool {
    Image::open(llvm.path()).is_ok_and(|image| match llvm.is_program() {
        // The shim beside it has assertions of its own. By default these checks go with LLVM's.
        true => image.defines("_ZN4llvm23EnableABIBreakingChecksE"),
        false => image.imports("__assert_fail"),
    })
}
