use bitparity_spirv::types::{Depth, Image, Rules, SamplerUse, Type, Types};
use bitparity_spirv::{Dim, ImageFormat, Rule};

#[test]
fn every_image_survives_its_packing_and_its_text() {
    let mut types = Types::new();
    let float = types.parse("f32").unwrap();
    let depths = [Depth::NoDepth, Depth::IsDepth, Depth::DepthUnknown];
    let uses = [SamplerUse::SamplerUnknown, SamplerUse::NeedSampler, SamplerUse::NoSampler];
    for dim in (0..7).chain([4173]).map(|dim| Dim::from_u32(dim).unwrap()) {
        for rest in 0..36 * 42 {
            let format = ImageFormat::from_u32(rest as u32 / 36).unwrap();
            let (depth, sampler_use, arrayed, multisampled) =
                (depths[rest % 3], uses[rest / 3 % 3], rest / 9 % 2 == 1, rest / 18 % 2 == 1);
            let image = Image::new(dim, depth, arrayed, multisampled, sampler_use, format);
            assert_eq!(
                (image.dim(), image.depth(), image.sampler_use(), image.format()),
                (dim, depth, sampler_use, format)
            );
            assert_eq!((image.is_arrayed(), image.is_multisampled()), (arrayed, multisampled));
            let id = types.intern(Type::Image(float, image)).unwrap();
            let printed = types.display(id).to_string();
            assert_eq!(types.parse(&printed), Ok(id));
        }
    }
    assert_eq!(size_of::<Image>(), 4);
}

/// Worked out from Vulkan's "Offset and Stride Assignment".
#[test]
fn both_rules_place_vectors_and_matrices_as_vulkan_says() {
    let block = "!spirv.struct<(f16, vector<3xf32>, !spirv.array<2 x vector<3xf32>>, \
                 !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<2 x vector<3xf32>> [RowMajor], f64)>";
    for (rules, offsets, stride, matrix_strides) in [
        (Rules::Base, [0, 16, 32, 64, 96, 120], 16, [16, 8]),
        (Rules::Scalar, [0, 4, 16, 40, 64, 88], 12, [12, 8]),
    ] {
        let mut types = Types::new();
        let plain = types.parse(block).unwrap();
        let placed = types.lay_out(plain, rules).unwrap();
        assert_eq!(types.lay_out(placed, rules), Ok(placed));
        let Type::Struct { members, .. } = &types[placed] else { panic!("it is a struct") };
        assert!(members.iter().map(|member| member.offset).eq(offsets.map(Some)), "{members:?}");
        assert!(
            matches!(types[members[2].ty], Type::Array { stride: found, .. } if found == Some(stride))
        );
        assert_eq!([3, 4].map(|at| members[at].decorations[1].1), matrix_strides.map(Some));
    }
}

#[test]
fn an_error_has_its_line_and_column() {
    for (text, rule, error) in [
        (
            "!spirv.struct<(f32,\r\n  flaot)>",
            Rule::Syntax,
            "line 2, column 3: expected a type, found \"flaot\"",
        ),
        (
            "!spirv.array<4294967296 x f32>",
            Rule::Number,
            "line 1, column 14: the number does not fit 32 bits",
        ),
        (
            "!spirv.ptr<!spirv.struct<a>, Uniform>",
            Rule::StructName,
            "line 1, column 12: `a` is not a struct around this place",
        ),
        ("f32 f32", Rule::Syntax, "line 1, column 5: expected the end, found \"f32\""),
    ] {
        let found = Types::new().parse(text).unwrap_err();
        assert_eq!((found.rule, found.to_string()), (rule, error.into()));
    }
}

#[test]
fn a_damaged_text_is_refused_or_prints_as_itself() {
    let text = "!spirv.struct<a, (!spirv.ptr<!spirv.struct<a>, Uniform> [0, NonWritable], \
                !spirv.rtarray<!spirv.matrix<2 x vector<3xf16>>, stride=0x10> [16, MatrixStride=8]), Block>";
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..5000 {
        let (mut damaged, mut types) = (text.to_owned(), Types::new());
        let at = rng.usize(..text.len());
        damaged.replace_range(
            at..(at + rng.usize(..3)).min(text.len()),
            rng.choice(["", " ", "7", "é", "<", ","]).unwrap(),
        );
        if let Ok(id) = types.parse(&damaged) {
            let printed = types.display(id).to_string();
            assert_eq!(types.parse(&printed), Ok(id), "{damaged}");
            accepted += 1;
        }
    }
    assert!((200..2500).contains(&accepted), "{accepted}");
}
