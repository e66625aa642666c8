// Looks ahead for the inputs on which LLVM's cursor is known to leave its buffer. A worker names
// the hazard and goes on, so that the crash has a narrow signature; a fuzzer stops before it.
// Neither function moves the cursor, and an empty answer means none.
#pragma once

#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/Config/llvm-config.h>

namespace {

using namespace llvm;

// Rounding a blob's length up to whole words can wrap at 32 bits, and then passes the size check.
StringRef recordHazard(const BitstreamCursor &cursor, unsigned id) {
  size_t index = id - bitc::FIRST_APPLICATION_ABBREV;
  if (index >= cursor.CurAbbrevs.size())
    return {};
  const auto &ops = cursor.CurAbbrevs[index]->OperandList;
  auto isBlob = [](BitCodeAbbrevOp op) {
    return op.isEncoding() && op.getEncoding() == BitCodeAbbrevOp::Blob;
  };
  if (none_of(ops, isBlob) || isBlob(ops.front()))
    return {};
  SimpleBitstreamCursor ahead = (const SimpleBitstreamCursor &)cursor;
  for (BitCodeAbbrevOp op : ops) {
    if (op.isLiteral())
      continue;
    bool read = false;
    if (isBlob(op)) {
      auto length = expectedToOptional(ahead.ReadVBR(6));
      if (length && *length > UINT32_MAX - 3)
        return "blob length within 3 of 2^32";
      ahead.SkipToFourByteBoundary();
      uint64_t bits = (uint64_t(length.value_or(0)) + 3) / 4 * 32;
      uint64_t end = ahead.GetCurrentBitNo() + bits;
      // Until PR 117363, the length in bits wrapped as well.
      if (LLVM_VERSION_MAJOR == 19 && bits > UINT32_MAX &&
          ahead.canSkipToPos((ahead.GetCurrentBitNo() + uint32_t(bits)) / 8))
        return "blob length of 2^32 bits or more";
      read = length && ahead.canSkipToPos(end / 8) && !errorToBool(ahead.JumpToBit(end));
    } else if (op.getEncoding() == BitCodeAbbrevOp::VBR) {
      read = !errorToBool(ahead.ReadVBR64(op.getEncodingData()).takeError());
    } else if (op.getEncoding() != BitCodeAbbrevOp::Array) {
      read = !errorToBool(ahead.Read(op.hasEncodingData() ? op.getEncodingData() : 6).takeError());
    }
    if (!read)
      break;
  }
  return {};
}

// ReadBlockInfoBlock takes the code of a SETRECORDNAME without asking whether there is one.
StringRef blockInfoHazard(BitstreamCursor ahead) {
  if (errorToBool(ahead.EnterSubBlock(bitc::BLOCKINFO_BLOCK_ID)))
    return {};
  SmallVector<uint64_t, 64> operands;
  for (bool hasSubject = false;; operands.clear()) {
    auto entry = expectedToOptional(
        ahead.advanceSkippingSubblocks(BitstreamCursor::AF_DontAutoprocessAbbrevs));
    if (!entry || entry->Kind != BitstreamEntry::Record)
      return {};
    if (entry->ID == bitc::DEFINE_ABBREV) {
      if (!hasSubject || errorToBool(ahead.ReadAbbrevRecord()))
        return {};
      ahead.CurAbbrevs.pop_back();
      continue;
    }
    if (StringRef hazard = recordHazard(ahead, entry->ID); !hazard.empty())
      return hazard;
    auto code = expectedToOptional(ahead.readRecord(entry->ID, operands));
    if (!code)
      return {};
    bool isRecordName = *code == bitc::BLOCKINFO_CODE_SETRECORDNAME;
    bool isName = isRecordName || *code == bitc::BLOCKINFO_CODE_BLOCKNAME;
    bool isSubject = *code == bitc::BLOCKINFO_CODE_SETBID;
    if ((isName && !hasSubject) || (isSubject && operands.empty()))
      return {};
    if (isRecordName && operands.empty())
      return "SETRECORDNAME without operands";
    hasSubject |= isSubject;
  }
}

} // namespace
