//! The lines of JSON that pass between processes.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::{Input, Key, NoAnswer, VERSION, text};

/// How many bytes of a line a message shows.
const EXCERPT: usize = 240;

#[derive(Deserialize)]
pub(super) struct Request<'a> {
    pub(super) verb: &'a str,
    #[serde(default)]
    pub(super) target: &'a str,
    /// As JSON.
    #[serde(borrow, default, deserialize_with = "raw")]
    pub(super) input: Option<&'a str>,
}

fn raw<'a, D: Deserializer<'a>>(from: D) -> Result<Option<&'a str>, D::Error> {
    Ok(Option::<&RawValue>::deserialize(from)?.map(RawValue::get))
}

#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Envelope<A> {
    Ok(A),
    Unsupported(String),
    /// The request itself was not understood.
    Error(String),
}

impl<A> Envelope<A> {
    pub(super) fn open(self) -> Result<A, NoAnswer> {
        match self {
            Self::Ok(answer) => Ok(answer),
            Self::Unsupported(why) => Err(NoAnswer::Unsupported(why)),
            Self::Error(why) => Err(NoAnswer::Broken(format!("a request was refused: {why}"))),
        }
    }
}

/// The line that opens every conversation.
pub fn describe_request() -> String {
    format!("{{\"verb\":\"describe\",\"protocol\":{VERSION}}}\n")
}

/// Appends the line for a question.
pub fn write_request(key: Key, input: &dyn Input, line: &mut Vec<u8>) {
    line.extend_from_slice(b"{\"verb\":");
    key.verb.write_json(line);
    line.extend_from_slice(b",\"target\":");
    key.target.write_json(line);
    line.extend_from_slice(b",\"input\":");
    input.write_json(line);
    line.extend_from_slice(b"}\n");
}

/// Reads the line that answers a question.
pub fn parse_reply<A: DeserializeOwned>(line: &[u8]) -> Result<A, NoAnswer> {
    let broken = |why| format!("a reply breaks the protocol: {why}\n  reply: {}", excerpt(line));
    match serde_json::from_str(&text(line).map_err(|why| NoAnswer::Broken(broken(why)))?) {
        Ok(envelope) => Envelope::open(envelope),
        Err(error) => {
            let why = match error.is_data() {
                true => error.to_string(),
                false => {
                    format!("it is not one line of JSON ({error}); print logs to standard error")
                }
            };
            // The column is of little use if the excerpt ends before it.
            let from = if error.column() > EXCERPT { error.column() - EXCERPT / 2 } else { 0 };
            let shown = excerpt(line.get(from..).unwrap_or(line));
            let cut = if from > 0 { "..." } else { "" };
            Err(NoAnswer::Broken(format!(
                "a reply breaks the protocol: {why}\n  reply: {cut}{shown}"
            )))
        }
    }
}

/// Whether a line is the reply that this crate would write for `answer`.
pub(super) fn spells(line: &[u8], answer: &dyn Input) -> bool {
    let mut json = Vec::with_capacity(line.len());
    answer.write_json(&mut json);
    line.strip_prefix(b"{\"ok\":").and_then(|rest| rest.strip_suffix(b"}\n")) == Some(&json)
}

/// The start of a line, for a message.
pub fn excerpt(line: &[u8]) -> String {
    let line = line.trim_ascii();
    let cut = if line.len() > EXCERPT { "..." } else { "" };
    format!("{}{cut}", String::from_utf8_lossy(&line[..line.len().min(EXCERPT)]))
}
