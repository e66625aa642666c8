; What LLVM writes, and then refuses or loses as it reads. A line that ends in a range is for those
; releases alone.
declare void @lost(ptr align 4294967296)
declare void @refused() hybrid_patchable ; 19..
