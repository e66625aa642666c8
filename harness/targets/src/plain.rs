//! Which cases are *plain*: so small and ordinary that a [complete](bitparity_protocol::COMPLETE)
//! implementation must answer them.
//!
//! A skip compares nothing, so a fault that makes a side decline would otherwise pass unseen. These
//! tests look only at the case, and err towards "not plain".

use bitparity_model::module::{Module, Value};

/// The most types, fields of a stream or bytes of a text that a plain case has. No limit of the
/// reference's is within reach of so few.
pub(crate) const SIZE: usize = 500;

/// With these a text can say nothing but types, variables and declarations.
const WORDS: &str = "global constant declare external internal private weak common hidden protected \
    zeroinitializer undef poison null true false void ptr half float double x vscale ...";

/// Whether a name is `f`, `g` or `h`, a number, or both. LLVM gives none of those a meaning.
fn is_symbol(name: &str) -> bool {
    name.strip_prefix(['f', 'g', 'h']).unwrap_or(name).bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn module(module: &Module) -> bool {
    module.types.len() <= SIZE
        && module.symbols().all(|symbol| is_symbol(&symbol.name.lossy()))
        && module.functions.iter().all(|function| !function.defined)
        && module.constants.iter().all(|constant| constant.value != Value::Unmodelled)
}

pub(crate) fn module_text(text: &str) -> bool {
    let is_plain = |word: &str| match word.as_bytes() {
        [] => true,
        [b'@', _, ..] => is_symbol(&word[1..]),
        [b'%' | b'-' | b'0'..=b'9', rest @ ..] => {
            rest.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'.')
        }
        [b'i', width @ ..] if width.iter().all(u8::is_ascii_digit) => true,
        _ => WORDS.split(' ').any(|known| known == word),
    };
    text.len() <= SIZE && text.split(|c| " \n=,(){}[]<>".contains(c)).all(is_plain)
}

/// With one name, no struct can hold itself.
pub(crate) fn type_text(text: &str) -> bool {
    text.len() <= SIZE && text.matches('%').count() == 1 && !text.contains(['"', '@'])
}
