# Types that contain themselves, or that have the names of Rust's own.
openapi: 3.0.0
components:
  schemas:
    tree.v1.Node:
      properties:
        next: {$ref: "#/components/schemas/tree.v1.Node"}
        twin: {allOf: [{$ref: "#/components/schemas/tree.v1.Twin"}], description: It leads back here.}
        children: {type: array, items: {$ref: "#/components/schemas/tree.v1.Node"}}
    tree.v1.Twin:
      required: [node]
      properties:
        node: {$ref: "#/components/schemas/tree.v1.Node"}
    tree.v1.Nest: {type: array, items: {$ref: "#/components/schemas/tree.v1.Nest"}}
    std.Box:
      properties:
        inner: {$ref: "#/components/schemas/std.Box"}
        texts: {type: object, additionalProperties: {type: array, items: {type: string}}}
    std.BTreeMap: &plain {properties: {a: {type: string, enum: [a]}}}
    std.Default: *plain
    std.Option: *plain
    std.Result: *plain
    std.Self: *plain
    std.String: *plain
    std.Vec: *plain
    std.vec: *plain
    mod.Empty: {type: object}
