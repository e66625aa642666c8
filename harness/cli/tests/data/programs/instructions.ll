; Every instruction, with each of its flags. A line that ends in a range is for those releases alone.
target datalayout = "e-m:e-i64:64-A5"
target triple = "hexagon-unknown-linux-musl"

%pair = type { i32, [2 x { i8, ptr }] }
@cell = global i64 0
declare i32 @personality(...)
declare i32 @callee(i32, ...)
declare void @nothing()

define void @arithmetic(i32 %a, i128 %"b\FF", <2 x float> %f, double %d, ptr %p) {
  %late.user = select i1 true, i32 %a, i32 -2147483648
  %1 = add nuw nsw i32 %a, 2147483647
  %2 = sub nsw i128 %"b\FF", -170141183460469231731687303715884105728
  %3 = mul nuw i32 %1, 0
  %4 = udiv exact i32 %3, 1
  %5 = sdiv i32 %4, -1
  %urem = urem i32 %a, undef
  %srem = srem i32 %a, poison
  %shl = shl nuw nsw i32 %a, 31
  %lshr = lshr exact i32 %a, 1
  %ashr = ashr exact i32 %a, 1
  %and = and i32 %a, %a
  %or = or i32 %a, %a
  %disjoint = or disjoint i32 %a, 1 ; 18..
  %xor = xor i32 %a, %a
  %fneg = fneg nnan <2 x float> %f
  %plain = fneg double %d
  %fadd = fadd fast <2 x float> %f, <float 1.0, float -0.0>
  %fsub = fsub ninf nsz double %d, 0x7FF0000000000000
  %fmul = fmul arcp contract double %d, 0x7FF8000000000001
  %fdiv = fdiv afn double %d, 0x1
  %frem = frem reassoc double %d, 1.0e300
  %trunc = trunc i32 %a to i1
  %trunc.flags = trunc nuw nsw i32 %a to i8 ; 19..
  %zext = zext i32 %a to i8388608
  %zext.nneg = zext nneg i32 %a to i64 ; 18..
  %sext = sext i32 %a to i33
  %fptoui = fptoui double %d to i8
  %fptosi = fptosi double %d to i8
  %uitofp = uitofp i32 %a to half
  %uitofp.nneg = uitofp nneg i32 %a to half ; 19..
  %sitofp = sitofp i32 %a to bfloat
  %fptrunc = fptrunc double %d to float
  %fpext = fpext double %d to ppc_fp128
  %fpext.fast = fpext nnan double %d to fp128 ; 20..
  %fptrunc.fast = fptrunc fast double %d to half ; 20..
  %ptrtoint = ptrtoint ptr %p to i3
  %ptrtoaddr = ptrtoaddr ptr %p to i64 ; 22..
  %inttoptr = inttoptr i32 %a to ptr addrspace(16777215)
  %bitcast = bitcast double %d to <2 x i32>
  %space = addrspacecast ptr %p to ptr addrspace(1)
  %icmp = icmp sle i32 %a, 0
  %same = icmp samesign ult i32 %a, 1 ; 20..
  %fcmp = fcmp nnan false double %d, %d
  %fcmps = fcmp true <2 x float> %f, zeroinitializer
  %select = select nsz <2 x i1> %fcmps, <2 x float> %f, <2 x float> %fneg
  %freeze = freeze i32 %a
  ret void
}

define %pair @parts(%pair %s, <4 x i8> %v, <vscale x 2 x ptr> %ps, ptr %list) {
  %get = extractvalue %pair %s, 1, 1, 0
  %set = insertvalue %pair %s, i8 %get, 1, 0, 0
  %lane = extractelement <4 x i8> %v, i64 3
  %with = insertelement <4 x i8> %v, i8 %lane, i1 true
  %mixed = shufflevector <4 x i8> %v, <4 x i8> %with, <3 x i32> <i32 7, i32 undef, i32 0>
  %first = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> zeroinitializer
  %none = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> undef
  %all = shufflevector <vscale x 2 x ptr> %ps, <vscale x 2 x ptr> undef, <vscale x 4 x i32> zeroinitializer
  %each = getelementptr i8, <vscale x 2 x ptr> %ps, i64 1
  %next = va_arg ptr %list, double
  ret %pair %set
}

define void @memory(ptr %p, i16 %n) {
  %one = alloca i8, align 1, addrspace(5)
  %many = alloca inalloca %pair, i16 %n, align 4294967296, addrspace(5)
  %error = alloca swifterror ptr, align 8, addrspace(5)
  %elsewhere = alloca i8, i64 1, align 2
  %unaligned = alloca i64, addrspace(5)
  %field = getelementptr inbounds %pair, ptr %p, i64 -1, i32 1, i16 %n, i32 1
  %same = getelementptr i8, ptr %p
  %nuw = getelementptr nusw nuw i8, ptr %p, i64 1 ; 19..
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %p, align 4294967296
  %c = load atomic volatile i32, ptr %p syncscope("singlethread") unordered, align 4
  %d = load atomic ptr, ptr @cell syncscope("own\01scope") acquire, align 8
  store i32 %a, ptr %p
  store volatile i32 0, ptr %p, align 1
  store atomic i32 %a, ptr %p release, align 4
  fence syncscope("agent") acq_rel
  fence seq_cst
  %x = cmpxchg weak volatile ptr %p, i32 0, i32 %a syncscope("agent") monotonic seq_cst, align 16
  %y = cmpxchg ptr %p, ptr null, ptr %p acq_rel acquire
  atomicrmw volatile xchg ptr %p, i8 1 seq_cst, align 2
  atomicrmw add ptr %p, i8 1 monotonic
  atomicrmw sub ptr %p, i8 1 acquire
  atomicrmw and ptr %p, i8 1 release
  atomicrmw nand ptr %p, i8 1 acq_rel
  atomicrmw or ptr %p, i8 1 monotonic
  atomicrmw xor ptr %p, i8 1 monotonic
  atomicrmw max ptr %p, i8 1 monotonic
  atomicrmw min ptr %p, i8 1 monotonic
  atomicrmw umax ptr %p, i8 1 monotonic
  atomicrmw umin ptr %p, i8 1 monotonic
  atomicrmw fadd ptr %p, float 1.0 monotonic
  atomicrmw fsub ptr %p, float 1.0 monotonic
  atomicrmw fmax ptr %p, float 1.0 monotonic
  atomicrmw fmin ptr %p, float 1.0 monotonic
  atomicrmw uinc_wrap ptr %p, i8 1 monotonic
  atomicrmw udec_wrap ptr %p, i8 1 monotonic
  atomicrmw usub_cond ptr %p, i8 1 monotonic ; 20..
  atomicrmw usub_sat ptr %p, i8 1 monotonic ; 20..
  atomicrmw fmaximum ptr %p, float 1.0 monotonic ; 21..
  atomicrmw fminimum ptr %p, float 1.0 monotonic ; 21..
  atomicrmw fmaximumnum ptr %p, float 1.0 monotonic ; 23..
  atomicrmw fminimumnum ptr %p, float 1.0 monotonic ; 23..
  ret void
}

define float @flow(i128 %key, ptr %to) {
entry:
  br label %define
use:
  %forward = fadd float %later, %later
  %address = getelementptr i8, ptr %pointer, i32 1
  %loaded = load float, ptr %pointer, align 4
  %cast = fpext float %later to double
  store float %later, ptr %pointer, align 4
  %called = call i32 (i32, ...) @callee(i32 0, float %later)
  br i1 undef, label %loop, label %"1 2"
define:
  %later = uitofp i128 %key to float
  %pointer = inttoptr i128 %key to ptr
  switch i128 %key, label %use [ i128 0, label %use
                                 i128 -1, label %loop
                                 i128 18446744073709551616, label %dead ]
loop:
  %phi = phi nnan float [ 0.0, %use ], [ %later, %define ], [ %next, %loop ]
  %next = fadd float %phi, 1.0
  indirectbr ptr blockaddress(@flow, %loop), [label %loop, label %dead]
"1 2":
  switch i1 true, label %0 []
0:
  ret float %later
dead:
  unreachable
}

define i32 @calls(i32 %a, ptr addrspace(1) %far, ...) {
  call void @nothing() [ "deopt"(i32 %a, ptr null), "own tag"() ]
  notail call fastcc void @nothing() nounwind
  %fast = tail call fast cc1023 addrspace(1) float %far(i8 signext 1)
  %asm = call i32 asm sideeffect alignstack inteldialect unwind "mov $0, \22\FF", "=r,r,~{memory}"(i32 %a)
  call void asm "", ""()
  callbr void asm "", "r,!i,!i"(i32 %a) to label %on [label %off, label %last]
on:
  %jumped = callbr i32 asm "", "=r"() to label %off []
off:
  ret i32 0
last:
  %must = musttail call i32 (i32, ptr addrspace(1), ...) @calls(i32 %a, ptr addrspace(1) %far, ...)
  ret i32 %must
}

define void @itanium() personality ptr @personality {
  %got = invoke coldcc noundef i32 (i32, ...) @callee(i32 inreg 1, i8 2) cold [ "deopt"() ] to label %done unwind label %pad
done:
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @cell] filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
}

define void @funclets() personality ptr @personality {
  invoke void @nothing() to label %done unwind label %switch
switch:
  %choice = catchswitch within none [label %first, label %second] unwind label %cleanup
first:
  %one = catchpad within %choice [ptr @cell, i32 64]
  call void @nothing() [ "funclet"(token %one) ]
  catchret from %one to label %done
second:
  %two = catchpad within %choice []
  unreachable
cleanup:
  %clean = cleanuppad within none [i8 1]
  cleanupret from %clean unwind label %outer
outer:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
done:
  ret void
}

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare token @llvm.experimental.convergence.entry() ; 17..
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)

define void @tokens(ptr addrspace(1) %object, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) convergent strictfp gc "statepoint-example" {
  %entry = call token @llvm.experimental.convergence.entry() ; 17..
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @nothing, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %object) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  %sum = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}
