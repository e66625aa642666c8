//! Sample modules, built through inkwell.

use bitparity_model::Bytes;
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::TargetTriple;
use inkwell::{AddressSpace, IntPredicate};

/// A small module with a function body, raw and in Apple's wrapper, for generators to damage.
pub(crate) fn samples() -> Vec<Bytes> {
    let sample = |triple| {
        let context = Context::create();
        let module = summing_loop(&context).expect("the builder is always positioned");
        module.set_triple(&TargetTriple::create(triple));
        let buffer = module.write_bitcode_to_memory();
        Bytes::from(buffer.as_slice())
    };
    ["x86_64-unknown-linux-gnu", "arm64-apple-macosx14.0.0"].map(sample).into()
}

/// `sum(n)` adds up `0..n`, and hands a greeting to `puts`.
fn summing_loop(context: &Context) -> Result<Module<'_>, BuilderError> {
    let (module, builder, int) =
        (context.create_module("sum"), context.create_builder(), context.i64_type());
    let pointer = context.ptr_type(AddressSpace::default());
    let puts =
        module.add_function("puts", context.i32_type().fn_type(&[pointer.into()], false), None);
    let sum = module.add_function("sum", int.fn_type(&[int.into()], false), None);
    let [entry, body, exit] =
        ["entry", "body", "exit"].map(|name| context.append_basic_block(sum, name));

    builder.position_at_end(entry);
    let greeting = builder.build_global_string_ptr("hello, bitstream", "greeting")?;
    builder.build_call(puts, &[greeting.as_pointer_value().into()], "")?;
    builder.build_unconditional_branch(body)?;

    builder.position_at_end(body);
    let (index, total) = (builder.build_phi(int, "index")?, builder.build_phi(int, "total")?);
    let [index_now, total_now] = [index, total].map(|phi| phi.as_basic_value().into_int_value());
    let next_total = builder.build_int_add(total_now, index_now, "next.total")?;
    let next_index = builder.build_int_nuw_add(index_now, int.const_int(1, false), "next.index")?;
    index.add_incoming(&[(&int.const_zero(), entry), (&next_index, body)]);
    total.add_incoming(&[(&int.const_zero(), entry), (&next_total, body)]);
    let limit = sum.get_params()[0].into_int_value();
    let again = builder.build_int_compare(IntPredicate::ULT, next_index, limit, "again")?;
    builder.build_conditional_branch(again, body, exit)?;

    builder.position_at_end(exit);
    builder.build_return(Some(&next_total))?;
    Ok(module)
}

#[cfg(test)]
mod tests {
    use bitparity_protocol::file::{LOAD, Loaded};

    use super::*;

    #[test]
    fn the_samples_verify_and_a_cut_one_does_not_read() {
        let mut oracle = crate::table::llvm().oracle("llvm");
        let mut load = |file: &[u8]| LOAD.ask(&mut oracle, &file.into()).unwrap();
        for sample in samples() {
            assert_eq!(load(&sample), Loaded::Verified);
            assert!(matches!(load(&sample[..200]), Loaded::Unreadable(_)));
        }
    }
}
