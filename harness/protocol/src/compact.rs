//! The frames that stand for lines of JSON between a program and a worker of the very same build.
//!
//! Their contents are in Borsh, which holds no names. So this is no part of the protocol: it changes with
//! any type that is sent.

use std::io::{self, Read};

use borsh::{BorshDeserialize, BorshSerialize};

use crate::wire::Envelope;
use crate::{Key, Verb};

/// The first byte of a frame. No line of JSON has it.
pub const START: u8 = 0xff;

/// The bytes before a frame's contents: [`START`], their length, and the mark.
const HEADER: usize = 1 + 4 + 8;

/// The extension that a worker declares if it takes the frames of this build.
pub fn extension(build: &str) -> String {
    format!("frames-of-{build}")
}

/// How the values of one call are packed and unpacked.
pub(crate) struct Codec<I, A> {
    pub(crate) pack_input: fn(&I, &mut Vec<u8>),
    pub(crate) unpack_input: fn(&[u8]) -> io::Result<I>,
    pub(crate) pack_answer: fn(&Envelope<&A>, &mut Vec<u8>),
    pub(crate) unpack_answer: fn(&[u8]) -> io::Result<Envelope<A>>,
}

impl<I, A> Codec<I, A>
where
    I: BorshSerialize + BorshDeserialize,
    A: BorshSerialize + BorshDeserialize,
{
    pub(crate) const BORSH: Self = Self {
        pack_input: pack,
        unpack_input: borsh::from_slice,
        pack_answer: |answer, out| pack(answer, out),
        unpack_answer: borsh::from_slice,
    };
}

pub(crate) fn pack<T: BorshSerialize>(value: &T, out: &mut Vec<u8>) {
    value.serialize(out).expect("questions and answers are plain data");
}

/// Appends a frame. `contents` appends those, and gives the mark: a number for the other end's own use.
pub(crate) fn write(out: &mut Vec<u8>, contents: impl FnOnce(&mut Vec<u8>) -> u64) {
    let start = out.len();
    out.extend([START; HEADER]);
    let mark = contents(out);
    let length = u32::try_from(out.len() - start - HEADER).unwrap_or(u32::MAX);
    out[start + 1..][..4].copy_from_slice(&length.to_le_bytes());
    out[start + 5..][..8].copy_from_slice(&mark.to_le_bytes());
}

/// Appends the frame for a question, whose input `input` appends.
pub fn write_request(key: Key, input: &dyn Fn(&mut Vec<u8>), out: &mut Vec<u8>) {
    write(out, |out| {
        pack(&(key.verb, key.target), out);
        input(out);
        0
    });
}

/// The verb, the target and the input of a request.
pub(crate) fn request(mut contents: &[u8]) -> io::Result<(Verb, &[u8], &[u8])> {
    let (verb, length) = <(Verb, u32)>::deserialize(&mut contents)?;
    let parts = contents.split_at_checked(length as usize).ok_or(io::ErrorKind::InvalidData)?;
    Ok((verb, parts.0, parts.1))
}

/// Replaces `contents` with those of the next frame, if there are at most `limit`, and gives its mark.
/// Anything else is `InvalidData`, and `contents` then has its start.
pub fn read(from: &mut impl Read, contents: &mut Vec<u8>, limit: u32) -> io::Result<u64> {
    let mut header = [0; HEADER];
    contents.clear();
    from.read_exact(&mut header)?;
    let (start, length, mark) = borsh::from_slice::<(u8, u32, u64)>(&header)?;
    if start != START || length > limit {
        contents.extend(header);
        return Err(io::ErrorKind::InvalidData.into());
    }
    contents.resize(length as usize, 0);
    from.read_exact(contents).inspect_err(|_| contents.clear()).map(|()| mark)
}
