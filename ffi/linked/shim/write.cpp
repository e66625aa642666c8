// Drives LLVM's BitstreamWriter. It is all in a header, so its assertions are compiled in here.

#include "shim.h"

#include <llvm/Bitstream/BitstreamWriter.h>

#ifdef NDEBUG
#error "the oracle needs LLVM's assertions"
#endif

using namespace llvm;

struct bp_writer {
  SmallVector<char, 0> buffer;
  BitstreamWriter stream{buffer};
  // BLOCKINFO holds no blocks, so one flag is enough.
  bool inBlockInfo = false;
};

namespace {

constexpr uint64_t Literal = 0, ExtArray = 6;

std::shared_ptr<BitCodeAbbrev> abbreviationOf(ArrayRef<bp_op> ops) {
  auto abbreviation = std::make_shared<BitCodeAbbrev>();
  for (bp_op op : ops)
    abbreviation->Add(op.encoding == Literal
                          ? BitCodeAbbrevOp(op.value)
                          : BitCodeAbbrevOp(BitCodeAbbrevOp::Encoding(op.encoding), op.value));
  return abbreviation;
}

// LLVM cannot hold an ExtArray, so the definition goes out field by field, as D150371 gives it,
// and an empty abbreviation keeps its id taken.
void defineExtArray(bp_writer &writer, ArrayRef<bp_op> ops) {
  BitstreamWriter &stream = writer.stream;
  stream.EmitCode(bitc::DEFINE_ABBREV);
  stream.EmitVBR(ops.size(), 5);
  for (bp_op op : ops) {
    stream.Emit(op.encoding == Literal, 1);
    if (op.encoding == Literal) {
      stream.EmitVBR64(op.value, 8);
      continue;
    }
    stream.Emit(op.encoding, 3);
    if (op.encoding == ExtArray ||
        BitCodeAbbrevOp::hasEncodingData(BitCodeAbbrevOp::Encoding(op.encoding)))
      stream.EmitVBR64(op.value, 5);
  }
  auto &inForce = writer.inBlockInfo ? stream.getOrCreateBlockInfo(stream.BlockInfoCurBID).Abbrevs
                                     : stream.CurAbbrevs;
  inForce.push_back(abbreviationOf({}));
}

} // namespace

bp_writer *bp_writer_new(const uint8_t *magic) {
  auto *writer = new bp_writer;
  for (int i = 0; i != 4; ++i)
    writer->stream.Emit(magic[i], 8);
  return writer;
}

void bp_writer_enter(bp_writer *writer, uint32_t block, uint32_t width) {
  writer->inBlockInfo = block == bitc::BLOCKINFO_BLOCK_ID;
  if (writer->inBlockInfo && width == 2)
    return writer->stream.EnterBlockInfoBlock();
  writer->stream.EnterSubblock(block, width);
  if (writer->inBlockInfo)
    writer->stream.BlockInfoRecords.clear();
}

void bp_writer_end(bp_writer *writer) {
  writer->inBlockInfo = false;
  writer->stream.ExitBlock();
}

void bp_writer_define(bp_writer *writer, const bp_op *first, size_t count) {
  ArrayRef<bp_op> ops(first, count);
  if (any_of(ops, [](bp_op op) { return op.encoding == ExtArray; }))
    defineExtArray(*writer, ops);
  else if (writer->inBlockInfo)
    writer->stream.EmitBlockInfoAbbrev(writer->stream.BlockInfoCurBID, abbreviationOf(ops));
  else
    writer->stream.EmitAbbrev(abbreviationOf(ops));
}

void bp_writer_record(bp_writer *writer, uint32_t id, uint32_t code, const uint64_t *first,
                      size_t count, const uint8_t *blob, size_t size, const bp_op *unrolled,
                      size_t unrolledCount) {
  BitstreamWriter &stream = writer->stream;
  ArrayRef<uint64_t> operands(first, count);
  if (unrolled)
    stream.CurAbbrevs.at(id - bitc::FIRST_APPLICATION_ABBREV) =
        abbreviationOf({unrolled, unrolledCount});
  if (blob) {
    SmallVector<uint64_t, 16> values{code};
    append_range(values, operands);
    stream.EmitRecordWithBlob(id, values, StringRef(reinterpret_cast<const char *>(blob), size));
  } else {
    stream.EmitRecord(code, operands, id);
  }
  // The stream has its own SETBID records, so LLVM must not add one before the next definition.
  if (writer->inBlockInfo && code == bitc::BLOCKINFO_CODE_SETBID && (count > 0 || size > 0))
    stream.BlockInfoCurBID = count > 0 ? operands[0] : blob[0];
}

const uint8_t *bp_writer_bytes(bp_writer *writer, size_t *size) {
  *size = writer->buffer.size();
  return reinterpret_cast<const uint8_t *>(writer->buffer.data());
}

void bp_writer_free(bp_writer *writer) { delete writer; }
