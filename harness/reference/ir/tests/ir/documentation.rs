use std::path::Path;
use std::{env, fs};

const START: &str = "<!-- target types: generated -->\n";
const END: &str = "<!-- end of target types -->";

#[test]
fn the_manual_has_the_current_table_of_target_types() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/layout.md");
    let manual = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = manual.split_once(START).unwrap();
    let (table, after) = rest.split_once(END).unwrap();
    let current = bitparity_ir::target_types::markdown();
    if env::var_os("BITPARITY_BLESS").is_some() {
        return fs::write(path, [before, START, &current, END, after].concat()).unwrap();
    }
    assert_eq!(table, current, "run `BITPARITY_BLESS=1 cargo test -p bitparity-ir`");
}
