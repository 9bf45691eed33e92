---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    example.com/channel: experimental
  name: routes.example.com
spec:
  group: example.com
  names:
    kind: Route
    listKind: RouteList
    plural: routes
    singular: route
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.backend
      name: Backend
      type: string
    - jsonPath: .spec.retry.backoff
      name: Backoff
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Route sends requests to a backend.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: RouteSpec says where requests go.
            properties:
              attempts:
                description: |-
                  attempts is how often a request is sent.

                  A request is only repeated if the backend has not answered.
                format: int32
                maximum: 10
                minimum: 1
                type: integer
              backend:
                description: backend is the name of a Service.
                maxLength: 63
                type: string
              protocol:
                description: protocol is the one that the backend speaks.
                enum:
                - GRPC
                - HTTP
                type: string
              retry:
                description: retry says how a request is repeated.
                properties:
                  backoff:
                    description: backoff is the time between two attempts.
                    maxLength: 64
                    not:
                      not:
                        pattern: ^([+-]?(0|(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?[mnuµμ]s|\.\d+([hms]|[mnuµμ]s)){1,9}|(1?\d{6}|2[0-4]\d{5}|25[0-5]\d{4}|256[01]\d{3}|25620[0-3]\d|256204[0-6])((\.\d*)?h|h([0-5]?\dm)?([0-5]?\d(\.\d*)?s)?)|2562047h(([1-3]?\d|4[0-6])m([0-5]?\d(\.\d*)?s)?|47m((1[0-5]|\d)(\.\d*)?s|16(\.([0-7]\d*|8([0-4]\d*|5([0-3]\d*|4([0-6]\d*|7([0-6]\d*|7([0-4]\d*|5([0-7]\d*|8(0[0-7])?)?)?)?)?)?)?))?s)?)?|(\d{8}|1([0-4]\d{7}|5([0-2]\d{6}|3([0-6]\d{5}|7([01]\d{4}|2([01]\d{3}|2([0-7]\d\d|8([0-5]\d|6[0-6]))))))))(\.\d*)?m|153722867m|([0-8]?\d{9}|9([01]\d{8}|2([01]\d{7}|2([0-2]\d{6}|3([0-2]\d{5}|3([0-6]\d{4}|7([01]\d{3}|20([0-2]\d|3[0-5]))))))))((\.\d*)?s|\d{3}(\.\d*)?ms|\d{3,6}(\.\d*)?[uµμ]s|\d{3,9}ns)|9223372036(s|854ms|854775[uµμ]s|854775807ns))|-2562047h47m16\.854775808s)$
                      pattern: ^(a duration such as 30s){0}[+-]?(0|([\d.]+([hms]|[mnuµμ]s))+)$
                    pattern: ^(a duration such as 30s){0}[+-]?(0|([\d.]+([hms]|[mnuµμ]s))+)$
                    type: string
                required:
                - backoff
                type: object
            required:
            - attempts
            - backend
            - protocol
            type: object
            x-kubernetes-validations:
            - message: retry needs two attempts
              rule: '!has(self.retry) || self.attempts > 1'
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
