# Names and texts that Rust and rustdoc would misread.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: odds.odd.example.com}
spec:
  group: odd.example.com
  scope: Cluster
  names: {kind: Odd, plural: odds, shortNames: [o]}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: "Ends a raw string: \"# \u202e\U0001F600 and a line:\r\tcompile_error!(); */"
        properties:
          spec: &spec
            type: object
            description: |
              A fence:
              ```
              panic!()
              ```
              ~~~rust
              panic!()
              ~~~

                  panic!("indented")

              - an item
              that goes on lazily
                    * and one with `code`, ``two`` and a lone `
              -     panic!()
              1. numbered
              > quoted
              # Heading
              ---
              [broken], [`Link`], [^1], [a]: b, <div>, Vec<T>, https://example.com/a_b?c=d&e (http://example.com).

              `[^2]` \` `x\`
            properties:
              type: {type: string, description: "! not an inner comment, with a joiner \u200d and a space \u200b of no width"}
              self: {type: string, description: "/ not four slashes"}
              größe: {type: string, description: " \n "}
              fooBar: {type: string}
              foo_bar: {type: string}
              foo-bar: {type: string}
              3d: {type: string}
              "": {type: string}
              validate: {type: boolean}
              index: {type: number}
              mode: {type: string, default: Fast, enum: [Fast, fast, "!=", "", Other, Self, "1.0", "`", 日本]}
              timeout: {type: integer, nullable: true, default: 5}
              limits: {type: object, default: {a: 1}, additionalProperties: {type: integer}}
              weights:
                type: object
                additionalProperties: {type: array, items: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 100.5}}
              sparse: {type: array, items: {type: integer, nullable: true, minimum: -1, maximum: 1}}
              data: {type: string, format: byte}
              times: {type: array, items: {type: string, format: date-time}}
              open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {extra: {type: string}}}
  - name: v2
    served: true
    storage: false
    schema: {openAPIV3Schema: {type: object, properties: {spec: *spec}}}
  - name: v3
    served: false
    storage: false
