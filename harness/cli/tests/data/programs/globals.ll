; Every field of a global, and every kind of constant. A line that ends in a range is for those
; releases alone.
source_filename = "gl\F6bals"
target datalayout = "e-m:e-i64:64"
target triple = "hexagon-unknown-linux-musl"

$any = comdat any
$exact = comdat exactmatch
$largest = comdat largest
$"no\FF" = comdat nodeduplicate
$same = comdat samesize
%0 = type <{ i8, %opaque.user }>
%opaque.user = type { ptr addrspace(3) }
%"op\FF" = type opaque

@0 = private unnamed_addr constant [3 x i8] c"a.\00"
@any = weak_odr hidden global [2 x i8] c"\FF\00", section "s\FE", partition "p", comdat, align 4294967296
@exact = linkonce protected local_unnamed_addr addrspace(16777215) global [2 x i8] c"a-", comdat
@"\01raw" = weak dllexport thread_local global [2 x i8] c"-\00", comdat($largest)
@"\FF" = linkonce_odr thread_local(localdynamic) global i1 true, comdat($"no\FF")
@"\FE" = internal thread_local(initialexec) externally_initialized global i64 -9223372036854775808
@same = dso_local thread_local(localexec) global i65 18446744073709551616, comdat, no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit
@tagged = global i8 -1, sanitize_memtag
@model = global i8 0, code_model "large" ; 18..
@described = global i8 0 "key"="value" "flag"
@common = common global %0 zeroinitializer, align 8
@available = available_externally constant %0 <{ i8 1, %opaque.user undef }>
@imported = external dllimport global %"op\FF"
@maybe = extern_weak global i8
@llvm.used = appending global [1 x ptr] [ptr @tagged], section "llvm.metadata"
@llvm.compiler.used = appending global [1 x ptr] [ptr @common], section "llvm.metadata"
@__stack_chk_guard = global i64 0

@floats = global { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH7C01, bfloat 0xRFF80, float 0x7FF4000000000000, double -0.0, x86_fp80 0xK7FFFC000000000000001, fp128 0xL00000000000000018000000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@decimals = global [7 x double] [double 0.1, double 1.0e22, double 123456.0, double 1234567.0, double 5.0e-324, double 1.5e-7, double 0xFFF8000000000000]
@singles = global <4 x float> <float 0.5, float 0x3FB99999A0000000, float 16777216.0, float 0x36A0000000000000>
@halves = global [2 x half] [half 1.0, half 0xH0001]
@data = global { [2 x i16], <2 x i64>, [2 x i7], [0 x i8], {} } { [2 x i16] [i16 -1, i16 0], <2 x i64> <i64 -1, i64 1>, [2 x i7] [i7 1, i7 poison], [0 x i8] c"", {} {} }
@splats = global { <4 x i32>, <2 x i1>, <2 x double>, <2 x ptr> } { <4 x i32> <i32 7, i32 7, i32 7, i32 7>, <2 x i1> <i1 true, i1 true>, <2 x double> <double 2.0, double 2.0>, <2 x ptr> <ptr @0, ptr @0> }
@spelled = global <3 x i16> splat (i16 -2) ; 18..
@zeros = global { <2 x i8>, <2 x ptr>, <2 x float>, i8 } { <2 x i8> <i8 0, i8 0>, <2 x ptr> <ptr null, ptr null>, <2 x float> zeroinitializer, i8 1 }
@bytes = global { b8, b128, [2 x b8] } { b8 -1, b128 18446744073709551616, [2 x b8] c"ab" } ; 23..
@event = global target("spirv.Event") zeroinitializer

@offset = global ptr getelementptr (i8, ptr @data, i64 -1)
@inside = global ptr getelementptr inbounds ([7 x double], ptr @decimals, i64 0, i64 2)
@unsigned = global ptr getelementptr nusw nuw (i8, ptr @data, i64 1) ; 19..
@indexed = global ptr getelementptr inbounds ({ [2 x i8] }, ptr @any, i32 0, inrange i32 0, i32 1) ; ..18
@ranged = global ptr getelementptr inbounds inrange(-8, 9223372036854775807) (i8, ptr @data, i64 8) ; 19..
@relative = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr dso_local_equivalent @body to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@sum = global i64 xor (i64 add nuw (i64 ptrtoint (ptr @data to i64), i64 1), i64 2)
@product = global i64 mul (i64 ptrtoint (ptr @data to i64), i64 3) ; ..20
@shifted = global i64 lshr exact (i64 shl (i64 ptrtoint (ptr @data to i64), i64 3), i64 1) ; ..17
@widened = global i128 sext (i64 ptrtoint (ptr @data to i64) to i128) ; ..17
@compared = global i1 icmp ult (ptr @maybe, ptr @imported) ; ..18
@chosen = global i8 select (i1 icmp ult (ptr @maybe, ptr @imported), i8 1, i8 2) ; ..16
@address = global i64 ptrtoaddr (ptr @data to i64) ; 22..
@casts = global { ptr, ptr addrspace(1), double } { ptr inttoptr (i64 4096 to ptr), ptr addrspace(1) addrspacecast (ptr @data to ptr addrspace(1)), double bitcast (i64 ptrtoint (ptr @data to i64) to double) }
@lane = global i8 extractelement (<2 x i8> <i8 1, i8 2>, i64 ptrtoint (ptr @data to i64))
@lanes = global <2 x i8> insertelement (<2 x i8> <i8 1, i8 2>, i8 3, i64 ptrtoint (ptr @data to i64))
@unchecked = global ptr no_cfi @body
@signed = global ptr ptrauth (ptr @data, i32 2, i64 65535, ptr @signed) ; 19..
@keyed = global ptr ptrauth (ptr @data, i32 0) ; 19..
@off = global ptr ptrauth (ptr @data, i32 0, i64 0, ptr null, ptr @maybe) ; 22..

@alias = weak hidden unnamed_addr alias i8, getelementptr inbounds (i8, ptr @data, i64 1), partition "q"
@local = private thread_local alias i64, ptr @"\FE"
@1 = dllexport alias void (), ptr @body
@chooser = weak_odr dso_local ifunc void (), ptr @resolver, partition "r"
@hidden.chooser = internal ifunc void (), ptr @resolver

declare ptr @memcpy(ptr, ptr, i64)
declare extern_weak x86_vectorcallcc void @2(i8) addrspace(2) section "f" align 2 gc "erlang"

define internal ptr @resolver() prefix i32 1 {
  ret ptr null
}

define linkonce_odr void @body() unnamed_addr section "s\FE" partition "p" comdat($any) align 4294967296 gc "shadow-stack" prologue i8 -112 personality ptr @memcpy {
  br label %there
there:
  ret void
}

define <vscale x 2 x i8> @other() prefalign(64) { ret <vscale x 2 x i8> splat (i8 1) } ; 23..
define <vscale x 2 x i8> @scalable() { ret <vscale x 2 x i8> shufflevector (<vscale x 2 x i8> insertelement (<vscale x 2 x i8> poison, i8 1, i64 0), <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer) }
define ptr @user() { ret ptr blockaddress(@body, %there) }
@label = global ptr blockaddress(@body, %there)
declare void @"\01declared"()
define <vscale x 4 x i8> @longer() { ret <vscale x 4 x i8> shufflevector (<vscale x 2 x i8> insertelement (<vscale x 2 x i8> poison, i8 1, i64 0), <vscale x 2 x i8> poison, <vscale x 4 x i32> zeroinitializer) }
declare void @kinds(x86_mmx) ; ..19
declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)
