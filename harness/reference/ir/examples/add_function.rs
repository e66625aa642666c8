//! Counts the calls of each function in a file, and adds a function that doubles its argument.

use bitparity_ir::bitcode::{self, Form, Producer, ReadOptions};
use bitparity_ir::module::{Body, Flags, GlobalKind, Instruction, Opcode, Value};
use bitparity_ir::{Type, verify};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: add_function IN.bc OUT.bc".into());
    };
    let file = std::fs::read(input)?;
    let mut module = bitcode::read(&file, ReadOptions::default())?.remove(0).module;

    for function in module.globals_of(GlobalKind::Function) {
        let Some(body) = &function.body else { continue };
        let calls = body.walk().filter(|(_, instruction)| instruction.opcode.is_call());
        println!("{:?} makes {} calls", function.name, calls.count());
    }

    let [void, word, pointer] =
        [Type::Void, Type::Integer(32), Type::Pointer(0)].map(|ty| module.types.intern(ty));
    let word = word?;
    let signature = module.types.intern(Type::Function {
        result: word,
        parameters: vec![word],
        variadic: false,
    })?;
    let two = Value::Constant(module.number(word, &[2])?);

    let mut body = Body::default();
    let entry = body.add_block();
    let mut multiply = Instruction::new(Opcode::Mul, word);
    multiply.flags = Flags::NSW;
    let product = Value::Instruction(body.push(entry, multiply, &[Value::Argument(0), two]));
    body.add_name(product, b"product");
    body.push(entry, Instruction::new(Opcode::Ret, void?), &[product]);

    let twice = module.add_global(GlobalKind::Function, "twice", signature, pointer?);
    module.globals[twice].body = Some(body.into());
    verify(&module)?;
    let file = bitcode::write(&module, &Producer::from(module.release()), Form::Stock)?;
    Ok(std::fs::write(output, file)?)
}
