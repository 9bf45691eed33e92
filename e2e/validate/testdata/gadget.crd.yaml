# One use of each keyword that has a say in the server's verdict.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.validate.example.test
spec:
  group: validate.example.test
  names: {kind: Gadget, plural: gadgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        x-kubernetes-validations:
        - {rule: "self.metadata.name != 'b'", message: that name is taken}
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
          status: {type: object, properties: {replicas: {type: integer}, phase: {type: string, enum: [Ready, Failed]}}}
          spec:
            type: object
            required: [id]
            x-kubernetes-validations:
            - {rule: "!has(self.replicas) || self.replicas <= self.most", messageExpression: "self.most > 3 ? 'far too many' : 'too many'", fieldPath: .replicas}
            - {rule: "!has(oldSelf.policy) || has(self.policy)", reason: FieldValueRequired}
            properties:
              id: {type: string, minLength: 1, maxLength: 10, pattern: '^[a-z]+$', x-kubernetes-validations: [{rule: self == oldSelf}]}
              replicas: {type: integer}
              most: {type: integer, format: int32, default: 10, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              step:
                type: integer
                x-kubernetes-validations: [{rule: "oldSelf.hasValue() || self == 1", optionalOldSelf: true}]
              ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 10, multipleOf: 0.5}
              policy: {type: string, enum: [Always, Exact]}
              note: {type: string, nullable: true, maxLength: 3}
              paused: {type: boolean, default: false}
              since: {type: string, format: date-time}
              address: {type: string, format: ipv4}
              key: {type: string, format: byte}
              surge: {x-kubernetes-int-or-string: true, pattern: '^\d+%$', maximum: 10}
              tags: {type: array, minItems: 1, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
              steps: {type: array, items: {type: integer, maximum: 3, default: 1}}
              ports:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties:
                    port: {type: integer, minimum: 1, maximum: 65535}
                    protocol: {type: string, maxLength: 5, default: TCP}
                    name: {type: string, maxLength: 10, x-kubernetes-validations: [{rule: self == oldSelf}, {rule: self == self.lowerAscii()}]}
              weights: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: integer, minimum: 0}}
              source:
                type: object
                properties: {url: {type: string}, path: {type: string}}
                oneOf: [{required: [url]}, {required: [path]}]
              size: {type: integer, anyOf: [{maximum: 2}, {minimum: 128}], allOf: [{minimum: 0}], not: {enum: [1]}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: object, properties: {a: {type: string}}}}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
