//! The answers that an installed `llvm-tblgen` can give. Nothing here may call the reference.
//!
//! Every error is a reason to decline a question.

#![forbid(unsafe_code)]

mod cache;
mod definitions;
mod installed;
mod output;
mod records;

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use bitparity_cases::intrinsic::{Encoded, Installed, Language, ValueType, spell, types_of};
use bitparity_model::intrinsics::{Declared, Definition, Tables};
use installed::DEFINITIONS;
pub use installed::TableGen;
use serde::Serialize;
use serde::de::DeserializeOwned;

impl TableGen {
    /// The one of exactly this version among an LLVM's programs. In a build tree, its definitions are those
    /// of the source.
    pub fn find(version: &str, programs: Option<&Path>) -> Result<Self, String> {
        let major = version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0);
        let within = |programs: &Path| {
            let told = Command::new(programs.join("llvm-config"))
                .arg("--includedir")
                .stdin(Stdio::null())
                .output();
            let told =
                told.ok().map(|told| PathBuf::from(String::from_utf8_lossy(&told.stdout).trim()));
            let mut folders = [programs.with_file_name("include")]
                .into_iter()
                .chain(told)
                .filter(|folder| folder.is_absolute());
            let (source, include) = folders.find_map(|folder| {
                Some((fs::read_to_string(folder.join(DEFINITIONS)).ok()?, folder))
            })?;
            let (language, own) = Default::default();
            let found = Self {
                program: programs.join("llvm-tblgen"),
                include,
                major,
                source,
                language,
                own,
            };
            let said = found.run("--version", "").ok()?.stdout;
            let is_own = String::from_utf8_lossy(&said)
                .split(|c: char| !c.is_ascii_digit() && c != '.')
                .any(|v| v == version);
            is_own.then_some(found)
        };
        programs.and_then(within).ok_or_else(|| {
            "it has no llvm-tblgen; `scripts/install-llvm tablegen` gets 16's, 19's and 22's".into()
        })
    }

    /// Its definitions. They are read once, and then kept in the user's cache folder.
    pub fn installed(&self) -> Result<Installed, String> {
        self.cached("intrinsics", || self.read_definitions())
    }

    /// What its definitions are written in.
    pub fn language(&self) -> Result<&Language, String> {
        let load = || self.cached("language", || Ok(self.installed()?.language));
        self.language.get_or_init(load).as_ref().map_err(Clone::clone)
    }

    /// The size in bits of each of these value types, if it has one.
    pub fn sizes(&self, names: &[String]) -> Result<Vec<Option<u64>>, String> {
        names.iter().map(|name| Ok(Some(self.value_type(name)?.bits).filter(|&n| n > 0))).collect()
    }

    /// Its own tables, with no other word than that of the intrinsic at `index`.
    pub fn entry(&self, index: usize) -> Result<Tables, String> {
        let load = || match self.cached("tables", || self.own_tables())? {
            Encoded::Accepted { tables, .. } => Ok(tables),
            _ => Err(format!("llvm-tblgen makes no tables of {DEFINITIONS}")),
        };
        let Tables { words, long } = self.own.get_or_init(load).as_ref()?;
        let word = *words.get(index).ok_or("its tables are shorter than libLLVM's")?;
        Ok(Tables { words: vec![word, 0], long: long.clone() })
    }

    pub(crate) fn value_type(&self, name: &str) -> Result<&ValueType, String> {
        let record = self.language()?.value_types.iter().find(|ty| ty.name == name);
        Ok(record.ok_or("it has no such value type")?)
    }

    /// Workers are started again and again, and each would otherwise spend seconds on this.
    fn cached<T: Serialize + DeserializeOwned>(
        &self,
        what: &str,
        make: impl FnOnce() -> Result<T, String>,
    ) -> Result<T, String> {
        cache::load(self, what)
            .map_or_else(|| make().inspect(|new| cache::save(self, what, new)), Ok)
    }

    fn read_definitions(&self) -> Result<Installed, String> {
        let output = self.run("--print-records", &definitions::keeping_arguments(&self.source))?;
        if !output.status.success() {
            return Err(format!("llvm-tblgen refuses {DEFINITIONS}: {}", output::words(&output)));
        }
        let text = String::from_utf8_lossy(&output.stdout);
        definitions::read(&records::Records::parse(&text), self.major)
    }

    /// The tables of its own definitions, from the file as it is installed.
    pub fn own_tables(&self) -> Result<Encoded, String> {
        let used = self.language()?.value_types.iter().filter(|ty| ty.used);
        self.tables(&self.source, used.map(|ty| &*ty.name).collect())
    }

    /// The tables of these definitions.
    pub fn encode(&self, definitions: &[Definition]) -> Result<Encoded, String> {
        let names = definitions.iter().flat_map(types_of).filter_map(|ty| match ty {
            Declared::Value(name) => Some(name.as_str()),
            _ => None,
        });
        // LLVM 16 has no macro that leaves its own intrinsics out, so the text is cut.
        let ends = ["\n#ifndef TEST_INTRINSICS_SUPPRESS_DEFS", "\ndef int_"];
        let end = ends.iter().find_map(|mark| self.source.find(mark));
        let classes = &self.source[..end.ok_or("its definitions have no intrinsic")?];
        let records = spell::records(definitions, self.major);
        self.tables(&format!("{classes}\n{records}"), names.collect())
    }

    pub(crate) fn tables(
        &self,
        input: &str,
        value_types: BTreeSet<&str>,
    ) -> Result<Encoded, String> {
        let mut uncoded = Vec::new();
        for name in value_types {
            if self.value_type(name)?.coded == Some(false) {
                uncoded.push(name.into());
            }
        }
        output::read(&self.run("-gen-intrinsic-impl", input)?, uncoded)
    }

    fn run(&self, action: &str, input: &str) -> Result<Output, String> {
        let run = || {
            let mut child = (Command::new(&self.program).arg(action).arg("-I").arg(&self.include))
                // Its crashes are routine here, and a symbolized stack takes seconds.
                .env("LLVM_DISABLE_SYMBOLIZATION", "1")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            // It reads all of its input before it writes, so neither pipe can fill up meanwhile.
            child.stdin.take().expect("it is piped").write_all(input.as_bytes())?;
            child.wait_with_output()
        };
        run().map_err(|error: std::io::Error| format!("{}: {error}", self.program.display()))
    }
}
