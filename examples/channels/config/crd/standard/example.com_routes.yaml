---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    example.com/channel: standard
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
                description: attempts is how often a request is sent.
                format: int32
                maximum: 1
                minimum: 1
                type: integer
              backend:
                description: backend is the name of a Service.
                maxLength: 63
                type: string
              protocol:
                description: protocol is the one that the backend speaks.
                enum:
                - HTTP
                type: string
            required:
            - attempts
            - backend
            - protocol
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
