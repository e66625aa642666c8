//! Texts of a few lines, from a grammar in which nearly every slot has wrong fillings too.
//!
//! A printed module with one wrong token mostly fails in the grammar. These reach the rules behind
//! it, and spellings that no printer chooses.

use arbitrary::Unstructured;

use crate::draw::Draw;

/// A slot's name and its fillings, of which the first is the usual one. A word that starts with `~`
/// is a slot; one that starts with `?` is a slot that is mostly left empty.
#[rustfmt::skip]
const GRAMMAR: &[(&str, &[&str])] = &[
    ("text", &[
        "?header ~entity", "?header ~entity \n ~entity", "~entity \n ~entity \n ~entity",
        "@g = global ~float", "@g = global ~integer", "@g = global ~typed", "~typedef \n @g = global %s ~value",
        "@g = global %s ~value \n ~typedef", "@g = global [ 1 x %s ] [ %s ~value ] \n ~typedef",
         "~entity \n ~header", "~numbered \n ~numbered \n ?numbered",
        "declare ~type @f ( ~parameter , ~parameter , ~parameter )", "declare void @f ( ) ~trailer",
    ]),
    ("header", &[
        "target triple = \"x86_64-pc-windows-msvc\"", "source_filename = ~string",
        "target datalayout = \"e-m:x-P1-G3\" target triple = \"i686-pc-windows-gnu\"",
        "target datalayout = \"q\"", "target triple = 0", "target layout = \"e\"", "~header ~header",
    ]),
    ("entity", &[
        "~name = ?linkage ?preemption ?visibility ?storage ?thread ?unnamed ?space ~kind ~typed ?property",
        "~name = ~declared ?preemption ?visibility ?storage ~kind ~type ?property",
        "~name = ~linkage ~visibility ?storage global i8 0",
        "declare ?linkage ?preemption ?visibility ?storage ?convention ~type ~name ( ?parameters ) \
         ?unnamed ?space ?trailer",
        "~typedef", "~name = global ptr ~name", "?beyond",
    ]),
    ("numbered", &["~number = global i8 0", "declare void ~number ( )", "@g = global ptr ~number"]),
    ("number", &["@0", "@1", "@1", "@2", "@0", "@1", "@3", "@4294967295", "@4294967296"]),
    ("name", &[
        "@g", "@f", "@h", "@0", "@1", "@\"\"", "@\"a\\\\b\"", "@\"a\\5Cb\\zz\\4\"", "@\"a\\00\"", "@-.$_9",
        "@memcpy", "@memset", "@sinf", "@__addsf3", "@__stack_chk_fail", "@__sinf", "@__addxx3", "@sing",
    ]),
    ("string", &["\"s\"", "\"\"", "\"a\\\\b\\41\\\"", "\"\\4g\\7e\\7E\"", "s"]),
    ("linkage", &[
        "internal", "private", "common", "appending", "weak", "linkonce_odr", "available_externally",
        "extern_weak", "external",
    ]),
    ("declared", &["external", "extern_weak"]),
    ("preemption", &["dso_local", "dso_preemptable"]),
    ("visibility", &["hidden", "protected", "default"]),
    ("storage", &["dllimport", "dllexport"]),
    ("thread", &["thread_local", "thread_local ( localexec )", "thread_local ( generaldynamic )"]),
    ("unnamed", &["unnamed_addr", "local_unnamed_addr", "externally_initialized"]),
    ("space", &[
        "addrspace ( 1 )", "addrspace ( 16777215 )", "addrspace ( 16777216 )", "addrspace ( \"P\" )",
        "addrspace ( \"G\" )", "addrspace ( \"Q\" )",
    ]),
    ("kind", &["global", "constant"]),
    ("property", &[
        ", align ~alignment", ", align ~alignment", ", section ~string", "~property ~property", ",",
        ", partition \"p\"", ", no_sanitize_address",
    ]),
    ("trailer", &[
        "align ~alignment", "section ~string", "align 2 section \"s\" align ~alignment", "nounwind",
        "align ( ~alignment )", "align 8 ~trailer", "~trailer align 2", "\"key\"", "gc \"g\"", "partition \"p\"",
    ]),
    ("alignment", &["3", "4", "0", "1", "4294967296", "8589934592", "-1"]),
    ("convention", &[
        "fastcc", "cc 1023", "x86_stdcallcc", "x86_vectorcallcc", "amdgpu_kernel", "spir_kernel",
        "amdgpu_vs", "ptx_kernel", "x86_intrcc", "preserve_nonecc", "amdgpu_cs_chain", "zeroext",
    ]),
    ("parameters", &["~parameter", "~parameter , ~parameter", "...", "~parameter , ...", "... , i8"]),
    ("parameter", &["~type", "i8 %a", "i8 %b", "i8 %0", "i8 %1", "i8 %2", "i8", "token", "metadata", "i8 signext"]),
    ("typedef", &[
        "%s = type { i8 }", "%s = type { }", "%s = type opaque", "%s = type < { i8 } >",
        "%s = type { %s }", "%s = type i8", "%t = type { %s }",
    ]),
    ("type", &[
        "i32", "ptr", "{ i8 , i32 }", "void", "label", "token", "metadata", "x86_amx", "%s", "i8 ( )",
        "[ 2 x i8 ]", "< vscale x 2 x i8 >", "{ < vscale x 1 x i8 > }",
        "{ [ 1 x < vscale x 1 x i8 > ] }", "{ target ( \"aarch64.svcount\" ) }", "[ 1 x { < vscale x 1 x i8 > } ]",
         "target ( \"spirv.Event\" )",
    ]),
    ("typed", &[
        "i32 1", "~integer", "~float", "~plain ~value", "~plain ~value", "[ 2 x i8 ] [ ~element , ~element ]",
        "< 2 x i8 > < ~element , ~element >", "{ i8 , i8 } { ~element , ~element }",
        "[ 3 x i8 ] c\"a\\\\\\0A\"", "[ 1 x ptr ] [ ptr ~name ]", "ptr addrspace ( 1 ) ~name",
    ]),
    ("element", &["i8 1", "i8 0", "i8 undef", "i8 poison", "i16 1", "i8 1 , i8 1"]),
    ("plain", &[
        "i8", "i1", "ptr", "float", "{ }", "{ i8 }", "< { i8 } >", "[ 0 x i8 ]", "[ 1 x i8 ]", "< 1 x i8 >",
    ]),
    ("value", &[
        "zeroinitializer", "undef", "poison", "null", "true", "1", "1.0", "{ }", "{ i8 1 }", "< { i8 1 } >",
        "< { } >", "[ ]", "[ i8 1 ]", "< i8 1 >", "c\"a\"", "c\"\"", "add ( i8 1 , i8 1 )",
    ]),
    ("integer", &["i8 ~whole", "i1 ~whole", "i64 ~whole", "i65 ~whole", "i128 ~whole"]),
    ("whole", &[
        "-1", "255", "256", "-0", "-129", "18446744073709551616", "-18446744073709551617", "u0x#", "s0x#", "u0x",
    ]),
    ("float", &[
        "float 0x%", "half 0x%", "bfloat 0x%", "double 0x#", "half 0xH#", "bfloat 0xR#", "x86_fp80 0xK#",
        "fp128 0xL#", "ppc_fp128 0xM#", "half ~decimal", "float ~decimal", "bfloat ~decimal", "fp128 0xM1",
    ]),
    ("decimal", &["1.5", "-0.0", "0.1", "65504.0", "65536.0", "5.9604644775390625e-08", "1.0e+400", "1."]),
    ("beyond", &[
        "define void @d ( ) { ret void }", "attributes #0 = { nounwind }", "module asm \"\"", "!0 = !{ }",
        "$c = comdat any", "@a = alias i8 , ptr @b @b = global i8 0",
    ]),
];

/// How deep slots lie within slots before only the usual fillings are taken.
const DEPTH: u32 = 6;

pub(super) fn snippet(u: &mut Unstructured<'_>) -> String {
    let mut words = Vec::new();
    fill(u, "text", 0, &mut words);
    words.join(" ")
}

fn fill(u: &mut Unstructured<'_>, slot: &str, depth: u32, words: &mut Vec<String>) {
    let (_, fillings) =
        GRAMMAR.iter().find(|(name, _)| *name == slot).expect("each slot has a row");
    let is_usual = depth > DEPTH || (depth > 0 && u.one_in(3));
    for word in if is_usual { fillings[0] } else { u.pick(fillings) }.split(' ') {
        if let Some(inner) = word.strip_prefix(['~', '?']) {
            if word.starts_with('~') || u.one_in(6) {
                fill(u, inner, depth + 1, words);
            }
        } else if let Some(start) = word.strip_suffix('#') {
            words.push(format!("{start}{}", digits(u)));
        } else if word == "0x%" {
            words.push(format!("0x{:016X}", nearly_narrow(u)));
        } else {
            words.push(word.into());
        }
    }
}

/// Hexadecimal digits, about as many as one of the formats has.
fn digits(u: &mut Unstructured<'_>) -> String {
    let count = u.pick(&[4, 16, 20, 32, 8, 2]) + u.pick(&[1, 1, 0, 2]) - 1;
    format!("{:016X}{:016X}7", u.bits(64), u.bits(64))[..count].into()
}

/// The bits of a double at the edges of what `float`, `half` or `bfloat` holds exactly.
fn nearly_narrow(u: &mut Unstructured<'_>) -> u64 {
    let exponent = match u.pick(&[0, 15, -14, -24, 127, -126, -133, -149, 1024, -1023]) {
        end @ (1024 | -1023) => end,
        edge => edge + u.range(0, 4) as i64 - 2,
    };
    let kept = u.pick(&[0, 1, 2, 7, 8, 10, 11, 23, 24]);
    u.bits(1) << 63 | ((exponent + 1023) as u64) << 52 | u.bits(kept) << (52 - kept)
}

#[cfg(test)]
mod tests {
    use super::GRAMMAR;

    #[test]
    fn each_slot_has_one_row_and_each_row_is_used() {
        let words = GRAMMAR.iter().flat_map(|(_, fillings)| *fillings).flat_map(|f| f.split(' '));
        let mut used: Vec<_> = words.filter_map(|word| word.strip_prefix(['~', '?'])).collect();
        used.push("text");
        used.sort();
        used.dedup();
        let mut rows: Vec<_> = GRAMMAR.iter().map(|(name, _)| *name).collect();
        rows.sort();
        assert_eq!(used, rows);
    }
}
