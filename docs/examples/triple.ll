source_filename = "triple.ll"
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@calls = global i64 0

define void @count() {
  %old = load i64, ptr @calls, align 8
  %new = add i64 %old, 1
  store i64 %new, ptr @calls, align 8
  ret void
}

define i32 @triple(i32 %a) {
  %b = mul nsw i32 %a, 3
  ret i32 %b
}
