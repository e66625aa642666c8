//! Rebuilds the crate when a file joins or leaves the corpus.

fn main() {
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed=entropy");
}
