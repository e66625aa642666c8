; Every node of metadata, with each of its fields. A line that ends in a range is for those releases
; alone.
@g = global i32 0, !dbg !40, !dbg !42, !own\FF.kind !2, !type !6
declare !own !2 void @declared()
declare void @llvm.dbg.declare(metadata, metadata, metadata) ; ..18
declare void @llvm.dbg.value(metadata, metadata, metadata) ; ..18
declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata) ; ..18
declare void @llvm.dbg.label(metadata) ; ..18
declare i64 @llvm.read_register.i64(metadata)

define i32 @f(i32 %a, ptr %p) !dbg !50 !own !3 {
  %slot = alloca i32, align 4, !DIAssignID !60
  call void @llvm.dbg.declare(metadata ptr %slot, metadata !54, metadata !DIExpression()), !dbg !56 ; ..18
  call void @llvm.dbg.value(metadata !DIArgList(i32 %a, i32 7, i32 %b), metadata !55, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_arg, 2, DW_OP_mul, DW_OP_stack_value)), !dbg !56 ; ..18
  call void @llvm.dbg.assign(metadata i1 undef, metadata !55, metadata !DIExpression(), metadata !60, metadata ptr %slot, metadata !DIExpression(DW_OP_deref)), !dbg !56 ; ..18
  call void @llvm.dbg.label(metadata !58), !dbg !56 ; ..18
    #dbg_declare(ptr %slot, !54, !DIExpression(), !56) ; 19..
    #dbg_value(!DIArgList(i32 %a, i32 7, i32 %b), !55, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_arg, 2, DW_OP_mul, DW_OP_stack_value), !56) ; 19..
    #dbg_assign(i1 undef, !55, !DIExpression(), !60, ptr %slot, !DIExpression(DW_OP_deref), !56) ; 19..
    #dbg_value(i32 %a, !55, !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_LLVM_fragment, 0, 8), !56) ; 19..
    #dbg_value(i32 %b, !55, !DIExpression(), !56) ; 19..
    #dbg_value(!{}, !55, !DIExpression(), !56) ; 19..
    #dbg_label(!58, !56) ; 19..
    #dbg_declare_value(ptr %p, !55, !DIExpression(), !56) ; 22..
  %b = load i32, ptr %p, align 4, !dbg !56, !range !7, !noundef !2, !own !4
  %c = add i32 %b, 1, !dbg !56
  %d = add i32 %b, 2, !dbg !57
  %e = add i32 %b, 3, !dbg !DILocation(line: 1, scope: !50, atomGroup: 2305843009213693951, atomRank: 7) ; 21..
  %sp = call i64 @llvm.read_register.i64(metadata !{!"sp"}), !heapallocsite !20
  ret i32 %c, !own !{!5, !4}
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!10}
!empty = !{}
!\31odd\FF = !{!3, !4, !8, !9, !23, !24, !26, !27, !28, !30, !31, !32, !33, !34, !35, !36, !37, !38, !39, !43, !44, !45, !46, !47, !48, !59, !61, !DIExpression(DW_OP_constu, 18446744073709551615)}
!since17 = !{!70} ; 17..
!since19 = !{!71, !72} ; 19..
!since20 = !{!73, !74} ; 20..
!since21 = !{!75, !76, !77, !78, !79, !80, !81} ; 21..
!since22 = !{!82, !83} ; 22..

!0 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{}
!3 = distinct !{!3, null, !"", !"\00\FF", ptr @f, double 1.0, !4}
!4 = !{!5, !3}
!5 = distinct !{!4}
!6 = !{i64 0, !"type"}
!7 = !{i32 1, i32 -1}
!8 = !GenericDINode(tag: 65535, header: "h", operands: {!2, null})
!9 = !DIFile(filename: "", directory: "", checksumkind: CSK_SHA256, checksum: "0000000000000000000000000000000000000000000000000000000000000000", source: "int g;")
!10 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !11, producer: "p", isOptimized: true, flags: "-O", runtimeVersion: 4294967295, splitDebugFilename: "s", emissionKind: FullDebug, enums: !{!25}, retainedTypes: !{!20}, globals: !{!40}, imports: !{!46}, macros: !{!12}, dwoId: 18446744073709551615, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: None, rangesBaseAddress: true, sysroot: "/", sdk: "k")
!11 = !DIFile(filename: "f", directory: "d", checksumkind: CSK_MD5, checksum: "00000000000000000000000000000000", source: "x")
!12 = !DIMacroFile(line: 1, file: !11, nodes: !{!13})
!13 = !DIMacro(type: DW_MACINFO_define, line: 4294967295, name: "M", value: "1")
!20 = !DIBasicType(name: "int", size: 32, align: 4294967295, encoding: DW_ATE_signed, flags: DIFlagBigEndian)
!21 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !22, file: !11, line: 1, baseType: !20, size: 18446744073709551615, align: 8, offset: 18446744073709551615, flags: DIFlagPublic | DIFlagBitField, extraData: i64 0, annotations: !{!6})
!22 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "c", scope: !36, file: !11, line: 2, baseType: !20, size: 64, align: 64, offset: 1, flags: DIFlagTypePassByValue | DIFlagVirtualInheritance, elements: !{!21}, runtimeLang: DW_LANG_ObjC, vtableHolder: !22, templateParams: !{!37, !38}, identifier: "id", annotations: !2)
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, dwarfAddressSpace: 0)
!24 = !DIBasicType(tag: DW_TAG_unspecified_type)
!25 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !20, elements: !{!26, !27})
!26 = !DIEnumerator(name: "low", value: -170141183460469231731687303715884105728)
!27 = !DIEnumerator(name: "", value: 18446744073709551615, isUnsigned: true)
!28 = !DICompositeType(tag: DW_TAG_array_type, baseType: !20, elements: !{!30}, dataLocation: !DIExpression(), associated: !DIExpression(), allocated: !DIExpression(), rank: 2)
!30 = !DISubrange(count: -1, lowerBound: -9223372036854775808, stride: 0)
!31 = !DISubrange(lowerBound: !41, upperBound: !DIExpression(DW_OP_lit0))
!32 = !DIGenericSubrange(count: 3, lowerBound: !41, stride: -2)
!33 = !DIStringType(name: "s", stringLength: !41, stringLengthExpression: !DIExpression(), stringLocationExpression: !DIExpression(DW_OP_deref), size: 8, align: 8, encoding: DW_ATE_UTF)
!34 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_LLVM_Swift, types: !{null, !20})
!35 = !DICompositeType(tag: DW_TAG_variant_part, discriminator: !21)
!36 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!37 = !DITemplateTypeParameter(name: "T", type: !20, defaulted: true)
!38 = !DITemplateValueParameter(name: "V", type: !20, defaulted: true, value: ptr @g)
!39 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, value: !"name")
!40 = !DIGlobalVariableExpression(var: !41, expr: !DIExpression())
!41 = distinct !DIGlobalVariable(name: "g", linkageName: "_g", scope: !10, file: !11, line: 3, type: !20, isLocal: true, isDefinition: true, declaration: !21, templateParams: !2, align: 32, annotations: !2)
!42 = !DIGlobalVariableExpression(var: !41, expr: !DIExpression(DW_OP_plus_uconst, 1))
!43 = !DIModule(scope: null, name: "m", configMacros: "-D", includePath: "i", apinotes: "a", file: !11, line: 1, isDecl: true)
!44 = !DIObjCProperty(name: "p", file: !11, line: 1, setter: "both", getter: "both", attributes: 4294967295, type: !20)
!45 = !DICommonBlock(scope: !36, declaration: !41, name: "b", file: !11, line: 1)
!46 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "i", scope: !10, entity: !43, file: !11, line: 1, elements: !2)
!47 = !DISubprogram(name: "v", scope: !22, type: !34, containingType: !22, virtualIndex: 0, thisAdjustment: -2147483648, spFlags: DISPFlagPureVirtual | DISPFlagDeleted)
!48 = !DISubprogram(scope: null, type: !34, spFlags: 0)
!50 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !11, file: !11, line: 4294967295, type: !34, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized | DISPFlagLocalToUnit, unit: !10, templateParams: !2, declaration: !47, retainedNodes: !{!54, !58}, thrownTypes: !{!20}, annotations: !2, targetFuncName: "t") ; ..20
!50 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !11, file: !11, line: 4294967295, type: !34, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized | DISPFlagLocalToUnit, unit: !10, templateParams: !2, declaration: !47, retainedNodes: !{!54, !58}, thrownTypes: !{!20}, annotations: !2, targetFuncName: "t", keyInstructions: true) ; 21..
!51 = distinct !DILexicalBlock(scope: !50, file: !11, line: 1, column: 65535)
!52 = !DILexicalBlockFile(scope: !51, file: !11, discriminator: 4294967295)
!54 = !DILocalVariable(name: "a", arg: 65535, scope: !50, file: !11, line: 1, type: !20, flags: DIFlagArtificial, align: 32, annotations: !2)
!55 = !DILocalVariable(scope: !51, type: !20)
!56 = !DILocation(line: 4294967295, column: 65535, scope: !52)
!57 = !DILocation(line: 0, scope: !50, inlinedAt: !59, isImplicitCode: true)
!58 = !DILabel(scope: !50, name: "l", file: !11, line: 1)
!59 = distinct !DILocation(line: 1, column: 1, scope: !50)
!60 = distinct !DIAssignID()
!61 = distinct !DIBasicType(tag: DW_TAG_base_type, encoding: 255)
!70 = !DIFile(filename: "e", directory: "", source: "") ; 17..
!71 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !23, ptrAuthKey: 7, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 65535, ptrAuthIsaPointer: true, ptrAuthAuthenticatesNullValues: false) ; 19..
!72 = !DIDerivedType(tag: DW_TAG_template_alias, baseType: !20, extraData: !{!37}) ; 19..
!73 = !DIBasicType(name: "spare", num_extra_inhabitants: 4294967295) ; 20..
!74 = !DICompositeType(tag: DW_TAG_structure_type, num_extra_inhabitants: 1, specification: !22) ; 20..
!75 = !DISubrangeType(name: "r", scope: !36, file: !11, line: 1, size: 8, align: 8, flags: DIFlagArtificial, baseType: !20, lowerBound: i64 -1, upperBound: !41, stride: !DIExpression(), bias: i64 2) ; 21..
!76 = !DIFixedPointType(name: "x", size: 32, align: 32, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4) ; 21..
!77 = !DIFixedPointType(name: "y", size: 32, encoding: DW_ATE_unsigned_fixed, kind: Rational, numerator: -1, denominator: 36893488147419103232) ; 21..
!78 = !DICompositeType(tag: DW_TAG_enumeration_type, enumKind: DW_APPLE_ENUM_KIND_Open) ; 21..
!79 = !DICompositeType(tag: DW_TAG_array_type, baseType: !20, size: !41, bitStride: i32 3) ; 21..
!80 = !DILabel(scope: !50, name: "k", file: !11, line: 1, column: 2, isArtificial: true, coroSuspendIdx: 0) ; 21..
!81 = !DIDerivedType(tag: DW_TAG_member, baseType: !20, size: !DIExpression(), offset: !41) ; 21..
!82 = !DIBasicType(name: "bits", size: 32, dataSize: 17) ; 22..
!83 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !20) ; 22..
