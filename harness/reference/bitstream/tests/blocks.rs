//! Whole blocks: their lengths, and the readers that take them in another's place.

use bitparity_bitstream::{Dialect, Entry, Reader, Writer};

/// Blocks 8 to 10. Each has two words of header, and two of contents.
fn three_blocks() -> Vec<u8> {
    let mut writer = Writer::new(*b"TEST", Dialect::Standard).unwrap();
    for block in 8..=10 {
        writer.enter_block(block, 3).unwrap();
        writer.record(None, 1, &[0; 5], None).and_then(|()| writer.end_block()).unwrap();
    }
    writer.finish().unwrap()
}

/// Reads a block, and gives its id and the words that it took.
fn pass(reader: &mut Reader<'_>) -> (u32, u64) {
    loop {
        if let Entry::End { block, words } = reader.read().unwrap().unwrap() {
            return (block, words);
        }
    }
}

#[test]
fn the_end_of_a_block_gives_its_words() {
    // The record has 3 + 6 + 6 + 5 * 6 bits, and the end 3 more.
    assert_eq!(pass(&mut Reader::new(&three_blocks(), Dialect::Standard).unwrap()), (8, 2));
}

#[test]
fn a_reader_joins_a_fork_only_where_that_began() {
    let file = three_blocks();
    let mut reader = Reader::new(&file, Dialect::Standard).unwrap();
    let mut scout = reader.fork();
    pass(&mut scout);
    let mut fork = scout.fork();
    assert_eq!(pass(&mut fork).0, 9);

    assert!(!reader.join(&fork));
    assert_eq!(pass(&mut reader).0, 8);
    assert!(reader.join(&fork));
    assert_eq!(pass(&mut reader).0, 10);
}
