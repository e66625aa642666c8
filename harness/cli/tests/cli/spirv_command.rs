//! The command `spirv`.

use crate::sandbox::{Sandbox, list};
use crate::spirv_target::kinds;

const TOOLS: &str = "PATH=${BITPARITY_TOOLS:-$HOME/.local/share/bitparity}/spirv-tools/bin:$PATH";

#[test]
fn it_shows_each_type_with_what_it_stands_on() {
    let ran = Sandbox::new().run("spirv '{ i24, [2 x half] }' image2d_wo_t").expect(0);
    let expected = "{ i24, [2 x half] } is %5\n  %1 = OpTypeInt 32 0\n  %2 = OpTypeFloat 16\n  \
                    %3 = OpConstant %1 2\n  %4 = OpTypeArray %2 %3\n  %5 = OpTypeStruct %1 %4\n";
    ran.says(expected)
        .says("OpTypeImage %6 2D 0 0 0 0 Unknown WriteOnly")
        .says("Float16, ImageBasic");
}

#[test]
fn its_modules_are_valid_and_its_text_assembles() {
    if kinds().is_empty() {
        return;
    }
    let buffer = r#"'target("spirv.VulkanBuffer", [0 x { i32, i64 }], 12, 0)'"#;
    let block = "'!spirv.ptr<!spirv.struct<(f32 [0]), Block>, Uniform>'";
    for (arguments, rules) in [
        (
            "'<{ i4, bfloat }>' 'uint4*' --triple spirv32 --ext SPV_INTEL_int4 --ext SPV_KHR_bfloat16",
            "spv1.4",
        ),
        (&format!("{buffer} --triple spirv-unknown-vulkan-compute"), "vulkan1.3"),
        (&format!("{block} --triple spirv-vulkan"), "vulkan1.3"),
        ("'!spirv.struct<(i8, !spirv.matrix<2 x vector<3xf32>>)>' --layout scalar", "spv1.6"),
    ] {
        let script = format!(
            "set -e; {TOOLS}; \"$B\" spirv {arguments} -o out.spv | sed -n 's/^  //p' | sort -u > text
             spirv-val --target-env {rules} out.spv; spirv-as text -o again.spv; test -s text"
        );
        Sandbox::new().shell(&script).expect(0);
    }
}

#[test]
fn a_type_that_spirv_lacks_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let lines =
        sandbox.run("spirv i8 '{ i8, [2 x fp128] }' '{ i8' --json -o out.spv").expect(1).lines();
    assert_eq!(list(&lines[0]["instructions"]), ["%1 = OpTypeInt 8 0"]);
    assert_eq!(lines[1]["error"], "`fp128`: SPIR-V has no float of more than 64 bits");
    assert_eq!(lines[2]["rule"], "syntax");
    assert!(!sandbox.path("out.spv").exists());
    sandbox.run("spirv bfloat").expect(1).says("needs SPV_KHR_bfloat16");
    sandbox.run("spirv '!spirv.array<2 x f80>'").expect(1).says("`f80`: no float has 80 bits");
    let bare = "'!spirv.ptr<!spirv.struct<(!spirv.matrix<2 x vector<2xf32>> [0])>, Uniform>'";
    sandbox.run(&format!("spirv {bare}")).expect(1).says("needs offsets and strides");
    let pushed = "'!spirv.ptr<!spirv.struct<(f32 [0])>, PushConstant>'";
    sandbox
        .run(&format!("spirv {pushed} {pushed} --triple spirv-vulkan"))
        .expect(2)
        .says("one push constant");
    sandbox.run("spirv i8 --triple x86_64").expect(2).says("spirv32 and spirv64");
    sandbox.run("spirv i8 --ext SPV_other").expect(2).says("SPV_INTEL_int4");
    sandbox.run("spirv - </dev/null").expect(2).says("no type");
}

#[test]
fn standard_input_may_come_from_windows() {
    let sandbox = Sandbox::new();
    sandbox.write("types", "\u{feff}// a comment\r\n\r\nvector<2xf32>\r\n  i32\r\n");
    let (piped, plain) = (sandbox.run("spirv - < types"), sandbox.run("spirv 'vector<2xf32>' i32"));
    assert_eq!(piped.expect(0).stdout, plain.says("OpTypeVector").stdout);
}
