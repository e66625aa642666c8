//! Finds the bitstreams in a file, and names what may hold more and is not opened.

mod guess;
mod inner;
mod input;
mod objects;
mod offload;
mod part;
mod search;
mod shaders;
mod signs;
mod streams;

use bitparity_bitstream::{Dialect, Reader};
pub(crate) use guess::guess;
pub use input::Input;
pub(crate) use part::MAX_DEPTH;
pub use part::Part;
use search::{At, Search};
pub use signs::is_named_as_related;
pub(crate) use signs::is_near_magic;

/// The kind of container that bitstreams one after another are.
pub(crate) const CONCATENATED: &str = "several files joined";

/// What a file is, and the bitstreams in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opened<'a> {
    /// The kind of container, such as `an archive`; none for a bitstream on its own.
    pub container: Option<&'static str>,
    /// Those that were found.
    pub parts: Vec<Part<'a>>,
    /// For each thing that holds bitcode or is named as bitcode, and was not opened: what it is.
    pub unopened: Vec<String>,
}

impl Opened<'_> {
    /// Whether the file has nothing to do with bitcode.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.unopened.is_empty()
    }
}

/// For a file that a user has named. Any that is no known container is taken for a bitstream, since
/// one may have any magic number. The error says why a container cannot be opened, or that it holds
/// none.
pub fn open(input: &Input) -> Result<Opened<'_>, String> {
    let opened = look_into(input, true)?;
    match opened.container.filter(|_| opened.is_empty()) {
        Some(kind) => Err(format!("the file is {kind} with no bitcode in it")),
        None => Ok(opened),
    }
}

/// For a file that is met in a folder. One with no sign of bitcode comes out empty.
pub fn open_if_related(input: &Input) -> Result<Opened<'_>, String> {
    match input.path.as_deref().is_some_and(signs::is_named_as_bitcode) {
        true => open(input),
        false => look_into(input, false),
    }
}

/// As [`open`], but a file that seems to be something else than a bitstream is an error too.
pub fn open_known(input: &Input) -> Result<Opened<'_>, String> {
    let opened = open(input)?;
    let reads = |file| {
        Reader::new(file, Dialect::ExtArray).is_ok_and(|mut reader| {
            std::iter::from_fn(|| reader.skim().map(|entry| entry.map(drop)).transpose())
                .all(|entry| entry.is_ok())
        })
    };
    let alone = opened.parts.first().filter(|_| opened.container.is_none());
    match alone.and_then(|part| guess(&part.bytes).filter(|_| !reads(&part.bytes))) {
        Some(kind) => Err(format!("the file seems to be {kind}")),
        None => Ok(opened),
    }
}

/// Whether it is compressed or packed in a way that hides what it holds.
pub fn is_packed(input: &Input) -> bool {
    signs::packing(input.window()).is_some()
}

/// Whether a section of this name is for bitcode. In a module, Mach-O's has its segment before it.
pub(crate) fn is_for_bitcode(section: &str) -> bool {
    objects::purpose(section.rsplit(',').next().unwrap_or_default().as_bytes()).is_some()
}

fn look_into(input: &Input, is_wanted: bool) -> Result<Opened<'_>, String> {
    let (mut search, at) = (Search::new(input), At { window: input.window(), name: "", depth: 0 });
    let head = at.window.head();
    let is_damaged = signs::goes_on_as_bitcode(head) && is_near_magic(head);
    let (container, parts) = match search.container(at) {
        Some((kind, parts)) => (Some(kind), parts?),
        None if signs::is_bitcode(head) => match at.streams()? {
            parts if parts.len() > 1 => (Some(CONCATENATED), parts),
            _ => (None, at.whole()?),
        },
        None if is_wanted || is_damaged || signs::is_stream(head) => (None, search.as_stream(at)?),
        None => (None, search.by_name(at, input.path.as_deref().unwrap_or("".as_ref()))?),
    };
    Ok(Opened { container, parts, unopened: search.unopened })
}
