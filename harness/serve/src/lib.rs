//! Puts a Rust reader or writer under `bitparity run --impl`, or under an exported suite, by
//! serving version 1 of the protocol for it. It needs no LLVM.
//!
//! ```no_run
//! use bitparity_serve::{Entries, Server};
//!
//! fn read(file: &[u8], seen: &mut Entries) -> Result<(), String> {
//!     // Walk `file` with your reader, and report what it meets:
//!     seen.enter(8);
//!     seen.record(1, &[2], None);
//!     seen.end();
//!     Ok(())
//! }
//!
//! fn main() -> std::io::Result<()> {
//!     Server::new("my-reader", "0.3").reader(read).serve()
//! }
//! ```
//!
//! Standard output carries the protocol, so print to standard error. Let panics happen: bitparity
//! reports each as a crash, reduces its case, and starts the program again.

#![forbid(unsafe_code)]

use std::fmt::Display;
use std::io::{self, BufRead, Write};

use bitparity_model::Bytes;
pub use bitparity_model::stream;
use bitparity_protocol::{Call, Rejection, Service, Verb};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A file to read.
#[derive(Deserialize)]
struct ToRead {
    bytes: Bytes,
}

/// What a reader saw, and what stopped it.
#[derive(Serialize)]
struct Reading {
    entries: Vec<Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Rejection>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Enter(u32),
    End,
    Record(stream::Record),
}

/// What a writer made of a stream.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Output {
    Bytes(Bytes),
    Rejected(Rejection),
}

/// What a reader has met so far. Leave out BLOCKINFO and the definitions of abbreviations.
#[derive(Debug)]
pub struct Entries(Vec<Entry>);

impl Entries {
    /// The start of the block with this id.
    pub fn enter(&mut self, block: u32) {
        self.0.push(Entry::Enter(block));
    }

    /// A record. An array's elements are operands, and Char6 is given as ASCII.
    pub fn record(&mut self, code: u32, operands: &[u64], blob: Option<&[u8]>) {
        let (operands, blob) = (operands.to_vec(), blob.map(Bytes::from));
        self.0.push(Entry::Record(stream::Record { abbreviation: None, code, operands, blob }));
    }

    /// The end of the innermost block.
    pub fn end(&mut self) {
        self.0.push(Entry::End);
    }
}

/// A program under test. It takes part in the targets for which it is given a function.
#[must_use]
pub struct Server(Service);

impl Server {
    /// A program with this name and version, which answers nothing yet.
    pub fn new(name: &str, version: &str) -> Self {
        Self(Service::new(name, version))
    }

    /// Takes part in `roundtrip` and `decode` as a reader of bitstreams.
    ///
    /// `read` gets a whole file, which may be wrapped and may have any magic number. Its error
    /// means that it refuses the file; what it reported until then is compared too.
    pub fn reader<E: Display>(
        self,
        read: impl Fn(&[u8], &mut Entries) -> Result<(), E> + Clone + 'static,
    ) -> Self {
        let answer = move |file: &ToRead| {
            let mut seen = Entries(Vec::new());
            let error = read(&file.bytes, &mut seen).err().map(|why| Rejection::new(None, why));
            Ok(Reading { entries: seen.0, error })
        };
        self.consume("roundtrip", answer.clone()).consume("decode", answer)
    }

    /// Takes part in `roundtrip` as a writer. `write` gets a valid stream, and gives its file.
    pub fn writer<E: Display>(
        self,
        mut write: impl FnMut(&stream::Stream) -> Result<Vec<u8>, E> + 'static,
    ) -> Self {
        self.produce("roundtrip", move |stream| {
            Ok(match write(stream) {
                Ok(file) => Output::Bytes(Bytes(file)),
                Err(why) => Output::Rejected(Rejection::new(None, why)),
            })
        })
    }

    /// Declares that the reader gives a blob's bytes as the record's last operands.
    pub fn blobs_as_operands(self) -> Self {
        self.declare("blobs-as-operands")
    }

    /// Declares that the reader reports no entries for a file that it refuses.
    pub fn all_or_nothing(self) -> Self {
        self.declare("all-or-nothing")
    }

    /// Declares any extension of the protocol by its name, such as `checked-writes`.
    pub fn declare(mut self, extension: &str) -> Self {
        self.0.description.extensions.push(extension.into());
        self
    }

    /// Answers `produce` for any target, with types of your own that have the protocol's JSON, or
    /// with `serde_json::Value`. An error is the reason for skipping the case.
    pub fn produce<I, A>(
        self,
        target: &'static str,
        answer: impl FnMut(&I) -> Result<A, String> + 'static,
    ) -> Self
    where
        I: DeserializeOwned + 'static,
        A: Serialize + 'static,
    {
        Self(self.0.on(Call::new(Verb::Produce, target), answer))
    }

    /// Answers `consume` in the same way.
    pub fn consume<I, A>(
        self,
        target: &'static str,
        answer: impl FnMut(&I) -> Result<A, String> + 'static,
    ) -> Self
    where
        I: DeserializeOwned + 'static,
        A: Serialize + 'static,
    {
        Self(self.0.on(Call::new(Verb::Consume, target), answer))
    }

    /// Answers on standard output until standard input ends.
    pub fn serve(self) -> io::Result<()> {
        self.serve_on(io::stdin().lock(), io::stdout())
    }

    fn serve_on(mut self, requests: impl BufRead, replies: impl Write) -> io::Result<()> {
        self.0.serve(requests, replies)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_function_is_declared_and_answers_in_the_documented_form() {
        let server = Server::new("mine", "1")
            .reader(|file, seen| {
                seen.enter(8);
                seen.record(1, &[u64::MAX], Some(file));
                Err("no end")
            })
            .writer(|stream| Ok::<_, String>(stream.magic.to_vec()))
            .produce("layout", |input: &Value| Ok(input["datalayout"].clone()))
            .consume("module", |_: &String| Err::<(), _>("not yet".into()))
            .all_or_nothing()
            .declare("checked-writes");
        let requests = concat!(
            "\u{feff}{\"verb\":\"describe\",\"protocol\":1}\r\n\n",
            r#"{"verb":"consume","target":"decode","input":{"bytes":"00ff"}}"#,
            "\n",
            r#"{"verb":"produce","target":"roundtrip","input":{"magic":[1,2,3,4],"items":[]}}"#,
            "\n",
            r#"{"verb":"produce","target":"layout","input":{"datalayout":"e"}}"#,
            "\n",
            r#"{"verb":"consume","target":"module","input":""}"#,
        );
        let mut replies = Vec::new();
        server.serve_on(requests.as_bytes(), &mut replies).unwrap();
        let replies: Vec<Value> =
            replies.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
        let targets = json!({
            "roundtrip": ["consume", "produce"], "decode": ["consume"],
            "layout": ["produce"], "module": ["consume"],
        });
        assert_eq!(replies[0]["ok"]["targets"], targets);
        assert_eq!(replies[0]["ok"]["extensions"], json!(["all-or-nothing", "checked-writes"]));
        let record = json!({"record": {"code": 1, "operands": [u64::MAX], "blob": "00ff"}});
        let expected = [
            json!({"ok": {"entries": [{"enter": 8}, record], "error": {"message": "no end"}}}),
            json!({"ok": {"bytes": "01020304"}}),
            json!({"ok": "e"}),
            json!({"unsupported": "not yet"}),
        ];
        assert_eq!(replies[1..], expected);
    }
}
