---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.widgets.example.com
spec:
  group: widgets.example.com
  names:
    kind: Widget
    listKind: WidgetList
    plural: widgets
    singular: widget
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Widget is a server that runs as a set of replicas.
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
            description: spec is the desired state of the widget.
            properties:
              image:
                description: image is the container image of the server.
                maxLength: 512
                minLength: 1
                type: string
              maxReplicas:
                description: maxReplicas is the most replicas to run. If it is omitted,
                  there is no limit.
                format: int32
                maximum: 2147483647
                minimum: 1
                type: integer
              memory:
                anyOf:
                - type: integer
                - type: string
                description: memory is the most memory that one replica may use, such
                  as 256Mi.
                maxLength: 64
                pattern: ^[+-]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?$
                x-kubernetes-int-or-string: true
              minReplicas:
                default: 1
                description: minReplicas is the fewest replicas to run.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              port:
                default: 8080
                description: port is the TCP port on which the server listens.
                maximum: 65535
                minimum: 1
                type: integer
              timeout:
                default: 30s
                description: timeout is how long a request may take, such as 1m30s.
                maxLength: 64
                not:
                  not:
                    pattern: ^([+-]?(0|(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?[mnuµμ]s|\.\d+([hms]|[mnuµμ]s)){1,9}|(1?\d{6}|2[0-4]\d{5}|25[0-5]\d{4}|256[01]\d{3}|25620[0-3]\d|256204[0-6])((\.\d*)?h|h([0-5]?\dm)?([0-5]?\d(\.\d*)?s)?)|2562047h(([1-3]?\d|4[0-6])m([0-5]?\d(\.\d*)?s)?|47m((1[0-5]|\d)(\.\d*)?s|16(\.([0-7]\d*|8([0-4]\d*|5([0-3]\d*|4([0-6]\d*|7([0-6]\d*|7([0-4]\d*|5([0-7]\d*|8(0[0-7])?)?)?)?)?)?)?))?s)?)?|(\d{8}|1([0-4]\d{7}|5([0-2]\d{6}|3([0-6]\d{5}|7([01]\d{4}|2([01]\d{3}|2([0-7]\d\d|8([0-5]\d|6[0-6]))))))))(\.\d*)?m|153722867m|([0-8]?\d{9}|9([01]\d{8}|2([01]\d{7}|2([0-2]\d{6}|3([0-2]\d{5}|3([0-6]\d{4}|7([01]\d{3}|20([0-2]\d|3[0-5]))))))))((\.\d*)?s|\d{3}(\.\d*)?ms|\d{3,6}(\.\d*)?[uµμ]s|\d{3,9}ns)|9223372036(s|854ms|854775[uµμ]s|854775807ns))|-2562047h47m16\.854775808s)$
                  pattern: ^(a duration such as 30s){0}[+-]?(0|([\d.]+([hms]|[mnuµμ]s))+)$
                pattern: ^(a duration such as 30s){0}[+-]?(0|([\d.]+([hms]|[mnuµμ]s))+)$
                type: string
            required:
            - image
            type: object
            x-kubernetes-validations:
            - message: minReplicas must not exceed maxReplicas
              rule: '!has(self.maxReplicas) || self.minReplicas <= self.maxReplicas'
          status:
            description: status is the observed state of the widget.
            minProperties: 1
            properties:
              conditions:
                description: conditions holds the latest observations. Ready is true
                  once minReplicas replicas serve requests.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      not:
                        not:
                          maxItems: 0
                          minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
