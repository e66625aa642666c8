// The C interface to LLVM's bitstream classes and to its lazy reader. `src/shim.rs` declares the same.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

// One operand of an abbreviation: encoding 0 for a literal, else the encoding in the stream.
struct bp_op {
  uint64_t value;
  uint64_t encoding;
};

// What the reader reports as it goes. Pointers are valid only during the call.
struct bp_visitor {
  void *self;
  void (*enter)(void *, uint64_t bit, uint32_t block, uint32_t width, uint32_t words);
  void (*skipped)(void *, uint64_t bit, uint32_t block);
  void (*end)(void *, uint64_t bit);
  // `blob` is null if the record has none.
  void (*record)(void *, uint64_t bit, uint32_t id, uint32_t code, const uint64_t *operands,
                 size_t count, const uint8_t *blob, size_t size);
  void (*definition)(void *, const bp_op *ops, size_t count);
  // A whole BLOCKINFO: `info_begin`, then for each block `info_block` and its parts.
  void (*info_begin)(void *);
  void (*info_block)(void *, uint32_t block, const uint8_t *name, size_t size);
  void (*info_record_name)(void *, uint32_t code, const uint8_t *name, size_t size);
  void (*info_definition)(void *, const bp_op *ops, size_t count);
  void (*error)(void *, uint64_t bit, const uint8_t *message, size_t size);
  // LLVM is about to do something that ends the process. Returns whether to go on.
  bool (*hazard)(void *, const uint8_t *what, size_t size);
};

void bp_read(const uint8_t *file, size_t size, const uint32_t *skip, size_t skips,
             const bp_visitor *visitor) noexcept;

struct bp_writer;

bp_writer *bp_writer_new(const uint8_t *magic);
void bp_writer_enter(bp_writer *, uint32_t block, uint32_t width);
void bp_writer_end(bp_writer *);
void bp_writer_define(bp_writer *, const bp_op *ops, size_t count);
// `id` is 0 for an unabbreviated record. If `unrolled` is not null, it stands in for the
// abbreviation with that id.
void bp_writer_record(bp_writer *, uint32_t id, uint32_t code, const uint64_t *operands,
                      size_t count, const uint8_t *blob, size_t size, const bp_op *unrolled,
                      size_t unrolled_count);
const uint8_t *bp_writer_bytes(bp_writer *, size_t *size);
void bp_writer_free(bp_writer *);

// Loads a module lazily, and writes it again. `give` gets true and the file, or false and an error.
void bp_thin(const uint8_t *file, size_t size, bool is_imported, void *self,
             void (*give)(void *, bool, const uint8_t *, size_t)) noexcept;
}
