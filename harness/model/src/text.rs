use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::Deref;

/// A name, which may be any bytes. In JSON it is a string, or `{"hex": "..."}` if it is not UTF-8.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Text(pub Vec<u8>);

impl Text {
    /// For a person, or for a look at its ASCII. Two different names may give the same.
    pub fn lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }

    /// Takes all its bytes away.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        &self.0
    }
}

macro_rules! conversions {
    ($($from:ty),*) => {$(
        impl From<$from> for Text {
            fn from(bytes: $from) -> Self {
                Self(bytes.into())
            }
        }
    )*};
}

conversions!(&str, String, &[u8], Vec<u8>);

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.0 == other.as_bytes()
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

#[cfg(feature = "serde")]
mod json {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Bytes;

    #[derive(Serialize, Deserialize)]
    #[serde(untagged, expecting = "a string, or {\"hex\": \"...\"}")]
    enum Spelled {
        Plain(String),
        Other { hex: Bytes },
    }

    impl Serialize for super::Text {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match str::from_utf8(&self.0) {
                Ok(text) => serializer.serialize_str(text),
                Err(_) => Spelled::Other { hex: Bytes(self.0.clone()) }.serialize(serializer),
            }
        }
    }

    impl<'de> Deserialize<'de> for super::Text {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(match Spelled::deserialize(deserializer)? {
                Spelled::Plain(text) => text.into(),
                Spelled::Other { hex } => Self(hex.0),
            })
        }
    }
}
