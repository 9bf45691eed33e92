---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: brokers.brokers.example.com
spec:
  group: brokers.example.com
  names:
    kind: Broker
    listKind: BrokerList
    plural: brokers
    singular: broker
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Broker is a message broker on nodes of its own.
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
            description: spec is what the broker should be.
            properties:
              listeners:
                description: listeners are the ports that clients connect to.
                items:
                  description: ContainerPort represents a network port in a single
                    container.
                  properties:
                    containerPort:
                      description: |-
                        Number of port to expose on the pod's IP address.
                        This must be a valid port number, 0 < x < 65536.
                      format: int32
                      maximum: 65535
                      minimum: 1024
                      type: integer
                    hostIP:
                      description: What host IP to bind the external port to.
                      type: string
                    hostPort:
                      description: |-
                        Number of port to expose on the host.
                        If specified, this must be a valid port number, 0 < x < 65536.
                        If HostNetwork is specified, this must match ContainerPort.
                        Most containers do not need this.
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483648
                      type: integer
                    name:
                      description: |-
                        If specified, this must be an IANA_SVC_NAME and unique within the pod. Each
                        named port in a pod must have a unique name. Name for the port that can be
                        referred to by services.
                      type: string
                    protocol:
                      default: TCP
                      description: |-
                        Protocol for port. Must be UDP, TCP, or SCTP.
                        Defaults to "TCP".
                      type: string
                  required:
                  - containerPort
                  type: object
                type: array
              override:
                description: override is merged into the objects that the operator
                  creates.
                properties:
                  ports:
                    items:
                      properties:
                        containerPort:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        hostIP:
                          type: string
                        hostPort:
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                        name:
                          type: string
                        protocol:
                          default: TCP
                          type: string
                      required:
                      - containerPort
                      type: object
                    type: array
                  service:
                    properties:
                      allocateLoadBalancerNodePorts:
                        type: boolean
                      clusterIP:
                        type: string
                      clusterIPs:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      externalIPs:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      externalName:
                        type: string
                      externalTrafficPolicy:
                        type: string
                      healthCheckNodePort:
                        format: int32
                        maximum: 2147483647
                        minimum: -2147483648
                        type: integer
                      internalTrafficPolicy:
                        type: string
                      ipFamilies:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      ipFamilyPolicy:
                        type: string
                      loadBalancerClass:
                        type: string
                      loadBalancerIP:
                        type: string
                      loadBalancerSourceRanges:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      ports:
                        items:
                          properties:
                            appProtocol:
                              type: string
                            name:
                              type: string
                            nodePort:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            port:
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            protocol:
                              default: TCP
                              type: string
                            targetPort:
                              anyOf:
                              - type: integer
                              - type: string
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - port
                        - protocol
                        x-kubernetes-list-type: map
                      publishNotReadyAddresses:
                        type: boolean
                      selector:
                        additionalProperties:
                          type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      sessionAffinity:
                        type: string
                      sessionAffinityConfig:
                        properties:
                          clientIP:
                            properties:
                              timeoutSeconds:
                                format: int32
                                maximum: 2147483647
                                minimum: -2147483648
                                type: integer
                            type: object
                        type: object
                      trafficDistribution:
                        type: string
                      type:
                        type: string
                    type: object
                type: object
              taints:
                description: taints go on the broker's nodes.
                items:
                  description: |-
                    The node this Taint is attached to has the "effect" on
                    any pod that does not tolerate the Taint.
                  properties:
                    effect:
                      description: |-
                        Required. The effect of the taint on pods
                        that do not tolerate the taint.
                        Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: Required. The taint key to be applied to a node.
                      minLength: 1
                      pattern: ^([a-z0-9.-]+/)?[A-Za-z0-9_.-]+$
                      type: string
                    timeAdded:
                      description: TimeAdded represents the time at which the taint
                        was added.
                      format: date-time
                      not:
                        not:
                          maxItems: 0
                          minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    value:
                      description: The taint value corresponding to the taint key.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
