//! The reference's answers to the `program` target.

use std::num::NonZero;

use bitparity_cases::program::{JUDGE, READ, Source, ToWrite, WRITE, Written, bare};
use bitparity_ir::bitcode::{self, Form, Producer, ReadOptions, SILENT};
use bitparity_ir::{Error, Release, problems, text};
use bitparity_protocol::Service;

use crate::module::{outcome, producer};

pub(super) fn register(service: Service, release: Release) -> Service {
    service
        .on(READ, move |file| outcome(read(file, release)))
        .on(JUDGE, move |source| outcome(judge(source, release)))
        .on(WRITE, move |ToWrite { text, revision }| {
            outcome(write(text, &producer(release, revision)))
        })
}

fn judge(source: &Source, release: Release) -> Result<(), Error> {
    let errors = match source {
        Source::Text(text) => problems(&text::parse(text, "", release)?),
        Source::File(file) => {
            let all = bitcode::examine(file, release).into_iter();
            all.filter(|error| !SILENT.contains(&error.rule())).collect()
        }
    };
    errors.into_iter().next().map_or(Ok(()), Err)
}

fn write(text: &str, producer: &Producer) -> Result<Written, Error> {
    let file = bitcode::write(&text::parse(text, "", producer.release)?, producer, Form::Stock)?;
    Ok(Written { file: bitparity_model::Bytes(file), printed: String::new() })
}

fn read(file: &[u8], release: Release) -> Result<String, Error> {
    // So that LLVM judges what a large module gets.
    let threads = NonZero::new(1 + file.len() / 4 % 3);
    let options = ReadOptions { release: Some(release), threads, ..ReadOptions::default() };
    Ok(bare(text::print(&bitcode::read(file, options)?[0].module)?.as_bytes()))
}
