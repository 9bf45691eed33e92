# What the corpus has little of.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: corners.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Corner, plural: corners}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}
          status: {type: object, required: [phase], properties: {phase: {type: string, enum: [Up, Down]}}}
          spec:
            type: object
            properties:
              port: {type: integer, format: int32, allOf: [{minimum: 1}, {maximum: 65535}]}
              target: {x-kubernetes-int-or-string: true, minimum: 1, maximum: 65535, pattern: '^[a-z]+$'}
              share: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 2}
              step: {type: integer, multipleOf: 3, minimum: -9, maximum: 9}
              note: {type: string, nullable: true, minLength: 1, maxLength: 3}
              tier: {type: string, nullable: true, enum: [hot, cold, null]}
              level: {type: integer, enum: [1, 2]}
              word: {type: string, pattern: '(?i)\A\pL+.?\z'}
              blank: {type: string, pattern: '^\S*$'}
              data: {type: string, format: byte}
              until: {type: string, format: date-time}
              day: {type: string, format: date}
              id: {type: string, format: uuid, pattern: '^0'}
              sparse: {type: array, maxItems: 2, items: {type: integer, nullable: true}}
              filled: {type: array, items: {type: string, default: a}}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: boolean}}
              labels: {type: object, maxProperties: 2, additionalProperties: {type: string, maxLength: 2}}
              anything: {x-kubernetes-preserve-unknown-fields: true}
              open:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties: {closed: {type: object, properties: {a: {type: boolean}}}}
              whole: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              typed: {type: object, x-kubernetes-embedded-resource: true, properties: {size: {type: integer}}}
              some: {type: object, minProperties: 1, properties: {a: {type: string, default: a}}}
              either:
                type: object
                nullable: true
                properties: {a: {type: string}, b: {type: string}}
                oneOf: [{required: [a]}, {required: [b]}]
              address:
                type: object
                required: [type]
                properties: {type: {type: string, default: IP, enum: [IP, Name]}, value: {type: string}}
                oneOf:
                - properties: {type: {enum: [IP]}, value: {format: ipv4}}
                - properties: {type: {not: {enum: [IP]}}}
