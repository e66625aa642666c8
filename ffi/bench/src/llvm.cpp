// LLVM's side of the benchmark: the plainest loops over its cursor and its writer. `llvm.rs`
// declares these. This must not share an executable with the oracle, whose copies of the same
// inline functions have assertions.

#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/Bitstream/BitstreamWriter.h>

using namespace llvm;

extern "C" {

struct bench_digest {
  uint64_t records, checksum;
};

// See `Step` in script.rs.
struct bench_step {
  uint32_t kind, id;
  size_t start, count;
  const char *blob;
  size_t size;
};

bool bench_decode(const uint8_t *file, size_t size, bench_digest *digest) {
  BitstreamCursor cursor(ArrayRef<uint8_t>(file, size));
  BitstreamBlockInfo info;
  cursor.setBlockInfo(&info);
  SmallVector<uint64_t, 64> operands;
  if (errorToBool(cursor.Read(32).takeError()))
    return false;
  while (!cursor.AtEndOfStream()) {
    Expected<BitstreamEntry> entry = cursor.advance();
    if (!entry || entry->Kind == BitstreamEntry::Error)
      return false;
    if (entry->Kind == BitstreamEntry::Record) {
      operands.clear();
      StringRef blob;
      Expected<unsigned> code = cursor.readRecord(entry->ID, operands, &blob);
      if (!code)
        return false;
      uint64_t sum = *code + blob.size();
      for (uint64_t operand : operands)
        sum += operand;
      digest->records += 1;
      digest->checksum += sum;
    } else if (entry->Kind == BitstreamEntry::SubBlock && entry->ID == bitc::BLOCKINFO_BLOCK_ID) {
      auto read = cursor.ReadBlockInfoBlock();
      if (!read || !*read)
        return false;
      info = std::move(**read);
    } else if (entry->Kind == BitstreamEntry::SubBlock) {
      if (errorToBool(cursor.EnterSubBlock(entry->ID)))
        return false;
    }
  }
  return true;
}

// Calls `done` with the file while it exists.
void bench_encode(uint32_t magic, const bench_step *steps, size_t count, const uint64_t *values,
                  void (*done)(void *, const char *, size_t), void *context) {
  enum { Enter, End, Define, Record };
  SmallVector<char, 0> file;
  BitstreamWriter writer(file);
  writer.Emit(magic, 32);
  bool inBlockInfo = false;
  for (const bench_step &step : ArrayRef<bench_step>(steps, count)) {
    ArrayRef<uint64_t> own(values + step.start, step.count);
    if (step.kind == Record && step.blob) {
      writer.EmitRecordWithBlob(step.id, own, StringRef(step.blob, step.size));
    } else if (step.kind == Record) {
      writer.EmitRecord(own[0], own.drop_front(), step.id);
      if (inBlockInfo && own[0] == bitc::BLOCKINFO_CODE_SETBID)
        writer.BlockInfoCurBID = own[1];
    } else if (step.kind == Enter) {
      inBlockInfo = step.id == bitc::BLOCKINFO_BLOCK_ID;
      writer.EnterSubblock(step.id, own[0]);
      if (inBlockInfo)
        writer.BlockInfoRecords.clear();
    } else if (step.kind == End) {
      inBlockInfo = false;
      writer.ExitBlock();
    } else {
      auto abbreviation = std::make_shared<BitCodeAbbrev>();
      for (size_t i = 0; i != own.size(); i += 2)
        abbreviation->Add(own[i] ? BitCodeAbbrevOp(BitCodeAbbrevOp::Encoding(own[i]), own[i + 1])
                                 : BitCodeAbbrevOp(own[i + 1]));
      if (inBlockInfo)
        writer.EmitBlockInfoAbbrev(writer.BlockInfoCurBID, std::move(abbreviation));
      else
        writer.EmitAbbrev(std::move(abbreviation));
    }
  }
  done(context, file.data(), file.size());
}
}
