; Every attribute. A line that ends in a range is for those releases alone.
declare void @a() alignstack(256) alwaysinline cold convergent disable_sanitizer_instrumentation fn_ret_thunk_extern inlinehint minsize mustprogress naked nobuiltin nocallback nocf_check noduplicate nofree noimplicitfloat nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid optforfuzzing optsize presplitcoroutine returns_twice safestack sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread shadowcallstack skipprofile speculatable speculative_load_hardening ssp strictfp uwtable willreturn
declare void @b() unnamed_addr hot jumptable noinline optnone sspreq uwtable(sync) vscale_range(1,0) "" "a"="" "b"="\22\FE"
declare ptr @c(i32, ptr allocptr, i32 allocalign) allockind("realloc,zeroed,aligned") allocsize(0,2) sspstrong vscale_range(2,1024)
declare ptr @d(i32) allockind("alloc,uninitialized") allocsize(0) memory(none)
declare void @e(ptr) allockind("free") memory(read, argmem: readwrite, inaccessiblemem: none)
declare void @f() memory(inaccessiblemem: write)
declare void @g() memory(readwrite)
declare void @errno() memory(errnomem: write) ; 21..
declare void @targets() memory(target_mem0: read, target_mem1: write) ; 22..
declare void @h() coro_only_destroy_when_complete optdebug ; 18..
declare void @i() sanitize_numerical_stability ; 19..
declare void @j() coro_elide_safe nodivergencesource sanitize_realtime sanitize_type ; 20..
declare void @k(i8 noext) sanitize_realtime_blocking ; 20..
declare void @l() nocreateundeforpoison sanitize_alloc_token ; 22..
declare void @m() denormal_fpenv(preservesign|dynamic, float: positivezero) flatten noipa nooutline ; 23..

declare noalias nonnull noundef align 2147483648 dereferenceable(18446744073709551615) ptr @p(ptr returned nest nofree readnone, ptr readonly dereferenceable_or_null(1), ptr writeonly swiftself, ptr swifterror, ptr swiftasync)
declare zeroext i8 @q(i8 signext, i8 inreg "own", ptr byval({ i8, i64 }) alignstack(8), ptr byref([2 x i8]), ptr preallocated(i8), ptr inalloca(i16))
declare void @r(ptr sret(<2 x i8>))
declare void @s(ptr nocapture) ; ..20
declare void @t(ptr captures(none), ptr captures(address_is_null, read_provenance, ret: address, provenance), ptr captures(ret: address)) ; 21..
declare nofpclass(all) float @u(float nofpclass(snan ninf pzero nsub), float nofpclass(qnan inf norm)) ; 17..
declare void @v(ptr writable dead_on_unwind) ; 18..
declare range(i8 -128, 127) i8 @w(i128 range(i128 -1, 18446744073709551616), i64 range(i64 0, -9223372036854775808), ptr initializes((-4, 0), (8, 9223372036854775807))) ; 19..
declare void @x(ptr dead_on_return) ; 21..
declare void @y(ptr dead_on_return(8)) ; 23..
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1 immarg)

define void @calls(ptr %p) #0 {
  call void @g() builtin #1
  call void @r(ptr sret(<2 x i8>) align 2 %p) #0
  call void asm "", "*m"(ptr elementtype(i8) %p)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  ret void
}

attributes #1 = { "z" nounwind "a"="1" }
attributes #0 = { alignstack=4 }
declare void @llvm.lifetime.start.i64(i64) ; 22..22

; With no target, LLVM needs no assembler.
module asm "nop"
module asm "\09.byte \22\FF\22"
