# Every rule, with options for those that do nothing without any.
linters: {enable: ["*"]}
lintersConfig:
  conflictingmarkers:
    conflicts:
      - name: default_vs_required
        sets: [[default, "kubebuilder:default"], [required, "kubebuilder:validation:Required"]]
        description: a default makes the field optional
      - name: enum_vs_length
        sets: [["kubebuilder:validation:Enum"], ["kubebuilder:validation:MinLength", "kubebuilder:validation:Pattern"]]
        description: an enum says it all
  dependenttags:
    rules:
      - {identifier: listType, type: All, dependsOn: ["kubebuilder:validation:MaxItems"]}
      - {identifier: "kubebuilder:validation:Minimum", type: Any, dependsOn: ["kubebuilder:validation:Maximum", "kubebuilder:default"]}
  forbiddenmarkers:
    markers:
      - identifier: "kubebuilder:pruning:PreserveUnknownFields"
      - identifier: "kubebuilder:validation:Format"
      - identifier: "kubebuilder:validation:XValidation"
        ruleSets: [{attributes: [{name: reason}]}]
  namingconventions:
    conventions:
      - {name: config, violationMatcher: "(?i)configuration", operation: Replacement, replacement: Config, message: say Config}
      - {name: url, violationMatcher: "Url", operation: Inform, message: say URL}
  preferredmarkers:
    markers:
      - preferredIdentifier: default
        equivalentIdentifiers: [{identifier: "kubebuilder:default"}]
