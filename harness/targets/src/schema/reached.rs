//! The features that a case can reach.

use crate::features::features;

features! {
    Abbreviated = "data.abbreviated", Bare = "data.schema-less", NoFields = "data.no-fields",
    SharedKey = "data.shared-key", Boolean = "field.boolean", Narrow = "field.up-to-32-bits",
    Over32 = "field.over-32-bits", Over64 = "field.over-64-bits", Type = "field.type",
    Schema = "module.schema", Schemaless = "module.schema-less", NoTargets = "module.no-target-type",
    SeveralTargets = "module.several-target-types", TypeParameters = "module.type-parameters",
    IntegerParameters = "module.integer-parameters", VoidLayout = "stored.void-layout",
    SizedLayout = "stored.layout", Global = "stored.can-be-global", ZeroInit = "stored.has-zero-init",
    Declared = "stored.declared", Lowered = "lower.same-bytes";
    "write.wrong-layout", "write.wrong-properties", "lower.wrong-layout", "lower.wrong-properties",
}
