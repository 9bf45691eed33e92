---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    note: kept
  labels:
    tier: one
  name: sites.example.com
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        caBundle: YQ==
        service:
          name: hook
          namespace: system
          path: /convert
          port: 8443
      conversionReviewVersions:
      - v1
  group: example.com
  names:
    categories:
    - all
    kind: Site
    listKind: SiteList
    plural: sites
    shortNames:
    - st
    singular: site
  preserveUnknownFields: false
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - description: Its size.
      format: int32
      jsonPath: .size
      name: Size
      priority: 1
      type: integer
    deprecated: true
    deprecationWarning: ""
    name: v1
    schema:
      openAPIV3Schema:
        externalDocs:
          description: More.
          url: https://example.com
        properties:
          any:
            additionalProperties: true
            x-kubernetes-embedded-resource: true
            x-kubernetes-preserve-unknown-fields: true
          labels:
            additionalProperties:
              format: hostname
              maxLength: 9
              minLength: 0
              pattern: ^a
              type: string
            maxProperties: 3
            minProperties: 1
            type: object
            x-kubernetes-map-type: atomic
          port:
            allOf:
            - not:
                enum:
                - 0
                - null
            anyOf:
            - type: integer
            - type: string
            oneOf:
            - {}
            x-kubernetes-int-or-string: true
          ports:
            items:
              type: object
            maxItems: 2
            minItems: 1
            type: array
            uniqueItems: true
            x-kubernetes-list-map-keys:
            - name
            x-kubernetes-list-type: map
          size:
            default: 2
            description: Its size.
            example: 4
            exclusiveMaximum: true
            exclusiveMinimum: true
            maximum: 8
            minimum: 0.5
            multipleOf: 2
            nullable: true
            title: Size
            type: integer
            x-kubernetes-validations:
            - fieldPath: .a
              message: "no"
              messageExpression: string(self)
              optionalOldSelf: false
              reason: FieldValueForbidden
              rule: self == oldSelf
          spelt:
            type: string
            nullable: false
            x-vendor:
            - 1
        required:
        - size
        type: object
    selectableFields:
    - jsonPath: .size
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .selector
        specReplicasPath: .size
        statusReplicasPath: .size
      status: {}
status:
  storedVersions:
  - v1
