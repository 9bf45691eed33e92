---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: backup-webhook
          namespace: default
          path: /convert
          port: 9443
      conversionReviewVersions:
      - v1
  group: example.com
  names:
    kind: Backup
    listKind: BackupList
    plural: backups
    singular: backup
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Backup copies a volume on a schedule.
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
            description: BackupSpec says when a backup runs.
            properties:
              cron:
                description: cron is a cron expression.
                minLength: 1
                type: string
              keep:
                description: keep is how many copies are kept.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
            required:
            - cron
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
  - name: v2
    schema:
      openAPIV3Schema:
        description: Backup copies a volume on a schedule.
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
            description: BackupSpec says when a backup runs.
            properties:
              keep:
                description: keep is how many copies are kept.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              schedule:
                description: schedule is a cron expression. In v1 it is named cron.
                minLength: 1
                type: string
              timeZone:
                description: timeZone is that of the schedule, such as Europe/Oslo.
                  v1 has none.
                type: string
            required:
            - schedule
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
