// Walks a file with LLVM's BitstreamCursor, as llvm-bcanalyzer and the IR reader do, and reports
// what the cursor returns. Every decision about the bits is the cursor's.

#include "hazards.h"
#include "shim.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitstream/BitstreamReader.h>

#include <vector>

using namespace llvm;

namespace {

// Where the cursor fails without words, these stand in. `src/read.rs` classifies them.
Error silent(const char *what) { return createStringError(inconvertibleErrorCode(), what); }

const uint8_t *bytes(StringRef text) { return text.bytes_begin(); }

SmallVector<bp_op, 16> operandsOf(const BitCodeAbbrev &abbreviation) {
  SmallVector<bp_op, 16> ops;
  for (unsigned i = 0; i != abbreviation.getNumOperandInfos(); ++i) {
    const BitCodeAbbrevOp &op = abbreviation.getOperandInfo(i);
    if (op.isLiteral())
      ops.push_back({op.getLiteralValue(), 0});
    else
      ops.push_back({op.hasEncodingData() ? op.getEncodingData() : 0, op.getEncoding()});
  }
  return ops;
}

class Walk {
public:
  Walk(ArrayRef<uint8_t> stream, uint64_t origin, ArrayRef<uint32_t> skip, const bp_visitor &to)
      : cursor(stream), origin(origin), bit(origin), skip(skip), to(to) {
    cursor.setBlockInfo(&info);
  }

  void run() {
    Error error = cursor.Read(32).takeError();
    while (!error && !stopped && (depth > 0 || !cursor.AtEndOfStream())) {
      bit = origin + cursor.GetCurrentBitNo();
      error = entry();
    }
    if (error) {
      std::string message = toString(std::move(error));
      to.error(to.self, bit, bytes(message), message.size());
    }
  }

private:
  Error entry() {
    Expected<BitstreamEntry> entry = cursor.advance(BitstreamCursor::AF_DontAutoprocessAbbrevs);
    if (!entry)
      return entry.takeError();
    switch (entry->Kind) {
    case BitstreamEntry::Error:
      return silent(depth > 0 ? "the stream ends inside a block" : "END_BLOCK at the top level");
    case BitstreamEntry::EndBlock:
      --depth;
      to.end(to.self, bit);
      return Error::success();
    case BitstreamEntry::SubBlock:
      return block(entry->ID);
    case BitstreamEntry::Record:
      break;
    }
    return entry->ID == bitc::DEFINE_ABBREV ? definition() : record(entry->ID);
  }

  Error block(unsigned id) {
    if (is_contained(skip, id)) {
      if (Error error = cursor.SkipBlock())
        return error;
      to.skipped(to.self, bit, id);
      return Error::success();
    }
    if (id == bitc::BLOCKINFO_BLOCK_ID)
      return blockInfo();
    unsigned words = 0;
    if (Error error = cursor.EnterSubBlock(id, &words))
      return error;
    ++depth;
    to.enter(to.self, bit, id, cursor.getAbbrevIDWidth(), words);
    return Error::success();
  }

  Error definition() {
    if (Error error = cursor.ReadAbbrevRecord())
      return error;
    auto ops = operandsOf(*cursor.CurAbbrevs.back());
    to.definition(to.self, ops.data(), ops.size());
    return Error::success();
  }

  Error record(unsigned id) {
    if (!dare(recordHazard(cursor, id)))
      return Error::success();
    operands.clear();
    StringRef blob;
    Expected<unsigned> code = cursor.readRecord(id, operands, hasInnerBlob(id) ? nullptr : &blob);
    if (!code)
      return code.takeError();
    if (blob.size() > cursor.SizeInBytes())
      report_fatal_error("readRecord returned a blob that is larger than the file", false);
    to.record(to.self, bit, id, *code, operands.data(), operands.size(), bytes(blob), blob.size());
    return Error::success();
  }

  // Given a place for a blob, readRecord keeps only the last and forgets where it stood. Without
  // one it loses nothing, so that is how such records are observed.
  bool hasInnerBlob(unsigned id) const {
    size_t index = id - bitc::FIRST_APPLICATION_ABBREV;
    if (index >= cursor.CurAbbrevs.size())
      return false;
    const BitCodeAbbrev &abbreviation = *cursor.CurAbbrevs[index];
    for (unsigned i = 0; i + 1 < abbreviation.getNumOperandInfos(); ++i) {
      const BitCodeAbbrevOp &op = abbreviation.getOperandInfo(i);
      if (op.isEncoding() && op.getEncoding() == BitCodeAbbrevOp::Blob)
        return true;
    }
    return false;
  }

  Error blockInfo() {
    if (!dare(blockInfoHazard(cursor)))
      return Error::success();
    auto read = cursor.ReadBlockInfoBlock(/*ReadBlockInfoNames=*/true);
    if (!read)
      return read.takeError();
    if (!*read)
      return silent("malformed BLOCKINFO");
    info = std::move(**read);
    to.info_begin(to.self);
    for (const BitstreamBlockInfo::BlockInfo &block : info.BlockInfoRecords) {
      to.info_block(to.self, block.BlockID, bytes(block.Name), block.Name.size());
      for (const auto &[code, name] : block.RecordNames)
        to.info_record_name(to.self, code, bytes(name), name.size());
      for (const auto &abbreviation : block.Abbrevs) {
        auto ops = operandsOf(*abbreviation);
        to.info_definition(to.self, ops.data(), ops.size());
      }
    }
    return Error::success();
  }

  // Whether to go on in spite of a hazard, if there is one.
  bool dare(StringRef hazard) {
    stopped = !hazard.empty() && !to.hazard(to.self, bytes(hazard), hazard.size());
    return !stopped;
  }

  BitstreamCursor cursor;
  BitstreamBlockInfo info;
  SmallVector<uint64_t, 64> operands;
  uint64_t origin;
  // The first bit of the current entry.
  uint64_t bit;
  size_t depth = 0;
  bool stopped = false;
  ArrayRef<uint32_t> skip;
  const bp_visitor &to;
};

} // namespace

#ifdef BP_SANITIZED
// Nothing outlives its case, so freed memory need not be watched for longer than a case takes.
extern "C" const char *__asan_default_options() {
  return "quarantine_size_mb=8:max_uar_stack_size_log=16";
}
#endif

void bp_read(const uint8_t *file, size_t size, const uint32_t *skip, size_t skips,
             const bp_visitor *visitor) noexcept {
#ifdef BP_SANITIZED
  // A fuzzer's own blocks are not AddressSanitizer's, which would then miss a read past the end.
  std::vector<uint8_t> guarded(file, file + size);
  file = guarded.data();
#endif
  const uint8_t *start = file, *end = file + size;
  // isBitcodeWrapper reads four bytes of any file that is not empty.
  if (size >= 4 && isBitcodeWrapper(start, end) &&
      SkipBitcodeWrapperHeader(start, end, /*VerifyBufferSize=*/true)) {
    StringRef message = "Invalid bitcode wrapper header";
    visitor->error(visitor->self, 0, bytes(message), message.size());
    return;
  }
  Walk({start, end}, uint64_t(start - file) * 8, {skip, skips}, *visitor).run();
}
