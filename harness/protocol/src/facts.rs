//! What an oracle tells generators. The targets say which facts there are.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

/// Facts by their names, each as JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts(BTreeMap<String, Box<RawValue>>);

/// The name of a fact of type `T`.
pub struct Fact<T>(&'static str, PhantomData<fn() -> T>);

/// The targets whose facts are too large to give at every start. [`FACTS`](crate::FACTS) gives them.
pub const ON_REQUEST: Fact<Vec<String>> = Fact::new("on_request");

impl<T> Fact<T> {
    /// The fact with this name on the wire.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

impl Facts {
    /// A fact's value, which is empty if it is not given.
    pub fn get<T: DeserializeOwned + Default>(&self, Fact(name, _): Fact<T>) -> Result<T, String> {
        let value = self.0.get(name).map(|json| serde_json::from_str(json.get())).transpose();
        value.map(Option::unwrap_or_default).map_err(|why| format!("in the fact `{name}`: {why}"))
    }

    /// Gives a fact its value.
    pub fn set<T: Serialize>(&mut self, Fact(name, _): Fact<T>, value: &T) {
        self.0.insert(name.into(), to_raw_value(value).expect("facts are plain data"));
    }
}
